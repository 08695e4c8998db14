package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"os"

	"cairn/model"
)

// Submit sends files as one batch, and returns the batch once all of its games are stored.
func (c *Client) Submit(ctx context.Context, options BatchOptions, files ...File) (batch model.Batch, err error) {
	r := c.formRequest("/v1/batches", queryOf(options), files)
	r.header.Set("Idempotency-Key", cmp.Or(options.IdempotencyKey, rand.Text()))
	r.read = into(&batch)
	err = c.do(ctx, r)
	return batch, err
}

// SubmitFrom is [Client.Submit] for the games of a reader. It first copies them to a temporary file, because a
// reader cannot be read again after a break.
func (c *Client) SubmitFrom(ctx context.Context, options BatchOptions, games io.Reader) (model.Batch, error) {
	spool, err := os.CreateTemp("", "cairn-")
	if err != nil {
		return model.Batch{}, err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	if _, err := io.Copy(spool, games); err != nil {
		return model.Batch{}, err
	}
	file := Path(spool.Name())
	file.Name = ""
	return c.Submit(ctx, options, file)
}
