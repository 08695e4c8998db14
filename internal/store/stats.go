package store

import (
	"context"
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Stats sums up the results that a filter picks.
func (s *Store) Stats(ctx context.Context, f model.Filter) (model.Stats, error) {
	stats := model.Stats{Wins: map[string]int64{}}
	q, err := s.newSearch(ctx, f)
	if err == nil && q.largeBatch != 0 {
		err = s.keepToSolvedJobs(ctx, q)
	}
	if err != nil {
		return stats, err
	}
	type tally struct {
		Winners uint16
		Results int64
	}
	tallies, err := run(ctx, s, q, `SET LOCAL enable_seqscan = on; SET LOCAL enable_sort = off`,
		`SELECT r.winners, count(*)`+q.sql()+` GROUP BY 1`, pgx.RowToStructByPos[tally])
	for _, t := range tallies {
		if stats.Results += t.Results; bits.OnesCount16(t.Winners) > 1 {
			stats.Ties += t.Results
		} else {
			stats.Wins[strconv.Itoa(bits.Len16(t.Winners))] += t.Results
		}
	}
	return stats, err
}

// keepToSolvedJobs filters a search by a bitmap of its large batch's solved
// jobs. For a million items that is several times as fast as a join.
func (s *Store) keepToSolvedJobs(ctx context.Context, q *search) error {
	if err := s.searches.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.searches.Release(1)
	words := map[int64]uint64{}
	var ids []int64
	rows, _ := s.pool.Query(ctx, `
		SELECT ARRAY(SELECT job_id FROM items WHERE batch_id = $1 AND index BETWEEN s.first_index AND s.last_index AND slice_id = s.id)
		FROM slices s WHERE batch_id = $1 AND state = 'solved'`, q.largeBatch)
	_, err := pgx.ForEachRow(rows, []any{&ids}, func() error {
		for _, id := range ids {
			words[id/64] |= 1 << (id % 64)
		}
		return nil
	})
	used := slices.Sorted(maps.Keys(words))
	if err != nil || len(used) == 0 {
		q.where("false")
		return translate(err)
	}
	first, last := used[0], used[len(used)-1]
	bitmap := make([]byte, 8*(last-first+1))
	for _, i := range used {
		binary.LittleEndian.PutUint64(bitmap[8*(i-first):], words[i])
	}
	q.where("CASE WHEN r.job_id BETWEEN %s AND %s THEN get_bit(%s::bytea, r.job_id - %[1]s) = 1 END", 64*first, 64*last+63, bitmap)
	return nil
}
