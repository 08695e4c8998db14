package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Settlement is what became of every job of a slice.
type Settlement struct {
	Results []NewResult
	Known   []int64 // jobs that already had a result
	Rests   []Rest  // all others
}

// Rest is some unsolved jobs, whose items move to a slice of their own: a
// failed one if Error is set, and otherwise a pending one.
type Rest struct {
	JobIDs []int64
	Class  int
	Lapses int
	Error  *model.Error
}

// Settle ends a lease. The results and the items' new states commit together,
// or, if the lease is lost, not at all.
func (s *Store) Settle(ctx context.Context, l Lease, outcome Settlement) error {
	attempts := 0
	return s.transact(ctx, func(tx pgx.Tx) error {
		if attempts++; len(outcome.Rests) > 0 {
			if _, err := exec(ctx, tx, shareBatch, l.BatchID); err != nil {
				return err
			}
		}
		now, err := one[time.Time](ctx, tx, `SELECT now() FROM slices WHERE `+held+` FOR UPDATE`, l.SliceID, l.Generation)
		if errors.Is(err, pgx.ErrNoRows) {
			return ErrLeaseLost
		} else if err != nil {
			return err
		}
		moved, err := splitOff(ctx, tx, l, outcome.Rests)
		if err != nil {
			return err
		}
		if moved == l.Size {
			_, err = exec(ctx, tx, `DELETE FROM slices WHERE id = $1`, l.SliceID)
			return err
		}
		// Load saw no results for these jobs, so the first attempt does not look again.
		results, err := storeResults(ctx, tx, outcome, now, attempts > 1)
		if err != nil {
			return err
		}
		_, err = exec(ctx, tx, `
			UPDATE slices SET state = 'solved', size = size - $2, generation = generation + 1, lease_until = NULL,
				changed_at = clock_timestamp(), oldest_result = $3, newest_result = $4
			WHERE id = $1`, l.SliceID, moved, results.oldest, results.newest)
		return err
	})
}

// splitOff moves the rests' items to new slices, and returns how many it moved.
func splitOff(ctx context.Context, tx pgx.Tx, l Lease, rests []Rest) (int, error) {
	if len(rests) == 0 {
		return 0, nil
	}
	sliceOf := map[int64]*newSlice{}
	slices := column(rests, func(rest Rest) *newSlice {
		s := &newSlice{state: model.Pending, class: rest.Class, lapses: rest.Lapses, err: rest.Error}
		if rest.Error != nil {
			s.state = model.Failed
		}
		for _, id := range rest.JobIDs {
			sliceOf[id] = s
		}
		return s
	})
	var index, jobID int64
	var targets []*newSlice // for each index of the range, or nil
	rows, _ := tx.Query(ctx, `SELECT index, job_id FROM items WHERE `+inSlice+` ORDER BY index`, l.itemArgs()...)
	_, err := pgx.ForEachRow(rows, []any{&index, &jobID}, func() error {
		if s := sliceOf[jobID]; s != nil {
			s.add(index)
			targets = append(append(targets, make([]*newSlice, index-l.First-int64(len(targets)))...), s)
		}
		return nil
	})
	if err == nil {
		err = insertSlices(ctx, tx, l.BatchID, slices)
	}
	if err != nil {
		return 0, err
	}
	ids := column(targets, func(s *newSlice) int64 {
		if s == nil {
			return 0
		}
		return s.id
	})
	moved, err := exec(ctx, tx, `
		UPDATE items SET slice_id = ($5::bigint[])[index - $2 + 1]
		WHERE `+inSlice+` AND ($5::bigint[])[index - $2 + 1] > 0`, l.itemArgs(ids)...)
	return int(moved), err
}
