package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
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
	return postgres.All(ctx, s.DB, pgx.RowToStructByPos[Window], sql("windows"), nil)
}

// MaxTickets is the most that one call of Offer returns.
const MaxTickets = 1000

// Offer returns the unleased slices in some windows that have not been offered within an interval,
// and notes that they now have.
func (s *Store) Offer(ctx context.Context, windows []Window, interval time.Duration) ([]Ticket, error) {
	return postgres.All(ctx, s.DB, scanTicket, sql("offer_slices"), args{
		"batches":    column(windows, func(w Window) int64 { return w.BatchID }),
		"classes":    column(windows, func(w Window) int { return w.Class }),
		"overstayed": column(windows, func(w Window) bool { return w.Overstayed }),
		"interval":   interval,
		"limit":      MaxTickets,
	})
}

// Reissue gives an unleased slice a new generation, and so a new task id.
// It reports false if the slice has moved on since the ticket.
func (s *Store) Reissue(ctx context.Context, t *Ticket) (bool, error) {
	n, err := postgres.Exec(ctx, s.DB, sql("reissue_slice"), args{"slice": t.SliceID, "generation": t.Generation})
	t.Generation++
	return n > 0, err
}

// Unclaimed reports whether a slice is still pending, and nobody holds it.
func (s *Store) Unclaimed(ctx context.Context, sliceID int64) (bool, error) {
	return postgres.Value[bool](ctx, s.DB, sql("slice_is_unclaimed"), args{"slice": sliceID})
}
