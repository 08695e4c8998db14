package queue

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"time"

	"cairn/internal/store"
	"cairn/model"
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
	w.activity.hold(a)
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
	a.activity.drop(a)
	if a.ownClass() > classes[1] {
		debug.FreeOSMemory()
	}
	a.slots.release(a.slot)
	if a.linesWereEmpty.Load() {
		a.listenOnFreedLines() // newer work has left a hint, so a claim now would be wasted
	} else {
		a.wake()
	}
}

// ownClass is the class of the memory that the slice takes within this process. A program of the operator's own
// has its memory outside, and its slices are as many and as brief as those of small games.
func (a *attempt) ownClass() int {
	if store.SolverOf(a.Skill) != "" {
		return SmallestClass
	}
	return a.Class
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

// end commits an ending, and makes it known. What it hands on is due after a delay.
func (a *attempt) end(e Ending, delay time.Duration) error {
	lease := a.current()
	commit := func(ctx context.Context) error { return e.Commit(ctx, lease) }
	if err := a.persist(a.solving, "store the end of a slice", commit); err != nil {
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
	a.activity.count(e.Solved + e.Rows)
	a.LogFailures(a.log, e.Failures...)
	level := slog.LevelDebug
	if a.ownClass() > SmallestClass && e.Rows == 0 {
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
