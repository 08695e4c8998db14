package jobs

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/hibiken/asynq"

	"cairn/internal/model"
	"cairn/internal/store"
)

// handler takes the tasks of one class.
type handler struct {
	*Worker
	class   int
	taking  context.Context // ends when the worker is told to stop
	solving context.Context // ends when it has drained for long enough
}

// ProcessTask works on the slice that a task names, if that is pending and unleased.
//
// It does not heed asynq's context, which ends when Redis is flushed. The lease
// in Postgres is what says whether to go on.
func (h handler) ProcessTask(task context.Context, t *asynq.Task) error {
	sliceID, err := strconv.ParseInt(string(t.Payload()), 10, 64)
	if err != nil || !h.attempts.TryRLock() {
		return asynq.RevokeTask
	}
	defer h.attempts.RUnlock()
	var lease store.Lease
	err = step(h.solving, func(ctx context.Context) (err error) {
		lease, err = h.store.Claim(ctx, sliceID, h.class, leaseTerm)
		return err
	})
	if err == nil {
		err = h.attempt(lease)
	}
	if err == nil || errors.Is(err, store.ErrLeaseLost) {
		return nil
	}
	h.log.Warn("could not work on a slice; it will run again", "batch", lease.Batch, "slice", sliceID, "error", err)
	if retried, _ := asynq.GetRetryCount(task); retried >= taskRetries {
		return asynq.RevokeTask // an archived task would stay in Redis for months
	}
	return err
}

// attempt holds a lease until the slice is settled or handed back.
func (h handler) attempt(lease store.Lease) error {
	ctx, interrupt := context.WithCancelCause(h.solving)
	defer interrupt(nil)
	defer h.nudge(lease.BatchID)
	var admitted atomic.Bool
	defer context.AfterFunc(h.taking, func() {
		if !admitted.Load() {
			interrupt(errBetterElsewhere)
		}
	})()
	start := time.Now()
	stopRenewing := every(ctx, renewEvery, func(ctx context.Context) {
		if err := step(ctx, func(ctx context.Context) error { return h.store.Renew(ctx, lease, leaseTerm) }); errors.Is(err, store.ErrLeaseLost) {
			interrupt(err)
		} else if !admitted.Load() && time.Since(start) > 2*heartbeatEvery && h.idleWorkerExists(ctx) {
			interrupt(errBetterElsewhere)
		}
	})
	defer stopRenewing()

	err := h.work(ctx, lease, false, &admitted)
	if errors.Is(err, errMustRunAlone) {
		err = h.work(ctx, lease, true, &admitted)
	}
	if err == nil || errors.Is(err, store.ErrLeaseLost) {
		return err
	}
	if ctx.Err() != nil {
		err = nil // interrupted, which is no failure
	}
	released := h.persist(h.solving, func(ctx context.Context) error {
		return lastWord(ctx, func(ctx context.Context) error { return h.store.Release(ctx, lease) })
	})
	return errors.Join(err, released)
}

var errBetterElsewhere = errors.New("another worker can start the slice sooner")

func (h handler) idleWorkerExists(ctx context.Context) bool {
	workers, _ := h.store.Workers(ctx) // without an answer, keep waiting
	return slices.ContainsFunc(workers, func(w store.Worker) bool {
		return w.ID != h.id && w.ReservedBytes == 0 && w.LargestClass >= h.class
	})
}

var errMustRunAlone = errors.New("the job is suspected of killing workers")

// work solves and settles a slice, with the worker to itself if alone is set.
func (h handler) work(ctx context.Context, lease store.Lease, alone bool, admitted *atomic.Bool) error {
	release, err := h.admission.admit(ctx, h.class, alone)
	if err != nil {
		return err
	}
	admitted.Store(true)
	defer admitted.Store(false)
	defer release()
	if h.class > classes[1] {
		defer debug.FreeOSMemory()
	}
	work, err := h.store.Load(ctx, lease)
	if err == nil && alone {
		err = h.store.MarkAlone(ctx, lease)
	}
	r := h.newRun(lease)
	switch suspect := lease.Lapses >= suspectLapses; {
	case err != nil:
	case suspect && len(work) > 1:
		r.separate(work)
	case suspect && !alone:
		err = errMustRunAlone
	default:
		err = r.solve(ctx, work)
	}
	if err != nil {
		return err
	}
	err = h.persist(ctx, func(ctx context.Context) error { return h.store.Settle(ctx, lease, r.Settlement) })
	if err == nil {
		r.record()
	}
	return err
}

// persist tries a write until Postgres is back, so that its outage neither
// wastes finished work nor lets a lease lapse and count against an input.
func (h handler) persist(ctx context.Context, write func(context.Context) error) error {
	for {
		if err := step(ctx, write); model.CodeOf(err) != model.Unavailable || !sleep(ctx, renewEvery) {
			return err
		}
	}
}
