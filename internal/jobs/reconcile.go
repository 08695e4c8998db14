package jobs

import (
	"context"
	"errors"
	"time"

	"cairn/internal/model"
	"cairn/internal/store"
)

// Only a lapsed lease counts against an input. After suspectLapses a slice's
// jobs run one by one, each with its worker to itself, and one that then loses
// its worker maxStrikes times fails.
const (
	suspectLapses = 2
	maxStrikes    = 2
)

var errWorkerLost = model.Errorf(model.WorkerLost, "the worker died twice while it ran nothing but this job")

// reconcile repairs what crashes leave behind. Processes take turns, to save
// work: every step is safe to run twice at once, so there is no leader to lose.
func (q *Queue) reconcile(ctx context.Context) {
	redisUp := q.checkRedis(ctx)
	start := time.Now()
	err := step(ctx, func(ctx context.Context) error {
		// A process that cannot reach Redis must not use up the turn of one that can.
		turn, err := true, q.store.Ping(ctx)
		if err == nil && redisUp {
			turn, err = q.store.TakeTurn(ctx, reconcileEvery*3/4)
		}
		if err != nil || time.Since(start) > leaseTerm/2 {
			q.lastOutage = time.Now()
		}
		if err != nil || !turn {
			return err
		}
		// While Postgres was away nobody could renew a lease, so give them all a term to do so.
		if time.Since(q.lastOutage) > leaseTerm {
			err = errors.Join(q.abortLapsedUploads(ctx), q.expireLeases(ctx))
		}
		if err != nil || !redisUp {
			return err
		}
		return q.refillWindows(ctx)
	})
	q.report(ctx, "reconcile", err)
}

func (q *Queue) abortLapsedUploads(ctx context.Context) error {
	keys, err := q.store.LapsedUploads(ctx, leaseTerm)
	for _, key := range keys {
		if err := q.store.AbortUpload(ctx, key); err != nil {
			return err
		}
		q.metrics.recoveries.WithLabelValues(lapsedUpload).Inc()
		q.log.Warn("aborted an upload whose API stopped")
	}
	return err
}

func (q *Queue) expireLeases(ctx context.Context) error {
	lapsed, failed, err := q.store.ExpireLeases(ctx, leaseTerm, maxStrikes, errWorkerLost)
	if lapsed > 0 {
		q.metrics.recoveries.WithLabelValues(lapsedLease).Add(float64(lapsed))
		q.metrics.count(model.Failed, failed)
		q.log.Warn("took back slices from workers that stopped", "slices", lapsed, "failed_items", failed)
	}
	return err
}

func (q *Queue) refillWindows(ctx context.Context) error {
	batches, err := q.store.BatchesWithWork(ctx)
	// While most of a full round was missing, Redis has lost more.
	for added := store.MaxTickets; err == nil && len(batches) > 0 && added > store.MaxTickets/2; {
		added, err = q.offer(ctx, batches)
		q.metrics.recoveries.WithLabelValues(missingTask).Add(float64(added))
	}
	return err
}
