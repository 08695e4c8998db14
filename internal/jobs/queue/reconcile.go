package queue

import (
	"context"
	"time"

	"cairn/internal/model"
	"cairn/internal/store"
)

// Only a lapsed lease counts against an input. After suspectLapses a slice's
// jobs run one by one, each with all the slots of its worker, and one that then loses
// its worker maxStrikes times fails.
const (
	suspectLapses = 2
	maxStrikes    = 2
)

var errWorkerLost = model.Errorf(model.WorkerLost,
	"the worker died twice while this was its only long solve; if something else killed it, a retry mends this")

// reconcile repairs what crashes leave behind. Processes take turns, to save
// work: every step is safe to run twice at once, so there is no leader to lose.
func (q *Queue) reconcile(ctx context.Context) {
	redisUp := q.checkRedis(ctx)
	start := time.Now()
	err := Step(ctx, func(ctx context.Context) error {
		err := q.followDeployment(ctx)
		turn := true
		// A process that cannot reach Redis must not use up the turn of one that can.
		if err == nil && redisUp {
			turn, err = q.Store.TakeTurn(ctx, reconcileEvery*3/4)
		}
		if err != nil || time.Since(start) > deadTerm/2 {
			q.lastOutage = time.Now()
		}
		if err != nil || !turn {
			return err
		}
		// A server may forbid this, and the other repairs must then go on.
		q.Report(ctx, "end stalled sessions", q.endStalledSessions(ctx))
		// While Postgres was away nobody could renew a lease, so they all get a term to do so.
		reachable := min(time.Since(q.lastOutage), time.Hour)
		if err = q.expireLeases(ctx, reachable); err == nil && reachable > leaseTerm {
			err = q.abortLapsedUploads(ctx)
		}
		if err != nil || !redisUp {
			return err
		}
		return q.refillWindows(ctx)
	})
	q.Report(ctx, "reconcile", err)
}

// followDeployment notices that the address now leads to a restored copy, which has queues of its own.
func (q *Queue) followDeployment(ctx context.Context) error {
	id, err := q.Store.DeploymentID(ctx)
	if err == nil && id != *q.deployment.Load() {
		q.deployment.Store(&id)
	}
	return err
}

func (q *Queue) endStalledSessions(ctx context.Context) error {
	ended, err := q.Store.EndStalledSessions(ctx, stallTerm)
	if ended > 0 {
		q.Metrics.recoveries.WithLabelValues(stalledSession).Add(float64(ended))
		q.Log.Warn("ended database sessions whose process stopped in mid-statement", "sessions", ended)
	}
	return err
}

func (q *Queue) abortLapsedUploads(ctx context.Context) error {
	keys, err := q.Store.LapsedUploads(ctx, leaseTerm)
	for _, key := range keys {
		if err := q.Store.AbortUpload(ctx, key); err != nil {
			return err
		}
		q.Metrics.recoveries.WithLabelValues(lapsedUpload).Inc()
		q.Log.Warn("aborted an upload whose API stopped")
	}
	return err
}

func (q *Queue) expireLeases(ctx context.Context, reachable time.Duration) error {
	lapsed, failed, err := q.Store.ExpireLeases(ctx, store.Expiry{
		Term: leaseTerm, DeadTerm: deadTerm, Reachable: reachable, MaxStrikes: maxStrikes, Verdict: errWorkerLost,
	})
	if lapsed > 0 {
		q.Metrics.recoveries.WithLabelValues(lapsedLease).Add(float64(lapsed))
		q.Log.Warn("took back slices from workers that stopped", "slices", lapsed)
	}
	for _, failure := range failed {
		q.logFailures(q.Log.With("batch", model.Text(failure.Batch)), Failure{failure, errWorkerLost})
	}
	return err
}

func (q *Queue) refillWindows(ctx context.Context) error {
	windows, err := q.Store.Windows(ctx)
	// While most of a full round was missing, Redis has lost more.
	for added := store.MaxTickets; err == nil && len(windows) > 0 && added > store.MaxTickets/2; {
		added, err = q.offer(ctx, windows)
		q.Metrics.recoveries.WithLabelValues(missingTask).Add(float64(added))
	}
	return err
}
