// Package maintenance runs the background loops: repairs, the feed's numbering, upkeep, retention, and webhooks.
//
// Every API and worker stands by, and one at a time runs them, under a lease in Postgres. That only saves work.
// Each step is safe beside a second run of itself, as there can be for a moment when the lease changes hands.
package maintenance

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"cairn/internal/queue"
	"cairn/internal/webhook"
)

const (
	// interval is the pause between two rounds of a loop, and between two renewals of the lease.
	interval = time.Second
	// term is how long the lease of a process that has died keeps the others out.
	term = 5 * interval / 2
)

// Maintainer is one process's part in maintenance.
type Maintainer struct {
	*queue.Queue
	id         string
	isAPI      bool
	feedIsRead chan struct{} // holds a token once a reader waits for the feed
	lastOutage time.Time     // of Postgres, as this process saw it
}

// New returns the maintainer of an API, or else of a worker.
func New(q *queue.Queue, isAPI bool) *Maintainer {
	return &Maintainer{Queue: q, id: rand.Text(), isAPI: isAPI, feedIsRead: make(chan struct{}, 1)}
}

// fitness decides who runs the loops. Above all that should be a process which reaches Redis.
// Then it should be an API, so that workers keep to one connection while they are idle.
func (m *Maintainer) fitness() (fitness int) {
	if !m.Surroundings().RedisDown {
		fitness += 2
	}
	if m.isAPI {
		fitness++
	}
	return fitness
}

// Run asks for the lease until the context ends, and runs the loops whenever it has it.
func (m *Maintainer) Run(ctx context.Context) {
	var stopLoops func() // nil while another process has the lease
	for ; ctx.Err() == nil; queue.Sleep(ctx, interval) {
		leads, err := m.renewLease(ctx)
		switch {
		case err != nil:
			m.Report(ctx, "ask for the lease on maintenance", err)
		case leads:
			if stopLoops == nil {
				stopLoops = m.startLoops(ctx)
			}
			m.repair(ctx)
		case stopLoops != nil:
			stopLoops()
			stopLoops = nil
		}
	}
	if stopLoops != nil {
		stopLoops()
		// If this fails, the lease runs out.
		_ = queue.Regardless(ctx, func(ctx context.Context) error { return m.Store.ResignMaintenance(ctx, m.id) })
	}
}

// renewLease also notes when Postgres fails to answer, or is slow to.
func (m *Maintainer) renewLease(ctx context.Context) (leads bool, err error) {
	start := time.Now()
	err = queue.Step(ctx, func(ctx context.Context) error {
		leads, err = m.Store.LeadMaintenance(ctx, m.id, m.fitness(), term)
		return err
	})
	if err != nil || time.Since(start) > queue.DeadTerm/2 {
		m.lastOutage = time.Now()
	}
	return leads, err
}

func (m *Maintainer) startLoops(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var loops sync.WaitGroup
	loops.Go(func() { m.numberFeed(ctx) })
	loops.Go(func() { m.Subscribe(ctx, queue.Feed, m.wakeFeed) })
	loops.Go(func() { m.keepUp(ctx) })
	loops.Go(func() { m.retain(ctx) })
	loops.Go(func() { webhook.Deliver(ctx, m.Queue) })
	return func() {
		cancel()
		loops.Wait()
	}
}

// forAMoment takes steps until there is no more to do, or until other work should have its turn.
func (m *Maintainer) forAMoment(ctx context.Context, what string, step func(context.Context) (more bool, err error)) {
	err := queue.Step(ctx, func(ctx context.Context) error {
		for start := time.Now(); ; {
			more, err := step(ctx)
			if err != nil || !more || time.Since(start) > interval/4 {
				return err
			}
		}
	})
	m.Report(ctx, what, err)
}
