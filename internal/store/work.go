package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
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

// Load returns a slice's jobs.
func (s *Store) Load(ctx context.Context, l Lease) ([]Work, error) {
	ids, err := one[[]int64](ctx, s.pool, `SELECT array_agg(job_id) FROM items WHERE `+inSlice, l.itemArgs()...)
	if err != nil {
		return nil, err
	}
	if len(ids) != l.Size {
		return nil, ErrLeaseLost // its items have moved on
	}
	items := make(map[int64]int, len(ids))
	for _, id := range ids {
		items[id]++
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	versions, _, err := findResults(ctx, s.pool, ids)
	if err != nil {
		return nil, translate(err)
	}
	condition, args := among("id", ids)
	work, w := make([]Work, 0, len(ids)), Work{}
	rows, _ := s.pool.Query(ctx, `SELECT id, game, text_bytes, coalesce(blob_id, 0), tail FROM jobs WHERE `+condition, args...)
	_, err = pgx.ForEachRow(rows, []any{&w.JobID, &w.Game, &w.Text.Bytes, &w.Text.BlobID, &w.Text.Tail}, func() error {
		w.Items, w.Version = items[w.JobID], versions[w.JobID]
		work = append(work, w)
		return nil
	})
	if err == nil && len(work) != len(ids) {
		err = fmt.Errorf("slice %d names %d jobs, and %d exist", l.SliceID, len(ids), len(work))
	}
	return work, translate(err)
}

// among returns a condition that picks distinct ids. Those of a fresh slice
// are consecutive, and a range costs one descent of an index, not a thousand.
func among(column string, ids []int64) (condition string, args []any) {
	if first, last := slices.Min(ids), slices.Max(ids); last-first == int64(len(ids)-1) {
		return column + " BETWEEN $1 AND $2", []any{first, last}
	}
	return column + " = ANY($1)", []any{ids}
}
