package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Window is a batch's first pending slices on one track: enough to keep every
// live worker busy, and few enough that other batches get their turn. Only they are in Redis.
type Window struct {
	BatchID int64
	Track
}

// Window returns the window that the slice is in, or waits for.
func (t Ticket) Window() Window { return Window{t.BatchID, t.Track} }

// Windows returns all that have pending slices.
func (s *Store) Windows(ctx context.Context) ([]Window, error) {
	return all(ctx, s.pool, pgx.RowToStructByPos[Window], `SELECT DISTINCT batch_id, `+trackColumns+` FROM slices WHERE state = 'pending'`)
}

// MaxTickets is the most that one call of Offer returns.
const MaxTickets = 1000

// isDue picks the slices that are not backing off after an error.
const isDue = `(retry_at IS NULL OR retry_at <= now())`

// Offer returns the unleased slices in some windows that have not been offered
// within an interval, and notes that they now have. A slice that no worker
// could take yet has no place in a window.
func (s *Store) Offer(ctx context.Context, windows []Window, interval time.Duration) ([]Ticket, error) {
	return all(ctx, s.pool, scanTicket, `
		WITH live AS (
			SELECT concurrency, skills FROM workers WHERE `+workerIsLive+`
		), due AS (
			SELECT id FROM slices
			WHERE id = ANY(ARRAY(
				SELECT s.id FROM unnest($1::bigint[], $2::int[], $3::boolean[]) w (batch_id, class, overstayed), LATERAL (
					SELECT id FROM slices
					WHERE batch_id = w.batch_id AND class = w.class AND overstayed = w.overstayed AND state = 'pending' AND `+isDue+`
						AND (class > 0 OR needs = ANY(ARRAY(SELECT unnest(skills) FROM live)))
					ORDER BY first_index LIMIT (SELECT 4 + 2 * coalesce(sum(concurrency), 0) FROM live)
				) s
			)) AND state || '' = 'pending' AND lease_until IS NULL AND (queued_at IS NULL OR queued_at < now() - $4::interval)
			ORDER BY queued_at NULLS FIRST LIMIT $5 FOR UPDATE SKIP LOCKED
		), offered AS (
			UPDATE slices SET queued_at = now() WHERE id = ANY(ARRAY(SELECT id FROM due)) RETURNING *
		)
		SELECT `+ticketColumns+` FROM offered ORDER BY id`,
		column(windows, func(w Window) int64 { return w.BatchID }), column(windows, Window.storedClass),
		column(windows, func(w Window) bool { return w.Overstayed }), interval, MaxTickets)
}

// Reissue gives an unleased slice a new generation, and so a new task id. It
// reports false if the slice has moved on since the ticket.
func (s *Store) Reissue(ctx context.Context, t *Ticket) (bool, error) {
	n, err := exec(ctx, s.pool, `
		UPDATE slices SET generation = generation + 1 WHERE id = $1 AND generation = $2 AND lease_until IS NULL`, t.SliceID, t.Generation)
	t.Generation++
	return n > 0, err
}

// Unclaimed reports whether a slice is still pending, and nobody holds it.
func (s *Store) Unclaimed(ctx context.Context, sliceID int64) (bool, error) {
	return one[bool](ctx, s.pool, `SELECT coalesce((SELECT state = 'pending' AND lease_until IS NULL FROM slices WHERE id = $1), false)`, sliceID)
}
