package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Batch is a batch, and what the queue needs to know of it.
type Batch struct {
	model.Batch
	Key int64 // the id by which other rows refer to it
}

// Base returns the batch, of whatever type holds it.
func (b Batch) Base() Batch { return b }

const selectBatches = `SELECT ` + batchColumns + ` FROM ` + countedBatches

const batchColumns = `b.id, ` + shownID + `, b.name, b.labels, b.state, b.priority, b.warnings, b.created_at, greatest(b.changed_at, s.changed_at),
	s.pending, s.solved, s.failed, s.invalid, s.cancelled, s.cached, s.solve_seconds, b.fingerprint IS NOT NULL`

// shownID is the public id of a batch or of a sweep. It is null for single jobs, and for what has been deleted.
const shownID = `coalesce(public_id, sweep_id)`

// countedBatches are batches b. Their counts are sums over slices, so they cannot drift.
const countedBatches = `batches b, LATERAL (
		SELECT max(changed_at) changed_at,
			coalesce(sum(size) FILTER (WHERE state = 'pending'), 0) pending,
			coalesce(sum(size) FILTER (WHERE state = 'solved'), 0) solved,
			coalesce(sum(size) FILTER (WHERE state = 'failed'), 0) failed,
			coalesce(sum(size) FILTER (WHERE state = 'invalid'), 0) invalid,
			coalesce(sum(size) FILTER (WHERE state = 'cancelled'), 0) cancelled,
			coalesce(sum(size) FILTER (WHERE cached), 0) cached,
			round(coalesce(sum(solve_seconds), 0)::numeric, 6)::float8 solve_seconds
		FROM slices WHERE batch_id = b.id
	) s `

func scanBatch(row pgx.CollectableRow) (b Batch, err error) {
	err = b.scan(row)
	return b, err
}

// scan reads a row that starts with batchColumns.
func (b *Batch) scan(row pgx.CollectableRow, others ...any) error {
	var changedAt time.Time
	c := &b.Counts
	err := row.Scan(append([]any{
		&b.Key, &b.ID, &b.Name, &b.Labels, &b.State, &b.Priority, &b.Warnings, &b.CreatedAt, &changedAt,
		&c.Pending, &c.Solved, &c.Failed, &c.Invalid, &c.Cancelled, &c.Cached, &b.SolveSeconds, &b.UploadComplete,
	}, others...)...)
	c.Total = c.Pending + c.Solved + c.Failed + c.Invalid + c.Cancelled
	if b.State == model.BatchRunning && c.Pending == 0 {
		b.State = model.BatchDone
	}
	if b.Finished() {
		b.FinishedAt = &changedAt
	}
	return err
}

const noSuchBatch = "no batch has the id %q"

// Batch returns one batch.
func (s *Store) Batch(ctx context.Context, publicID string) (Batch, error) {
	rows, _ := s.pool.Query(ctx, selectBatches+`WHERE b.public_id = $1`, model.CleanText(publicID))
	b, err := pgx.CollectExactlyOneRow(rows, scanBatch)
	return b, orNotFound(err, noSuchBatch, publicID)
}

// hasPending is true if the batch b has a pending slice, and otherwise null.
const hasPending = `(SELECT true FROM slices WHERE batch_id = b.id AND state = 'pending' ORDER BY class LIMIT 1)`

// Unfinished returns those of the batches that are still receiving or running.
func (s *Store) Unfinished(ctx context.Context, keys []int64) ([]int64, error) {
	return all(ctx, s.pool, pgx.RowTo[int64], `
		SELECT id FROM batches b WHERE id = ANY($1) AND (state = 'receiving' OR `+hasPending+`)`, keys)
}

// BatchKey returns the id by which other rows refer to a batch.
func (s *Store) BatchKey(ctx context.Context, publicID string) (int64, error) {
	id, err := one[int64](ctx, s.pool, `SELECT id FROM batches WHERE public_id = $1`, model.CleanText(publicID))
	return id, orNotFound(err, noSuchBatch, publicID)
}

// control changes a batch while nobody adds slices to it.
func (s *Store) control(ctx context.Context, id int64, change func(pgx.Tx) error) error {
	return s.transact(ctx, func(tx pgx.Tx) error {
		if _, err := exec(ctx, tx, holdBatch, id); err != nil {
			return err
		}
		return change(tx)
	})
}

const cancelSlice = endLease + `, state = 'cancelled', changed_at = now()`

// cancelSlices cancels a batch's pending slices, and returns how many there were.
func cancelSlices(ctx context.Context, tx pgx.Tx, id int64) (int64, error) {
	return exec(ctx, tx, `UPDATE slices SET `+cancelSlice+` WHERE batch_id = $1 AND state = 'pending'`, id)
}

// Cancel stops what is pending in a batch, and its upload if that is under
// way. A finished batch stays as it is.
func (s *Store) Cancel(ctx context.Context, id int64) error {
	return s.control(ctx, id, func(tx pgx.Tx) error { return cancel(ctx, tx, id) })
}

func cancel(ctx context.Context, tx pgx.Tx, id int64) error {
	cancelled, err := cancelSlices(ctx, tx, id)
	if err != nil {
		return err
	}
	_, err = exec(ctx, tx, `
		UPDATE batches SET state = 'cancelled', changed_at = now(),
			idempotency_key = CASE WHEN state = 'running' THEN idempotency_key END
		WHERE id = $1 AND (state = 'receiving' OR $2)`, id, cancelled > 0)
	return err
}

// Retry makes a batch's failed and cancelled items pending again, and returns their windows.
func (s *Store) Retry(ctx context.Context, id int64) (windows []Window, err error) {
	err = s.control(ctx, id, func(tx pgx.Tx) error {
		whole, err := one[bool](ctx, tx, `SELECT fingerprint IS NOT NULL FROM batches WHERE id = $1 AND `+shownID+` IS NOT NULL`, id)
		if err != nil {
			return orNotFound(err, "it has been deleted")
		}
		if !whole {
			return model.Errorf(model.Conflict, "the batch's upload did not complete, so it cannot be retried; submit it again, and what was solved comes back cached")
		}
		windows, err = all(ctx, tx, pgx.RowToStructByPos[Window], `
			WITH retried AS (
				UPDATE slices SET state = 'pending', generation = generation + 1, error = NULL, queued_at = NULL, changed_at = now(),
					lapses = 0, strikes = 0, errors = 0, retry_at = NULL
				WHERE batch_id = $1 AND state IN ('failed', 'cancelled') RETURNING batch_id, class, overstayed
			), resumed AS (
				UPDATE batches SET state = 'running', changed_at = now() WHERE id = $1 AND EXISTS (SELECT FROM retried)
			)
			SELECT DISTINCT batch_id, `+trackColumns+` FROM retried`, id)
		return err
	})
	return windows, err
}
