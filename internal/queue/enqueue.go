package queue

import (
	"context"

	"cairn/internal/store"
)

// maxHints is the most workers that are woken at once for one need.
const maxHints = 256

// Enqueue tells the workers of slices that can be claimed, given the need of each: by an asynq task, and by a hint.
// It never waits, least of all for Redis. What it fails to tell, [Queue.EnqueueClaimable] does.
func (q *Queue) Enqueue(needs ...store.Need) {
	q.tasks.send(needs...)
	q.hints.send(needs...)
}

// EnqueueClaimable enqueues all that waits. So workers learn of whatever Redis has lost, and of slices that
// have become free by themselves, as when a lease lapses.
func (q *Queue) EnqueueClaimable(ctx context.Context) error {
	needs, err := q.Store.Claimable(ctx, maxHints)
	q.Enqueue(needs...)
	return err
}

// relay passes what gathers in a mailbox on to Redis, until the context ends. While Redis is down, it drops it.
func relay[T any](q *Queue, from *mailbox[T], send func(context.Context, []T)) func(context.Context) {
	return func(ctx context.Context) {
		for from.wait(ctx) {
			if values := from.take(); len(values) > 0 && !q.Surroundings().RedisDown {
				send(ctx, values)
			}
		}
	}
}
