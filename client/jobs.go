package client

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"cairn/model"
)

func jobPath(hash string) string { return "/v1/jobs/" + url.PathEscape(hash) }

// Solve submits a file of one game, and returns its job once that is no longer pending.
func (c *Client) Solve(ctx context.Context, options ReadOptions, game File) (model.Submitted, error) {
	query := queryOf(options)
	query.Set("wait", longestWait.String())
	submitted, err := c.submitJob(ctx, query, game)
	if err == nil && submitted.State == model.Pending {
		submitted.Job, err = c.WaitJob(ctx, submitted.Hash)
	}
	return submitted, err
}

// SubmitJob submits a file of one game, and returns its job as soon as that is stored.
func (c *Client) SubmitJob(ctx context.Context, options ReadOptions, game File) (model.Submitted, error) {
	return c.submitJob(ctx, queryOf(options), game)
}

func (c *Client) submitJob(ctx context.Context, query url.Values, game File) (submitted model.Submitted, err error) {
	r := c.formRequest("/v1/jobs", query, []File{game})
	r.read = into(&submitted)
	err = c.do(ctx, r)
	return submitted, err
}

// Job returns the job that has a hash. The start of the hash is enough if it fits no other job.
func (c *Client) Job(ctx context.Context, hash string) (model.Job, error) {
	return call[model.Job](ctx, c, http.MethodGet, jobPath(hash), nil)
}

// WaitJob returns a job once it is no longer pending, however long that takes.
func (c *Client) WaitJob(ctx context.Context, hash string) (model.Job, error) {
	return await(ctx, c, jobPath(hash), func(job model.Job) bool { return job.State != model.Pending })
}

// CancelJob cancels a job that was submitted by itself. Batches that contain it still solve it.
func (c *Client) CancelJob(ctx context.Context, hash string) (model.Job, error) {
	return call[model.Job](ctx, c, http.MethodPost, jobPath(hash)+"/cancel", nil)
}

// Input passes a job's canonical text to read. If the connection breaks, it calls read again with the whole text.
func (c *Client) Input(ctx context.Context, hash string, read func(io.Reader) error) error {
	return c.do(ctx, request{method: http.MethodGet, path: jobPath(hash) + "/input", read: read})
}

// Picture returns a PNG of a job's board at the end of the game.
func (c *Client) Picture(ctx context.Context, hash string) ([]byte, error) {
	return c.download(ctx, jobPath(hash)+"/board.png", nil)
}
