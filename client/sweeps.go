package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"iter"
	"net/http"
	"net/url"
	"time"

	"cairn/model"
)

func sweepPath(id string) string { return "/v1/sweeps/" + url.PathEscape(id) }

// SubmitSweep asks a question of the kind "map" or "rules", and returns the sweep once it is stored.
// The query has the API's parameters for that kind. The body is the map, or nil for rules.
func (c *Client) SubmitSweep(
	ctx context.Context, kind string, query url.Values, body []byte,
) (s model.Sweep, err error) {
	r := request{
		method: http.MethodPost,
		path:   sweepPath(kind),
		query:  query,
		header: http.Header{"Idempotency-Key": {rand.Text()}},
		read:   into(&s),
	}
	if body != nil {
		r.body = func() io.ReadCloser { return io.NopCloser(bytes.NewReader(body)) }
	}
	err = c.do(ctx, r)
	return s, err
}

// Sweep returns a sweep, once it has finished or the wait is over.
func (c *Client) Sweep(ctx context.Context, id string, wait time.Duration) (model.Sweep, error) {
	return call[model.Sweep](ctx, c, http.MethodGet, sweepPath(id), waiting(wait))
}

// WaitSweep returns a sweep once it has finished, however long that takes.
func (c *Client) WaitSweep(ctx context.Context, id string) (model.Sweep, error) {
	return await(ctx, c, sweepPath(id), model.Sweep.Finished)
}

// Sweeps yields the sweeps that a [BatchFilter] picks, newest first.
func (c *Client) Sweeps(ctx context.Context, filter Filter) iter.Seq2[model.Sweep, error] {
	return list[model.Sweep](ctx, c, "/v1/sweeps", filter)
}

// Rows yields the finished rows of a sweep that a [RowFilter] picks.
func (c *Client) Rows(ctx context.Context, id string, filter Filter) iter.Seq2[model.Row, error] {
	return list[model.Row](ctx, c, sweepPath(id)+"/rows", filter)
}

// Heat returns the picture of a map sweep, as a PNG.
func (c *Client) Heat(ctx context.Context, id string) ([]byte, error) {
	return c.download(ctx, sweepPath(id)+"/heat.png", nil)
}

// SweepMap returns a sweep's map with its fixed castles, as a board in JSON. [Client.SubmitSweep] takes that as a body.
func (c *Client) SweepMap(ctx context.Context, id string) ([]byte, error) {
	return c.download(ctx, sweepPath(id)+"/map", nil)
}

// CancelSweep stops what is pending in a sweep.
func (c *Client) CancelSweep(ctx context.Context, id string) (model.Sweep, error) {
	return call[model.Sweep](ctx, c, http.MethodPost, sweepPath(id)+"/cancel", nil)
}

// RetrySweep runs what failed or was cancelled in a sweep.
func (c *Client) RetrySweep(ctx context.Context, id string) (model.Sweep, error) {
	return call[model.Sweep](ctx, c, http.MethodPost, sweepPath(id)+"/retry", nil)
}

// DeleteSweep cancels a sweep and forgets it.
func (c *Client) DeleteSweep(ctx context.Context, id string) error {
	return c.remove(ctx, request{path: sweepPath(id)})
}
