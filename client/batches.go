package client

import (
	"context"
	"encoding/json"
	"io"
	"iter"
	"net/http"
	"net/url"
	"time"

	"cairn/model"
)

func batchPath(id string) string { return "/v1/batches/" + url.PathEscape(id) }

// Batch returns a batch, once it has finished or the wait is over. The wait may be zero, and at most a minute.
func (c *Client) Batch(ctx context.Context, id string, wait time.Duration) (model.Batch, error) {
	return call[model.Batch](ctx, c, http.MethodGet, batchPath(id), waiting(wait))
}

// Wait returns a batch once it has finished, however long that takes. Its state and counts say how it ended.
func (c *Client) Wait(ctx context.Context, id string) (model.Batch, error) {
	return await(ctx, c, batchPath(id), model.Batch.Finished)
}

// Batches yields the batches that a [BatchFilter] picks, newest first.
func (c *Client) Batches(ctx context.Context, filter Filter) iter.Seq2[model.Batch, error] {
	return list[model.Batch](ctx, c, "/v1/batches", filter)
}

// Items yields the items of a batch that an [ItemFilter] picks, in the order in which they were sent.
func (c *Client) Items(ctx context.Context, id string, filter Filter) iter.Seq2[model.Item, error] {
	return list[model.Item](ctx, c, batchPath(id)+"/items", filter)
}

// BatchStats counts the wins of a batch's solved items.
func (c *Client) BatchStats(ctx context.Context, id string) (model.BatchStats, error) {
	return call[model.BatchStats](ctx, c, http.MethodGet, batchPath(id)+"/stats", nil)
}

// Cancel stops what is pending in a batch.
func (c *Client) Cancel(ctx context.Context, id string) (model.Batch, error) {
	return call[model.Batch](ctx, c, http.MethodPost, batchPath(id)+"/cancel", nil)
}

// Retry runs what failed or was cancelled in a batch.
func (c *Client) Retry(ctx context.Context, id string) (model.Batch, error) {
	return call[model.Batch](ctx, c, http.MethodPost, batchPath(id)+"/retry", nil)
}

// Delete cancels a batch and forgets it. With withResults, it also removes the results that nothing else refers to.
// If the connection breaks while they are being removed, the service finishes that by itself.
func (c *Client) Delete(ctx context.Context, id string, withResults bool) error {
	r := request{path: batchPath(id)}
	if withResults {
		r.query = url.Values{"results": {"true"}}
	}
	return c.remove(ctx, r)
}

// DeleteWithResults is [Client.Delete] with results. It tells progress how far their removal has come, and returns the
// last such report. If that is not finished, the connection broke, and the service removes the rest by itself.
func (c *Client) DeleteWithResults(
	ctx context.Context, id string, progress func(model.Removal),
) (sofar model.Removal, err error) {
	read := func(body io.Reader) error {
		for lines := json.NewDecoder(body); !sofar.Finished; progress(sofar) {
			if err := lines.Decode(&sofar); err != nil {
				return err
			}
		}
		return nil
	}
	query := url.Values{"results": {"true"}, "progress": {"true"}}
	err = c.remove(ctx, request{path: batchPath(id), query: query, read: read})
	return sofar, err
}
