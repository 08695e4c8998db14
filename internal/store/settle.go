package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Work is one distinct job of a slice.
type Work struct {
	JobID   int64
	Items   int // how many of the slice's items name it
	Game    string
	Version int // of its stored result; zero for none
	Text    Text
}

// inSlice picks the items of a lease, given [Lease.itemArgs] as $1 to $4.
const inSlice = `batch_id = $1 AND index BETWEEN $2 AND $3 AND slice_id = $4`

func (l Lease) itemArgs(more ...any) []any {
	return append([]any{l.BatchID, l.First, l.Last, l.SliceID}, more...)
}

// Load returns a slice's jobs, in ascending order of id.
func (s *Store) Load(ctx context.Context, l Lease) ([]Work, error) {
	return all(ctx, s.pool, func(row pgx.CollectableRow) (w Work, err error) {
		err = row.Scan(&w.JobID, &w.Items, &w.Game, &w.Version, &w.Text.Bytes, &w.Text.BlobID, &w.Text.Tail)
		return w, err
	}, `
		SELECT i.job_id, i.n, j.game, coalesce((SELECT solver_version FROM results WHERE job_id = i.job_id), 0),
			j.text_bytes, coalesce(j.blob_id, 0), j.tail
		FROM (SELECT job_id, count(*) n FROM items WHERE `+inSlice+` GROUP BY job_id ORDER BY job_id) i,
			LATERAL (SELECT * FROM jobs WHERE id = i.job_id OFFSET 0) j`, l.itemArgs()...)
}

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
	return s.transact(ctx, func(tx pgx.Tx) error {
		if len(outcome.Rests) > 0 {
			if _, err := exec(ctx, tx, shareBatch, l.BatchID); err != nil {
				return err
			}
		}
		if err := fenced(exec(ctx, tx, `SELECT FROM slices WHERE `+held+` FOR UPDATE`, l.SliceID, l.Generation)); err != nil {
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
		results, err := storeResults(ctx, tx, outcome.Results, outcome.Known)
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
