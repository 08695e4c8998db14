package api

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"cairn/model"
)

// quota limits how many requests do one thing at once. An API key may take only a share of it, so that one
// busy program cannot lock the others out. Requests without a key are held only to the whole limit.
type quota struct {
	what, flag   string // these name the limit in a refusal
	limit, share int64

	whole *semaphore.Weighted
	byKey sync.Map // from a key's name to its *semaphore.Weighted; only valid keys enter, so it stays small
}

func newQuota(limit int64, what, flag string) *quota {
	// This is three quarters, rounded down. Dividing first keeps the largest limits from overflowing.
	share := limit/4*3 + limit%4*3/4
	return &quota{what: what, flag: flag, limit: limit, share: max(share, 1), whole: semaphore.NewWeighted(limit)}
}

// tryAcquire counts a request of the context's key, or refuses it at once.
func (q *quota) tryAcquire(ctx context.Context) (release func(), err error) {
	return q.take(keyName(ctx), func(s *semaphore.Weighted) bool { return s.TryAcquire(1) })
}

// acquire is like tryAcquire, but queues until the context ends.
func (q *quota) acquire(ctx context.Context) (release func(), err error) {
	return q.take(keyName(ctx), func(s *semaphore.Weighted) bool { return s.Acquire(ctx, 1) == nil })
}

// take asks for the key's share first, so that a request which queues for that keeps no other key waiting.
func (q *quota) take(name string, acquired func(*semaphore.Weighted) bool) (release func(), err error) {
	if name == "" {
		if !acquired(q.whole) {
			return nil, q.atLimit()
		}
		return func() { q.whole.Release(1) }, nil
	}
	own := q.semaphoreOf(name)
	if !acquired(own) {
		return nil, q.atShare()
	}
	if !acquired(q.whole) {
		own.Release(1)
		return nil, q.atLimit()
	}
	return func() {
		q.whole.Release(1)
		own.Release(1)
	}, nil
}

func (q *quota) semaphoreOf(name string) *semaphore.Weighted {
	own, _ := q.byKey.LoadOrStore(name, semaphore.NewWeighted(q.share))
	return own.(*semaphore.Weighted)
}

func (q *quota) atLimit() error {
	return model.Errorf(model.RateLimited, "the API is at its limit of %d %s (%s)", q.limit, q.what, q.flag)
}

func (q *quota) atShare() error {
	return model.Errorf(model.RateLimited,
		"this key is at its share, %d of the API's limit of %d %s (%s)", q.share, q.limit, q.what, q.flag)
}
