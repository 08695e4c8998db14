package client

import (
	"context"
	"errors"
	"time"
)

// The pause between two tries doubles from the first of these to the second.
const (
	firstPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
)

// retrier paces the tries of one call.
type retrier struct {
	client *Client
	since  time.Time // of the first failure; zero before it
	pause  time.Duration
}

// retry calls try until it succeeds, its error is one that no repeat would mend, or the client's patience ends.
func (r *retrier) retry(ctx context.Context, try func() error) error {
	for {
		err := try()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok || !failure.Temporary() || !r.hasPatienceFor(failure) {
			return err
		}
		if r.since.IsZero() {
			r.since = time.Now()
			r.pause = firstPause
			if r.client.OnRetry != nil {
				r.client.OnRetry(err)
			}
		}
		select {
		case <-time.After(max(r.pause, failure.RetryAfter)):
		case <-ctx.Done():
			return ctx.Err()
		}
		r.pause = min(2*r.pause, longestPause)
	}
}

// reset makes the next failure count as the first.
func (r *retrier) reset() { r.since = time.Time{} }

// hasPatienceFor reports whether another try could start before the client's patience ends.
func (r *retrier) hasPatienceFor(failure *Error) bool {
	left := r.client.FirstPatience
	if r.client.reached.Load() {
		left = r.client.Patience
	}
	if !r.since.IsZero() {
		left -= time.Since(r.since)
	}
	return failure.RetryAfter < left
}
