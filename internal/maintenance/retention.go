package maintenance

import (
	"context"
	"time"

	"cairn/internal/queue"
	"cairn/internal/store"
)

// retentionInterval is the pause between two looks at whether the standing prune is due.
const retentionInterval = 5 * time.Second

// retain carries out the standing prune. That may take many minutes, and so it has a loop to itself.
func (m *Maintainer) retain(ctx context.Context) {
	for queue.Sleep(ctx, retentionInterval) {
		m.Report(ctx, "carry out the retention", m.pruneIfDue(ctx))
	}
}

func (m *Maintainer) pruneIfDue(ctx context.Context) error {
	var retention *store.Retention
	err := queue.Step(ctx, func(ctx context.Context) (err error) {
		retention, err = m.Store.Retention(ctx)
		return err
	})
	if err != nil || retention == nil || !isDue(retention) {
		return err
	}
	pruned, err := m.Store.Retain(ctx, retention)
	if pruned != (store.Pruned{}) {
		m.Log.Info("pruned what is older than the retention", "retention", retention.AgeAsGiven,
			"batches", pruned.Batches, "sweeps", pruned.Sweeps, "jobs", pruned.Jobs)
	}
	return err
}

// isDue spaces the prunes out, since each looks at every job. Nothing outstays its age by more than a tenth of that,
// or an hour.
func isDue(r *store.Retention) bool {
	pause := min(r.Age/10, time.Hour)
	if r.LastError != nil {
		pause = min(pause, time.Minute)
	}
	return r.SincePrune == nil || *r.SincePrune >= pause
}
