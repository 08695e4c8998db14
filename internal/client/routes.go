package client

import (
	"context"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"cairn/internal/model"
)

func call[T any](ctx context.Context, c *Client, method, path string, query url.Values) (value T, err error) {
	err = c.do(ctx, request{method: method, path: path, query: query, read: into(&value)})
	return value, err
}

// list yields up to limit entries of a list, or all if limit is zero, page by page.
func list[T any](ctx context.Context, c *Client, path string, filter url.Values, limit int) iter.Seq2[T, error] {
	const maxPage = 1000
	return func(yield func(T, error) bool) {
		query := url.Values{}
		maps.Copy(query, filter)
		for left := limit; limit == 0 || left > 0; {
			query.Set("limit", strconv.Itoa(maxPage))
			if limit > 0 {
				query.Set("limit", strconv.Itoa(min(left, maxPage)))
			}
			page, err := call[model.Page[T]](ctx, c, http.MethodGet, path, query)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, entry := range page.Data {
				if !yield(entry, nil) {
					return
				}
			}
			if page.Next == nil {
				return
			}
			left -= len(page.Data)
			query.Set("cursor", *page.Next)
		}
	}
}

func batchPath(id string) string { return "/v1/batches/" + url.PathEscape(id) }
func jobPath(hash string) string { return "/v1/jobs/" + url.PathEscape(hash) }

// Job returns the job whose hash starts with a prefix.
func (c *Client) Job(ctx context.Context, prefix string) (model.Job, error) {
	return call[model.Job](ctx, c, http.MethodGet, jobPath(prefix), nil)
}

// CancelJob withdraws the single submissions of a job.
func (c *Client) CancelJob(ctx context.Context, prefix string) (model.Job, error) {
	return call[model.Job](ctx, c, http.MethodPost, jobPath(prefix)+"/cancel", nil)
}

// Input gives a job's canonical text to read; again from its start, if the connection breaks.
func (c *Client) Input(ctx context.Context, hash string, read func(io.Reader) error) error {
	return c.do(ctx, request{method: http.MethodGet, path: jobPath(hash) + "/input", read: read})
}

// Batch returns a batch, once it has finished or the wait is over.
func (c *Client) Batch(ctx context.Context, id string, wait time.Duration) (model.Batch, error) {
	return call[model.Batch](ctx, c, http.MethodGet, batchPath(id), url.Values{"wait": {wait.String()}})
}

// Batches yields the newest batches; all of them if limit is zero.
func (c *Client) Batches(ctx context.Context, limit int) iter.Seq2[model.Batch, error] {
	return list[model.Batch](ctx, c, "/v1/batches", nil, limit)
}

// Items yields a batch's items in upload order; those in one state, unless that is empty.
func (c *Client) Items(ctx context.Context, id string, state model.State) iter.Seq2[model.Item, error] {
	filter := url.Values{}
	if state != "" {
		filter.Set("state", string(state))
	}
	return list[model.Item](ctx, c, batchPath(id)+"/items", filter, 0)
}

// Cancel stops what is pending in a batch.
func (c *Client) Cancel(ctx context.Context, id string) (model.Batch, error) {
	return call[model.Batch](ctx, c, http.MethodPost, batchPath(id)+"/cancel", nil)
}

// Retry runs what failed or was cancelled in a batch.
func (c *Client) Retry(ctx context.Context, id string) (model.Batch, error) {
	return call[model.Batch](ctx, c, http.MethodPost, batchPath(id)+"/retry", nil)
}

// Delete cancels a batch and forgets it.
func (c *Client) Delete(ctx context.Context, id string) error {
	return c.do(ctx, request{method: http.MethodDelete, path: batchPath(id)})
}

// Results yields the newest results that a filter picks; all of them if limit is zero.
func (c *Client) Results(ctx context.Context, filter url.Values, limit int) iter.Seq2[model.Job, error] {
	return list[model.Job](ctx, c, "/v1/results", filter, limit)
}

// Stats sums up the results that a filter picks.
func (c *Client) Stats(ctx context.Context, filter url.Values) (model.Stats, error) {
	return call[model.Stats](ctx, c, http.MethodGet, "/v1/stats", filter)
}

// Status returns the workers and the backlog.
func (c *Client) Status(ctx context.Context) (model.Status, error) {
	return call[model.Status](ctx, c, http.MethodGet, "/v1/status", nil)
}
