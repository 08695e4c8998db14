package queue

import (
	"context"
	"errors"
	"log/slog"
	"maps"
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
// each with all the slots of its worker.
const suspectLapses = 2

// ErrInternal is the verdict on work that fails by a fault of Cairn's own.
var ErrInternal = model.Errorf(model.Internal, "Cairn could not solve or store this game; the worker's log has the cause")

// attempt is a lease in a worker's hands.
type attempt struct {
	*Worker
	store.Lease
	kind      Kind
	log       *slog.Logger
	began     time.Time
	interrupt context.CancelFunc
	announced bool // as a long one; the heartbeat's alone
}

// attempt holds a lease until the slice is settled or handed back. Then it gives up the seat, and refills the slice's window.
func (w *Worker) attempt(s *seat, lease store.Lease, refill func(...store.Window)) {
	ctx, interrupt := context.WithCancel(w.solving)
	defer interrupt()
	a := &attempt{
		Worker: w, Lease: lease, kind: w.kinds[lease.Skill], began: time.Now(), interrupt: interrupt,
		log: w.log.With("batch", model.Text(lease.Batch), "slice", lease.SliceID),
	}
	w.pulse.hold(a)
	var err error
	var wantsEverySlot bool
	if lease.Lapses >= suspectLapses && !s.alone {
		wantsEverySlot, err = a.isolate(ctx)
	} else {
		err = a.work(ctx, s)
	}
	if err != nil && !errors.Is(err, store.ErrLeaseLost) {
		err = a.recoverFrom(ctx, err)
	}
	if !errors.Is(err, store.ErrLeaseLost) {
		w.Report(w.solving, "end a lease", err)
	}
	w.pulse.drop(a)
	if s.class > classes[1] {
		debug.FreeOSMemory()
	}
	w.room.leave(s)
	if wantsEverySlot {
		w.awaitRoomAndWork(lease.SliceID, demand{class: s.class, alone: true})
	} else {
		refill(store.Window{BatchID: lease.BatchID, Track: lease.Track})
	}
}

// current returns the lease, with the time spent on it up to now.
func (a *attempt) current() store.Lease {
	lease := a.Lease
	lease.SolveSeconds += time.Since(a.began).Seconds()
	return lease
}

func (a *attempt) work(ctx context.Context, s *seat) error {
	ending, err := a.kind.Work(ctx, Attempt{Lease: a.Lease, Log: a.log, SolverBytes: a.room.solverBytes(s), Quick: s.inLane})
	if err != nil {
		return err
	}
	return a.end(ending, 0)
}

// isolate deals with a slice that may be killing workers. Its parts will run one by one, each with every slot.
func (a *attempt) isolate(ctx context.Context) (wantsEverySlot bool, err error) {
	lease := a.current()
	lease.Overstayed = true // so that its wait for the slots holds up no short work
	ending, err := a.kind.Split(ctx, lease, math.MaxInt, 0)
	switch {
	case err != nil:
		return false, err
	case ending.Commit != nil:
		a.log.Warn("the slice has lost two workers; its jobs will run one by one")
		return false, a.end(ending, 0)
	case !a.Overstayed:
		return false, a.end(a.release(lease, 0), 0)
	}
	return true, a.end(Ending{Commit: a.release(lease, 0).Commit}, 0)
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
	if ending, err := a.kind.Split(ctx, halved, 2, firstBackOff); err == nil && ending.Commit != nil && a.end(ending, firstBackOff) == nil {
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
	return Ending{HandedOn: []store.Track{lease.Track}, Commit: func(ctx context.Context, _ store.Lease) error {
		return Regardless(ctx, func(ctx context.Context) error { return a.Store.Release(ctx, lease, delay) })
	}}
}

// end commits an ending, and makes it known. What it hands on is due after a delay.
func (a *attempt) end(e Ending, delay time.Duration) error {
	lease := a.current()
	if err := a.persist(a.solving, "store the end of a slice", func(ctx context.Context) error { return e.Commit(ctx, lease) }); err != nil {
		return err
	}
	changed := map[Topic][]int64{Batches: {a.BatchID}}
	maps.Copy(changed, e.Changed)
	a.outgoing.send(hint{Changed: changed})
	for _, track := range e.HandedOn {
		time.AfterFunc(delay, func() { a.Refill(store.Window{BatchID: a.BatchID, Track: track}) })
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
