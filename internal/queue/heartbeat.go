package queue

import (
	"context"
	"slices"
	"time"

	"cairn/internal/store"
	"cairn/model"
)

// logAfter is how long a solve runs before the log says so.
const logAfter = 5 * time.Second

// heartbeat tells that the worker lives, renews its leases, and stops the work on those that are lost.
func (w *Worker) heartbeat(ctx context.Context) {
	attempts := w.activity.held()
	busy := len(attempts) > 0 || w.activity.wasBusy || w.slots.isSaving()
	if !busy && time.Since(w.activity.sent) < idleHeartbeatEvery {
		return
	}
	w.activity.sent = time.Now()
	w.activity.wasBusy = len(attempts) > 0

	leases := leasesToRenew(attempts)
	var lost []store.Lease
	send := func(ctx context.Context) (err error) {
		lost, err = w.Store.Heartbeat(ctx, w.describe(), leases, LeaseTerm)
		return err
	}
	err := Step(ctx, send)
	if model.CodeOf(err) == model.Unavailable {
		err = Step(ctx, send) // that connection may have been the only fault
	}
	w.Report(ctx, "send a heartbeat", err)
	for _, a := range attempts {
		isOwn := func(l store.Lease) bool { return l.SliceID == a.SliceID && l.Generation == a.Generation }
		if slices.ContainsFunc(lost, isOwn) {
			a.interrupt()
		}
	}
	if busy {
		w.Report(ctx, "look at the waiting work", Step(ctx, w.lookAtLines))
	}
}

// leasesToRenew leaves out those that are new, since most end before they need it. It logs a solve that is long.
func leasesToRenew(attempts []*attempt) (leases []store.Lease) {
	for _, a := range attempts {
		age := time.Since(a.began)
		if age > renewEvery/2 {
			leases = append(leases, a.current())
		}
		if age > logAfter && !a.logged {
			a.logged = true
			a.log.Info("a long solve is under way; short or more urgent work goes on beside it", "items", a.Size)
		}
	}
	return leases
}

// lookAtLines lets a busy worker learn of work for which it takes no hints:
// large work that it must save memory for, and urgent work that may start beside its long solves.
func (w *Worker) lookAtLines(ctx context.Context) error {
	withWork, err := w.Store.LinesWithWork(ctx, w.slots.lines, w.skills)
	w.slots.saveFor(withWork)
	if slices.ContainsFunc(w.slots.open(), func(line store.Line) bool { return slices.Contains(withWork, line) }) {
		w.wake()
	}
	w.listenOnFreedLines()
	return err
}
