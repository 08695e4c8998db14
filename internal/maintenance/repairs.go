package maintenance

import (
	"context"
	"time"

	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
)

// stallTerm is how long a session may hold locks while it waits for its process. It ends before a lease does.
const stallTerm = 8 * time.Second

// A slice that loses its worker maxStrikes times, while it has that worker to itself, fails.
const maxStrikes = 2

var errWorkerLost = model.Errorf(model.WorkerLost,
	"the worker died twice while this was its only long solve; if something else killed it, a retry mends this")

// repair mends what crashes leave behind. It runs just after Postgres has answered, and so knows of any outage.
func (m *Maintainer) repair(ctx context.Context) {
	m.Report(ctx, "end stalled sessions", queue.Step(ctx, m.endStalledSessions))
	m.Report(ctx, "take back lapsed leases", queue.Step(ctx, m.expireLeases))
	m.Report(ctx, "abort lapsed uploads", queue.Step(ctx, m.abortLapsedUploads))
	m.Report(ctx, "lend the priorities of waiting sweeps", queue.Step(ctx, m.Store.LendPriorities))
	if !m.Surroundings().RedisDown {
		m.Report(ctx, "enqueue what waits", queue.Step(ctx, m.EnqueueClaimable))
	}
}

// reachable returns how long Postgres has been answering. Before that, nobody could renew a lease.
func (m *Maintainer) reachable() time.Duration { return min(time.Since(m.lastOutage), time.Hour) }

func (m *Maintainer) endStalledSessions(ctx context.Context) error {
	ended, err := m.Store.EndStalledSessions(ctx, stallTerm)
	if ended > 0 {
		m.Metrics.CountRecoveries(queue.StalledSession, int(ended))
		m.Log.Warn("ended database sessions whose process stopped in mid-statement", "sessions", ended)
	}
	return err
}

func (m *Maintainer) expireLeases(ctx context.Context) error {
	lapsed, failed, err := m.Store.ExpireLeases(ctx, store.Expiry{
		Term: queue.LeaseTerm, DeadTerm: queue.DeadTerm, Reachable: m.reachable(),
		MaxStrikes: maxStrikes, Fault: errWorkerLost,
	})
	if lapsed > 0 {
		m.Metrics.CountRecoveries(queue.LapsedLease, lapsed)
		m.Log.Warn("took back slices from workers that stopped", "slices", lapsed)
	}
	for _, failure := range failed {
		log := m.Log.With("batch", model.Text(failure.Batch))
		m.LogFailures(log, queue.Failure{Failure: failure, Cause: errWorkerLost})
	}
	return err
}

func (m *Maintainer) abortLapsedUploads(ctx context.Context) error {
	if m.reachable() <= queue.LeaseTerm {
		return nil
	}
	uploads, err := m.Store.LapsedUploads(ctx, queue.LeaseTerm)
	for _, upload := range uploads {
		if err := m.Store.AbortUpload(ctx, upload); err != nil {
			return err
		}
		m.Metrics.CountRecoveries(queue.LapsedUpload, 1)
		m.Log.Warn("aborted an upload whose API stopped")
	}
	return err
}
