package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// A body takes one of MaxUploads places while it is read, for as long as its sender
// likes. A small one that has arrived whole cannot stall, and so has places of its own.
const (
	smallBody      = 64 << 10
	smallPlaces    = 4
	uploadQueueing = 5 * time.Second
)

// placeFor finds a request a place in which to be read, and returns its body.
func (a *API) placeFor(ctx context.Context, e exchange) (body io.Reader, leave func(), err error) {
	control := http.NewResponseController(e.response)
	body = steadyReader{ctx, e.request.Body, control}
	leave, err = a.uploads.tryAcquire(ctx)
	if err == nil {
		return body, leave, nil
	}
	queueing, cancel := context.WithTimeout(ctx, uploadQueueing)
	defer cancel()
	head := readHead(e.request.Body, cancel)
	leave, refusal := a.uploads.acquire(queueing)
	if refusal == nil {
		return io.MultiReader(head, body), leave, nil
	}
	if head.arriving() {
		_ = control.SetReadDeadline(time.Now()) // if this fails, the connection is gone, and the read with it
	}
	if <-head.done; !head.whole {
		return nil, nil, refusal
	}
	return io.MultiReader(head, body), func() { a.smallUploads.Release(1) }, a.smallUploads.Acquire(ctx, 1)
}

// head is the start of a body, which is read in the background.
type head struct {
	done    chan struct{}
	content bytes.Buffer
	whole   bool
	err     error
}

func readHead(body io.Reader, onWhole func()) *head {
	h := &head{done: make(chan struct{})}
	go func() {
		_, h.err = io.CopyN(&h.content, body, smallBody)
		h.whole = errors.Is(h.err, io.EOF)
		if close(h.done); h.whole {
			onWhole()
		}
	}()
	return h
}

func (h *head) arriving() bool {
	select {
	case <-h.done:
		return false
	default:
		return true
	}
}

func (h *head) Read(p []byte) (int, error) {
	if <-h.done; h.content.Len() == 0 && h.err != nil {
		return 0, h.err
	}
	return h.content.Read(p)
}

// download takes one of the MaxDownloads places, until the request ends. A reader that stalls keeps its own for idleTimeout.
func (a *API) download(ctx context.Context) error {
	release, err := a.downloads.tryAcquire(ctx)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, release)
	return nil
}
