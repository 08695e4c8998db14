package client

import (
	"context"
	"io"
	"os"

	"cairn/model"
)

// Submit sends files as one batch, and returns the batch once all of its games are stored.
//
// After a break it goes on in the same batch, and leaves out the files that the batch has whole. If it finds that
// a file has changed meanwhile, it starts a new batch. If it gives up, the error is an [*UploadError].
func (c *Client) Submit(ctx context.Context, options BatchOptions, files ...File) (model.Batch, error) {
	u := c.newUpload(options, files)
	u.chooseBatch()
	return u.run(ctx)
}

// Resume goes on with an upload that was given up. It takes the same options and files as that did, and fails if
// the files differ from what the batch has. To find that out it sends them all, unless the options have a Fingerprint.
func (c *Client) Resume(ctx context.Context, id string, options BatchOptions, files ...File) (model.Batch, error) {
	u := c.newUpload(options, files)
	u.id = id
	u.given = true
	u.exists = true
	return u.run(ctx)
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
