package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

const workerIsLive = `seen_at > now() - interval '10 seconds'`

// Worker is a worker, and the largest size class that it serves.
type Worker struct {
	model.Worker
	LargestClass int
}

// Heartbeat records that a worker lives.
func (s *Store) Heartbeat(ctx context.Context, w Worker) error {
	_, err := exec(ctx, s.pool, `
		INSERT INTO workers (id, version, memory_bytes, reserved_bytes, concurrency, largest_class) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (id) DO UPDATE SET reserved_bytes = excluded.reserved_bytes, seen_at = now()`,
		w.ID, w.Version, w.MemoryBytes, w.ReservedBytes, w.Concurrency, w.LargestClass)
	return err
}

// RemoveWorker forgets a worker, and any that have long been silent.
func (s *Store) RemoveWorker(ctx context.Context, id string) error {
	_, err := exec(ctx, s.pool, `DELETE FROM workers WHERE id = $1 OR seen_at < now() - interval '1 hour'`, id)
	return err
}

// Workers returns the live workers.
func (s *Store) Workers(ctx context.Context) ([]Worker, error) {
	return all(ctx, s.pool, pgx.RowToStructByPos[Worker], `
		SELECT id, version, memory_bytes, reserved_bytes, concurrency, largest_class FROM workers WHERE `+workerIsLive+` ORDER BY id`)
}

// Backlog is the pending work of one size class.
type Backlog struct {
	Class         int
	Items         int64
	OldestSeconds float64
	Game          string // empty if its slices differ, or it is the smallest class
}

// AllBatches stands for every batch in a call of Backlog.
const AllBatches = -1

// Backlog returns a batch's pending work, by ascending size class. It does not
// look up the games of the smallest class, whose slices are many and never blocked.
func (s *Store) Backlog(ctx context.Context, batchKey int64, smallestClass int) ([]Backlog, error) {
	return all(ctx, s.pool, pgx.RowToStructByPos[Backlog], `
		SELECT class, sum(size), greatest(extract(epoch FROM now() - min(changed_at)), 0)::float8,
			CASE WHEN min(game) = max(game) THEN min(game) ELSE '' END
		FROM slices s LEFT JOIN LATERAL (
			SELECT game FROM jobs
			WHERE s.class > $2 AND id = (SELECT job_id FROM items WHERE batch_id = s.batch_id AND index = s.first_index) OFFSET 0
		) j ON true
		WHERE state = 'pending' AND $1::bigint IN (batch_id, -1) GROUP BY class ORDER BY class`, batchKey, smallestClass)
}
