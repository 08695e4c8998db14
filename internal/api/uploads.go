package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// A request counts against MaxUploads while its body is read, which can take as long as its sender likes.
// A small body that has arrived whole cannot stall. So when MaxUploads is reached, it may go on under
// a limit of its own.
const (
	smallBody       = 64 << 10
	maxSmallUploads = 4
	uploadQueueing  = 5 * time.Second
)

// acquireUpload counts a request as an upload, and returns its body. At the limit, it queues for a few seconds.
func (a *API) acquireUpload(ctx context.Context, e exchange) (body io.Reader, release func(), err error) {
	control := http.NewResponseController(e.response)
	body = steadyReader{ctx, e.request.Body, control}
	release, err = a.uploads.tryAcquire(ctx)
	if err == nil {
		return body, release, nil
	}

	// Read the start of the body while queueing, and leave the queue if that turns out to be all of it.
	queueing, cancel := context.WithTimeout(ctx, uploadQueueing)
	defer cancel()
	head := readHead(e.request.Body, cancel)
	body = io.MultiReader(head, body)
	release, refusal := a.uploads.acquire(queueing)
	if refusal == nil {
		return body, release, nil
	}

	if head.arriving() {
		_ = control.SetReadDeadline(time.Now()) // if this fails, the connection is gone, and the read with it
	}
	<-head.done
	if !head.whole {
		return nil, nil, refusal
	}
	if err := a.smallUploads.Acquire(ctx, 1); err != nil {
		return nil, nil, err
	}
	return body, func() { a.smallUploads.Release(1) }, nil
}

// head is the start of a body, which is read in the background.
type head struct {
	done    chan struct{}
	content bytes.Buffer
	whole   bool
	err     error
}

// readHead starts to read up to smallBody bytes. It calls onWhole if the body ends within them.
func readHead(body io.Reader, onWhole func()) *head {
	h := &head{done: make(chan struct{})}
	go func() {
		_, h.err = io.CopyN(&h.content, body, smallBody)
		h.whole = errors.Is(h.err, io.EOF)
		close(h.done)
		if h.whole {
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
	<-h.done
	if h.content.Len() == 0 && h.err != nil {
		return 0, h.err
	}
	return h.content.Read(p)
}
