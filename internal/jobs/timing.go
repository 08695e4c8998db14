package jobs

import (
	"context"
	"time"
)

// The intervals from which recovery times follow. A dead worker's slice runs
// again within leaseTerm and a reconcileEvery or two; a wiped Redis is refilled
// within requeueAfter and the same.
const (
	leaseTerm      = 10 * time.Second
	renewEvery     = 500 * time.Millisecond // also how soon a worker notices a cancel
	uploadTerm     = 16 * time.Second
	reconcileEvery = time.Second
	requeueAfter   = 4 * time.Second
	heartbeatEvery = time.Second
	// stepTimeout bounds one exchange with Postgres that no request waits for.
	stepTimeout = 30 * time.Second
)

// sleep waits for a time, and reports false if the context ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}

// step runs one exchange under stepTimeout.
func step(ctx context.Context, exchange func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return exchange(ctx)
}

// lastWord runs an exchange that should happen even though its context has ended.
func lastWord(ctx context.Context, exchange func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	return exchange(ctx)
}

// every calls tick at an interval until stop is called, which waits for a tick under way.
func every(ctx context.Context, interval time.Duration, tick func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for sleep(ctx, interval) {
			tick(ctx)
		}
	}()
	return func() {
		cancel()
		<-done
	}
}
