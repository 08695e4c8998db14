package api

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"cairn/model"
)

// recheckEvery is how often a request under way has its key checked again.
// A request can outlive its key by this time plus keyTrust.
const recheckEvery = 500 * time.Millisecond

var errRevoked = model.Errorf(model.Unauthorized, "the API key was revoked while this request was under way")

// serveUntilRevoked serves a request that has a key, and ends it early if the key is revoked.
func (a *API) serveUntilRevoked(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancelCause(r.Context())
	defer cancel(nil)
	reply := &revocable{ResponseWriter: w, api: a, request: r, cancel: cancel}
	defer reply.finish()

	// Most requests are over before the first check, and so need no goroutine.
	watch := time.AfterFunc(recheckEvery, func() {
		secret, _ := presentedSecret(r)
		if a.keys.awaitRevocation(ctx, secret) {
			reply.revoke()
		}
	})
	defer watch.Stop()
	a.mux.ServeHTTP(reply, r.WithContext(ctx))
}

// awaitRevocation reports whether a key was revoked before the context ended. An outage revokes nothing.
func (k *keyring) awaitRevocation(ctx context.Context, secret string) bool {
	for !errors.Is(k.confirm(ctx, secret), errUnknownKey) {
		select {
		case <-time.After(recheckEvery):
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// revocable is a reply whose key may be revoked. If the reply has begun by then, it is cut off.
// Otherwise it becomes a 401, whatever its handler goes on to write.
type revocable struct {
	http.ResponseWriter
	api     *API
	request *http.Request
	cancel  context.CancelCauseFunc

	mu       sync.Mutex
	begun    bool // the handler has started its reply
	finished bool // the handler has returned
	replaced bool // a 401 takes the place of the handler's reply
}

func (r *revocable) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *revocable) WriteHeader(status int) {
	if r.begin() {
		r.ResponseWriter.WriteHeader(status)
	}
}

func (r *revocable) Write(p []byte) (int, error) {
	if r.begin() {
		return r.ResponseWriter.Write(p)
	}
	return len(p), nil
}

// FlushError is called by [http.ResponseController].
func (r *revocable) FlushError() error {
	if r.begin() {
		return http.NewResponseController(r.ResponseWriter).Flush()
	}
	return nil
}

// begin notes that the handler writes, and reports whether the client is to see that.
func (r *revocable) begin() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.begun = true
	return !r.replaced
}

// revoke stops the handler, even if it is blocked on the connection.
func (r *revocable) revoke() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finished {
		return // the connection may be serving another request by now
	}
	r.cancel(errRevoked)
	if r.begun {
		connectionOf(r.request).reset()
		return
	}
	r.replaced = true
	r.stopReading()
}

// finish sends the 401, if one is due, once the handler has returned.
func (r *revocable) finish() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished = true
	if !r.replaced {
		return
	}
	for _, name := range []string{"Content-Length", "Content-Disposition", "Cache-Control", "Location", "Retry-After"} {
		r.Header().Del(name)
	}
	r.Header().Set("Connection", "close")
	r.stopReading() // or net/http would wait for the rest of the body
	r.api.refuse(r.ResponseWriter, r.request, errRevoked)
}

func (r *revocable) stopReading() {
	_ = connectionOf(r.request).SetReadDeadline(time.Now()) // if this fails, the connection is gone already
}
