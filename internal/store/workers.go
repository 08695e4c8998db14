package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// Worker is a worker, and what it can take.
type Worker struct {
	model.Worker
	Skills       []string
	LargestClass int
	BlockedLines []Line // those that its long solves leave no slot or memory for
}

// Heartbeat records that a worker lives, and extends its leases. It returns those that are lost.
func (s *Store) Heartbeat(ctx context.Context, w Worker, leases []Lease, term time.Duration) (lost []Lease, err error) {
	heartbeat := args{
		"worker": w.ID, "version": w.Version, "memory_bytes": w.MemoryBytes, "reserved_bytes": w.ReservedBytes,
		"concurrency": w.Concurrency, "largest_class": w.LargestClass, "skills": w.Skills, "pooled": s.Pooled(),
		"blocked_lines": w.BlockedLines, "items_per_second": w.ItemsPerSecond,
	}
	if len(leases) == 0 { // an idle worker spares Postgres the BEGIN and the COMMIT
		_, err = postgres.Exec(ctx, s.DB, sql("record_heartbeat"), heartbeat)
		return nil, err
	}
	err = s.Transact(ctx, func(tx *postgres.Tx) error {
		lost = nil
		tx.Queue(sql("record_heartbeat"), heartbeat)
		for _, l := range leases {
			arguments := l.args()
			arguments["term"] = term
			tx.Queue(sql("renew_lease"), arguments).QueryRow(func(row pgx.Row) error {
				var stands bool
				err := row.Scan(&stands)
				if err == nil && !stands {
					lost = append(lost, l)
				}
				return err
			})
		}
		return nil
	})
	return lost, err
}

// RemoveWorker forgets a worker, and any that have long been silent.
func (s *Store) RemoveWorker(ctx context.Context, id string) error {
	_, err := postgres.Exec(ctx, s.DB, sql("drop_worker"), args{"worker": id})
	return err
}

func scanWorker(row pgx.CollectableRow) (w Worker, err error) {
	err = row.Scan(&w.ID, &w.Version, &w.MemoryBytes, &w.ReservedBytes, &w.Concurrency, &w.ItemsPerSecond,
		&w.Skills, &w.LargestClass, &w.BlockedLines)
	w.Slots = w.Concurrency
	return w, err
}

// Workers returns the live workers.
func (s *Store) Workers(ctx context.Context) ([]Worker, error) {
	return postgres.All(ctx, s.DB, scanWorker, sql("live_workers"), nil)
}
