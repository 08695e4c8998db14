package queue

import (
	"context"
	"time"
)

// The intervals from which recovery times follow.
const (
	LeaseTerm = 10 * time.Second
	// DeadTerm is the term of a lease whose worker has no connection left. A worker that is only slow keeps its own.
	DeadTerm   = 3500 * time.Millisecond
	renewEvery = 500 * time.Millisecond // also how soon a worker notices a cancel
	// idleHeartbeatEvery is the heartbeat of a worker that has no lease to renew.
	idleHeartbeatEvery   = 2 * time.Second
	redisCheckEvery      = time.Second
	deploymentCheckEvery = 5 * time.Second
	// stepTimeout bounds one exchange with Postgres that no request waits for.
	stepTimeout = 30 * time.Second
)

// Sleep waits for a time, and reports false if the context ends first.
func Sleep(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}

// Step runs one exchange that no request waits for, and bounds it.
func Step(ctx context.Context, exchange func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return exchange(ctx)
}

// Regardless runs a short exchange that should happen even if its context has ended.
func Regardless(ctx context.Context, exchange func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	return exchange(ctx)
}

// Every calls tick at an interval until stop is called, which waits for a tick under way.
func Every(ctx context.Context, interval time.Duration, tick func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for Sleep(ctx, interval) {
			tick(ctx)
		}
	}()
	return func() {
		cancel()
		<-done
	}
}
