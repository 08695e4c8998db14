package harness

import (
	"errors"
	"io"
	"net/http"
	"sync"

	"cairn/model"
)

// Upload is a request whose body is still being sent.
type Upload struct {
	api     *API
	body    *io.PipeWriter
	sending sync.WaitGroup
	reply   Reply // its status is zero if none came
}

// StartUpload posts the start of a body, and leaves the request open.
func (a *API) StartUpload(path, start string, headers ...string) *Upload {
	a.t.Helper()
	body, pipe := io.Pipe()
	u := &Upload{api: a, body: pipe}
	u.sending.Go(func() { u.reply, _ = a.Try(http.MethodPost, path, body, headers...) })
	a.t.Cleanup(u.Cut)
	Must(io.WriteString(pipe, start))(a.t)
	return u
}

// Stored returns the newest batch once that is receiving, and has more than some number of items.
func (u *Upload) Stored(moreThan int64) (batch model.Batch) {
	u.api.t.Helper()
	Eventually(u.api.t, "the upload's items are stored", func() bool {
		page := Decode[model.Page[model.Batch]](u.api.Get("/v1/batches?limit=1"), http.StatusOK)
		if len(page.Data) > 0 {
			batch = page.Data[0]
		}
		return batch.State == model.BatchReceiving && batch.Counts.Total > moreThan
	})
	return batch
}

// Cut breaks the connection.
func (u *Upload) Cut() {
	u.body.CloseWithError(errors.New("the test cut the upload off"))
	u.sending.Wait()
}

// CutAfter breaks the connection once more than some number of items are stored, and returns the aborted batch.
func (u *Upload) CutAfter(items int64) model.Batch {
	u.api.t.Helper()
	batch := u.Stored(items)
	u.Cut()
	batch = u.api.Finish(batch)
	Equal(u.api.t, "state", batch.State, model.BatchAborted)
	return batch
}

// Finish sends the rest of the body, and returns the reply.
func (u *Upload) Finish(rest string) Reply {
	_, err := io.WriteString(u.body, rest) // a refusal may come first
	u.body.CloseWithError(err)
	u.sending.Wait()
	return u.reply
}
