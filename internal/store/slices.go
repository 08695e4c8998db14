package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// newSlice is a slice being put together.
type newSlice struct {
	id          int64 // set by insertSlices
	first, last int64
	size        int
	state       model.State
	cached      bool
	class       int
	err         *model.Error
	lapses      int
	results     span
}

// add takes an item. Indexes come in ascending order.
func (s *newSlice) add(index int64) {
	if s.size == 0 {
		s.first = index
	}
	s.last, s.size = index, s.size+1
}

// span is a range of times, or nils if it is empty.
type span struct{ oldest, newest *time.Time }

func (s *span) include(t time.Time) {
	if s.oldest == nil || t.Before(*s.oldest) {
		s.oldest = new(t)
	}
	if s.newest == nil || t.After(*s.newest) {
		s.newest = new(t)
	}
}

func insertSlices(ctx context.Context, tx pgx.Tx, batchID int64, slices []*newSlice) error {
	var inserts pgx.Batch
	for _, s := range slices {
		inserts.Queue(`
			INSERT INTO slices (batch_id, first_index, last_index, size, state, cached, class, error, lapses, oldest_result, newest_result)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) RETURNING id`,
			batchID, s.first, s.last, s.size, s.state, s.cached, s.class, s.err, s.lapses, s.results.oldest, s.results.newest,
		).QueryRow(func(row pgx.Row) error { return row.Scan(&s.id) })
	}
	return tx.SendBatch(ctx, &inserts).Close()
}

// Ticket names a slice that should have a task in Redis.
type Ticket struct {
	SliceID    int64
	Generation int
	Class      int
	Priority   model.Priority
}

// MaxTickets is the most that one call of Offer returns.
const MaxTickets = 1000

// Offer returns the unleased slices in the given batches' windows that have
// not been offered within the last patience, and notes that they now have.
//
// A window is a batch's first pending slices of one class: enough to keep every
// live worker busy, and few enough that other batches get their turn.
func (s *Store) Offer(ctx context.Context, batchIDs []int64, classes []int, patience time.Duration) ([]Ticket, error) {
	return all(ctx, s.pool, pgx.RowToStructByPos[Ticket], `
		WITH due AS (
			SELECT id FROM slices
			WHERE id = ANY(ARRAY(
				SELECT w.id FROM unnest($1::bigint[]) b, unnest($2::int[]) c, LATERAL (
					SELECT id FROM slices WHERE batch_id = b AND class = c AND state = 'pending' ORDER BY first_index
					LIMIT (SELECT 4 + 2 * coalesce(sum(concurrency), 0) FROM workers WHERE `+workerIsLive+`)
				) w
			)) AND state || '' = 'pending' AND lease_until IS NULL AND (queued_at IS NULL OR queued_at < now() - $3::interval)
			ORDER BY queued_at NULLS FIRST LIMIT $4 FOR UPDATE SKIP LOCKED
		), offered AS (
			UPDATE slices SET queued_at = now() WHERE id = ANY(ARRAY(SELECT id FROM due)) RETURNING *
		)
		SELECT id, generation, class, (SELECT priority FROM batches WHERE id = batch_id) FROM offered ORDER BY id`,
		batchIDs, classes, patience, MaxTickets)
}

// Reissue gives an unleased slice a new generation, and so a new task id. It
// reports false if the slice has moved on since the ticket.
func (s *Store) Reissue(ctx context.Context, t *Ticket) (bool, error) {
	n, err := exec(ctx, s.pool, `
		UPDATE slices SET generation = generation + 1 WHERE id = $1 AND generation = $2 AND lease_until IS NULL`, t.SliceID, t.Generation)
	t.Generation++
	return n > 0, err
}

// BatchesWithWork returns the batches that have pending slices.
func (s *Store) BatchesWithWork(ctx context.Context) ([]int64, error) {
	return all(ctx, s.pool, pgx.RowTo[int64], `SELECT DISTINCT batch_id FROM slices WHERE state = 'pending'`)
}
