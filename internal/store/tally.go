package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// tally counts a solved slice's items: the outright wins of each player, and then the ties.
type tally [model.MaxPlayers + 1]int32

func (t *tally) add(winners uint16, items int) {
	if player, isTie := model.Outcome(winners); isTie {
		t[model.MaxPlayers] += int32(items)
	} else if player > 0 {
		t[player-1] += int32(items)
	}
}

// countTally is the tally of the slice s, from its results.
var countTally = func() string {
	var counts []string
	for player := range model.MaxPlayers {
		counts = append(counts, fmt.Sprintf("count(*) FILTER (WHERE winners = %d)", 1<<player))
	}
	return `(
		SELECT ARRAY[` + strings.Join(counts, ", ") + `, count(*) FILTER (WHERE winners & (winners - 1) <> 0)]::int[]
		FROM (SELECT (SELECT winners FROM results WHERE job_id = items.job_id) FROM items WHERE ` + ofSlice + ` OFFSET 0) r)`
}()

// BatchStats counts the wins and ties of a batch's solved items, repeats included.
func (s *Store) BatchStats(ctx context.Context, publicID string) (model.BatchStats, error) {
	id, err := s.BatchKey(ctx, publicID)
	if err != nil {
		return model.BatchStats{}, err
	}
	// The workers of schema 3 leave no tally. It is counted once, here.
	_, err = exec(ctx, s.pool, `
		UPDATE slices s SET tally = `+countTally+`
		WHERE id = ANY(ARRAY(SELECT id FROM slices WHERE batch_id = $1 AND state = 'solved' AND tally IS NULL FOR UPDATE SKIP LOCKED))`, id)
	if err != nil && !refusesWrites(err) {
		return model.BatchStats{}, err
	}
	var size int
	var counts tally
	stats := model.BatchStats{Wins: map[string]int64{}}
	rows, _ := s.pool.Query(ctx, `SELECT size, coalesce(tally, `+countTally+`) FROM slices s WHERE batch_id = $1 AND state = 'solved'`, id)
	var sum [len(counts)]int64
	_, err = pgx.ForEachRow(rows, []any{&size, &counts}, func() error {
		stats.Items += int64(size)
		for i, n := range counts {
			sum[i] += int64(n)
		}
		return nil
	})
	for player, wins := range sum[:model.MaxPlayers] {
		if wins > 0 {
			stats.Wins[fmt.Sprint(player+1)] = wins
		}
	}
	stats.Ties = sum[model.MaxPlayers]
	return stats, translate(err)
}
