package queue

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"runtime/debug"
	"time"

	"cairn/internal/model"
	"cairn/internal/store"
)

// An error that is no outage makes a slice back off and halve, until one part is
// left that cannot be divided. That has maxErrors attempts, further and further apart.
const (
	firstBackOff = 500 * time.Millisecond
	maxErrors    = 5
)

// Only a lapsed lease counts against an input. After suspectLapses, a slice's jobs run one by one,
// each alone on its worker.
const suspectLapses = 2

// ErrInternal is the verdict on work that fails by a fault of Cairn's own.
var ErrInternal = model.Errorf(
	model.Internal,
	"Cairn could not solve or store this game; the worker's log has the cause",
)

// attempt is a lease in a worker's hands.
type attempt struct {
	*Worker
	store.Lease
	slot      *slot
	kind      Kind
	log       *slog.Logger
	began     time.Time
	working   context.Context // ends if the lease is lost, or the worker has drained for long enough
	interrupt context.CancelFunc
	logged    bool // as a long solve; only the heartbeat uses this
}

// begin gives a lease its slot, and has the heartbeat renew it.
func (w *Worker) begin(lease store.Lease) *attempt {
	a := &attempt{
		Worker: w, Lease: lease, slot: w.slots.take(lease.Line()), kind: w.kinds[lease.Skill], began: time.Now(),
		log: w.log.With("batch", model.Text(lease.Batch), "slice", lease.SliceID),
	}
	a.working, a.interrupt = context.WithCancel(w.solving)
	w.pulse.hold(a)
	return a
}

// run holds the lease until the slice is settled or handed back. Then it gives up the slot.
func (a *attempt) run() {
	defer a.interrupt()
	work := a.work
	if a.Lapses >= suspectLapses && a.Length != store.Suspect {
		work = a.isolate
	}
	err := work(a.working)
	if err != nil && !errors.Is(err, store.ErrLeaseLost) {
		err = a.recoverFrom(a.working, err)
	}
	if !errors.Is(err, store.ErrLeaseLost) {
		a.Report(a.solving, "end a lease", err)
	}
	a.pulse.drop(a)
	if a.Class > classes[1] {
		debug.FreeOSMemory()
	}
	a.slots.release(a.slot)
	if a.tookLast.Load() {
		a.widenHints() // whatever has come since has left a hint
	} else {
		a.wake()
	}
}

// current returns the lease, with the time spent on it up to now.
func (a *attempt) current() store.Lease {
	lease := a.Lease
	lease.SolveSeconds += time.Since(a.began).Seconds()
	return lease
}

func (a *attempt) work(ctx context.Context) error {
	ending, err := a.kind.Work(ctx, Attempt{Lease: a.Lease, Log: a.log, SolverBytes: a.slots.solverBytes(a.slot)})
	if err != nil {
		return err
	}
	return a.end(ending, 0)
}

// isolate deals with a slice that may be killing workers. It makes a suspect of each of its parts.
func (a *attempt) isolate(ctx context.Context) error {
	lease := a.current()
	lease.Length = store.Suspect
	ending, err := a.kind.Split(ctx, lease, math.MaxInt, 0)
	if err != nil {
		return err
	}
	if ending.Commit == nil {
		return a.end(a.release(lease, 0), 0)
	}
	a.log.Warn("the slice has lost two workers; its jobs will run one by one")
	return a.end(ending, 0)
}

// recoverFrom ends a lease whose work has ended in an error.
func (a *attempt) recoverFrom(ctx context.Context, cause error) error {
	lease := a.current()
	if ctx.Err() != nil {
		return a.end(a.release(lease, 0), 0) // interrupted, which is no failure
	}
	if model.CodeOf(cause) == model.Unavailable {
		a.Report(ctx, "work on a slice", cause)
		return a.end(a.release(lease, firstBackOff), firstBackOff)
	}
	a.log.Warn("an attempt at a slice failed", "items", lease.Size, "error", cause)
	halved := lease
	halved.Errors = 1
	if ending, err := a.kind.Split(
		ctx,
		halved,
		2,
		firstBackOff,
	); err == nil && ending.Commit != nil &&
		a.end(ending, firstBackOff) == nil {
		return nil
	}
	if lease.Errors++; lease.Errors < maxErrors {
		delay := firstBackOff << (lease.Errors - 1)
		return a.end(a.release(lease, delay), delay)
	}
	var failure store.Failure
	err := a.end(Ending{Commit: func(ctx context.Context, l store.Lease) (err error) {
		failure, err = a.Store.Fail(ctx, l, ErrInternal)
		return err
	}}, 0)
	if err == nil {
		a.LogFailures(a.log, Failure{failure, cause})
	}
	return err
}

// release returns the ending that hands the slice back. It is tried once even after the drain.
func (a *attempt) release(lease store.Lease, delay time.Duration) Ending {
	return Ending{HandedOn: []store.Need{lease.Need}, Commit: func(ctx context.Context, _ store.Lease) error {
		return Regardless(ctx, func(ctx context.Context) error { return a.Store.Release(ctx, lease, delay) })
	}}
}

// end commits an ending, and makes it known. What it hands on is due after a delay.
func (a *attempt) end(e Ending, delay time.Duration) error {
	lease := a.current()
	if err := a.persist(
		a.solving,
		"store the end of a slice",
		func(ctx context.Context) error { return e.Commit(ctx, lease) },
	); err != nil {
		return err
	}
	for topic, ids := range e.Changed {
		a.Changed(topic, ids...)
	}
	if a.BatchID != store.SinglesBatch {
		a.Changed(Batches, a.BatchID)
	}
	if len(e.HandedOn) > 0 {
		time.AfterFunc(delay, func() { a.Enqueue(e.HandedOn...) })
	}
	a.Metrics.CountSolved(e.Solved, e.Cached)
	a.pulse.count(e.Solved + e.Rows)
	a.LogFailures(a.log, e.Failures...)
	level := slog.LevelDebug
	if a.Class > SmallestClass && e.Rows == 0 {
		level = slog.LevelInfo
	}
	a.log.Log(a.solving, level, "lease ended", "class_mib", a.Class, "items", a.Size, "solved", e.Solved+e.Rows)
	return nil
}

// LogFailures logs and counts work that has failed for good.
func (q *Queue) LogFailures(log *slog.Logger, failures ...Failure) {
	for _, f := range failures {
		q.Metrics.Count(model.Failed, f.Items)
		log.Warn("a game failed", "hash", f.Hash, "items", f.Items, "cause", f.Cause.Error())
	}
}
