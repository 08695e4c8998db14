package jobs

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// admission shares a worker's memory and solve slots among its slices.
//
// Larger classes queue for memory in order of arrival, and the smallest may
// not pass them, so they never starve. Where the cap allows, the smallest has
// room of its own, so it never waits for them either.
type admission struct {
	shared      *semaphore.Weighted
	sharedBytes int64
	ownRoom     *semaphore.Weighted // nil if the largest class leaves none
	slots       *semaphore.Weighted
	concurrency int64
	reserved    atomic.Int64
}

func newAdmission(memory int64, concurrency int) *admission {
	a := &admission{sharedBytes: min(memory-processBytes, memory/8*7), slots: semaphore.NewWeighted(int64(concurrency)), concurrency: int64(concurrency)}
	small, largest := int64(classes[0])*mebibyte, int64(slices.Max(classesWithin(memory)))*mebibyte
	if a.sharedBytes >= largest+small {
		a.ownRoom, a.sharedBytes = semaphore.NewWeighted(small), a.sharedBytes-small
	}
	a.shared = semaphore.NewWeighted(a.sharedBytes)
	return a
}

// capacity returns how many slices of a class can run at once.
func (a *admission) capacity(class int) int {
	n := a.sharedBytes / (int64(class) * mebibyte)
	if class == classes[0] && a.ownRoom != nil {
		n++
	}
	return int(min(n, a.concurrency))
}

// admit waits for a class's memory, and then for one slot, or for all if the slice must run alone.
func (a *admission) admit(ctx context.Context, class int, alone bool) (release func(), err error) {
	bytes, slots := int64(class)*mebibyte, int64(1)
	if alone {
		slots = a.concurrency
	}
	pool, err := a.reserve(ctx, class, bytes)
	if err != nil {
		return nil, err
	}
	if err := a.slots.Acquire(ctx, slots); err != nil {
		pool.Release(bytes)
		return nil, err
	}
	a.reserved.Add(bytes)
	return func() {
		a.reserved.Add(-bytes)
		a.slots.Release(slots)
		pool.Release(bytes)
	}, nil
}

func (a *admission) reserve(ctx context.Context, class int, bytes int64) (*semaphore.Weighted, error) {
	if class != classes[0] || a.ownRoom == nil {
		return a.shared, a.shared.Acquire(ctx, bytes)
	}
	for {
		for _, pool := range []*semaphore.Weighted{a.ownRoom, a.shared} {
			if pool.TryAcquire(bytes) {
				return pool, nil
			}
		}
		if !sleep(ctx, 10*time.Millisecond) {
			return nil, ctx.Err()
		}
	}
}
