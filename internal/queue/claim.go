package queue

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"

	"cairn/internal/store"
	"cairn/model"
)

// wake has the worker look for work. These call it:
//
//   - a task or a hint, which come for each new slice, and each second for whatever still waits;
//   - the end of one of its slices, unless its last claim left nothing waiting;
//   - its heartbeat, when that finds work which it could start.
func (w *Worker) wake() {
	select {
	case w.awake <- struct{}{}:
	default: // a look is already due
	}
}

// claimSlices starts every slice that it can, and then sleeps until it is woken.
// Once the worker is told to stop, it returns when those slices have ended.
func (w *Worker) claimSlices() {
	var attempts sync.WaitGroup
	defer attempts.Wait()
	for w.taking.Err() == nil {
		lease := w.claim()
		w.linesWereEmpty.Store(lease != nil && lease.WasLast)
		if lease != nil {
			attempts.Go(w.begin(*lease).run)
			if !lease.WasLast {
				continue
			}
		}
		w.listenOnFreedLines()
		select {
		case <-w.awake:
		case <-w.taking.Done():
		}
	}
}

// claim leases a slice for which the worker has a slot and memory, or returns nil.
func (w *Worker) claim() (lease *store.Lease) {
	var isRetry bool
	err := w.persist(w.taking, "claim a slice", func(ctx context.Context) (err error) {
		if isRetry { // the last claim may have committed, though its answer was lost
			if err := w.Store.ReleaseUnheard(ctx, w.config.ID, w.activity.heldIDs()); err != nil {
				return err
			}
		}
		isRetry = true
		claim := store.Claim{
			Worker: w.config.ID, Skills: w.skills, Lines: w.slots.open(), Oldest: rand.N(2) == 0, Term: LeaseTerm,
		}
		if len(claim.Lines) > 0 {
			lease, err = w.Store.Claim(ctx, claim)
		}
		return err
	})
	w.Report(w.taking, "claim a slice", err)
	return lease
}

// persist tries an exchange until Postgres is back, so that its outage neither
// wastes finished work nor lets a lease lapse and count against an input. A stop ends
// the trying, but not an exchange under way: a claim that it cut short might stand, unknown to anybody.
func (w *Worker) persist(ctx context.Context, what string, exchange func(context.Context) error) error {
	for {
		err := Step(w.solving, exchange)
		if model.CodeOf(err) != model.Unavailable && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		w.Report(ctx, what, err)
		if !Sleep(ctx, renewEvery) {
			return err
		}
	}
}
