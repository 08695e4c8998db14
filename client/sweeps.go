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

// SubmitSweep asks a question of some kind, under an idempotency key of its own. The body is the map, if there is one.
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
	return call[model.Sweep](ctx, c, http.MethodGet, sweepPath(id), url.Values{"wait": {wait.String()}})
}

// Sweeps yields the newest sweeps that a filter picks; all of them if limit is zero.
func (c *Client) Sweeps(ctx context.Context, filter url.Values, limit int) iter.Seq2[model.Sweep, error] {
	return list[model.Sweep](ctx, c, "/v1/sweeps", filter, limit)
}

// Rows yields a sweep's finished rows.
func (c *Client) Rows(ctx context.Context, id string) iter.Seq2[model.Row, error] {
	return list[model.Row](ctx, c, sweepPath(id)+"/rows", nil, 0)
}

// Heat returns the picture of a map sweep.
func (c *Client) Heat(ctx context.Context, id string) (png []byte, err error) {
	read := func(body io.Reader) (err error) {
		png, err = io.ReadAll(body)
		return err
	}
	err = c.do(ctx, request{method: http.MethodGet, path: sweepPath(id) + "/heat.png", read: read})
	return png, err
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
	return c.do(ctx, request{method: http.MethodDelete, path: sweepPath(id)})
}
