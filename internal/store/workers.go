package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

const workerIsLive = `seen_at > now() - interval '10 seconds'`

// Worker is a worker, and what it can take.
type Worker struct {
	model.Worker
	Skills       []string // none, for a worker of schema 3
	LargestClass int
	OpenClass    int // the largest that its long solves leave room for; zero if they hold every slot
}

// Heartbeat records that a worker lives, and extends its leases. It returns those that are lost.
func (s *Store) Heartbeat(ctx context.Context, w Worker, leases []Lease, term time.Duration) (lost []Lease, err error) {
	var statements pgx.Batch
	statements.Queue(`
		INSERT INTO workers (id, version, memory_bytes, reserved_bytes, concurrency, largest_class, skills, open_class, items_per_second)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (id) DO UPDATE SET reserved_bytes = $4, open_class = $8, items_per_second = $9, seen_at = now()`,
		w.ID, w.Version, w.MemoryBytes, w.ReservedBytes, w.Concurrency, w.LargestClass, w.Skills, w.OpenClass, w.ItemsPerSecond)
	for _, l := range leases {
		// A locked slice is being changed, cannot lapse meanwhile, and must not hold the others up.
		statements.Queue(`
			WITH renewed AS (
				UPDATE slices SET lease_until = now() + $3::interval, solve_seconds = $4
				WHERE id = (SELECT id FROM slices WHERE `+held+` FOR UPDATE SKIP LOCKED)
			)
			SELECT FROM slices WHERE `+held, l.SliceID, l.Generation, term, l.SolveSeconds,
		).Query(func(rows pgx.Rows) error {
			if !rows.Next() && rows.Err() == nil {
				lost = append(lost, l)
			}
			return nil
		})
	}
	err = send(ctx, s.pool, &statements)
	return lost, err
}

// RemoveWorker forgets a worker, and any that have long been silent.
func (s *Store) RemoveWorker(ctx context.Context, id string) error {
	_, err := exec(ctx, s.pool, `DELETE FROM workers WHERE id = $1 OR seen_at < now() - interval '1 hour'`, id)
	return err
}

const selectWorkers = `
	SELECT id, version, memory_bytes, reserved_bytes, concurrency, items_per_second, skills, largest_class, coalesce(open_class, largest_class)
	FROM workers WHERE ` + workerIsLive + ` ORDER BY id`

func scanWorker(row pgx.CollectableRow) (w Worker, err error) {
	err = row.Scan(&w.ID, &w.Version, &w.MemoryBytes, &w.ReservedBytes, &w.Concurrency, &w.ItemsPerSecond, &w.Skills, &w.LargestClass, &w.OpenClass)
	w.Slots = w.Concurrency
	return w, err
}

// Workers returns the live workers.
func (s *Store) Workers(ctx context.Context) ([]Worker, error) {
	return all(ctx, s.pool, scanWorker, selectWorkers)
}
