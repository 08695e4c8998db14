package store

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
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

// BatchStats counts the wins and ties of a batch's solved items, repeats included.
func (s *Store) BatchStats(ctx context.Context, publicID string) (model.BatchStats, error) {
	type solvedSlice struct {
		Size  int64
		Tally tally
	}
	var solved []solvedSlice
	err := s.search(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		id, err := batchID(ctx, tx, publicID)
		if err != nil {
			return err
		}
		scan := pgx.RowToStructByPos[solvedSlice]
		solved, err = postgres.All(ctx, tx, scan, sql("tallies_of_batch"), args{"batch": id})
		return err
	})
	stats := model.BatchStats{Wins: map[string]int64{}}
	for _, slice := range solved {
		stats.Items += slice.Size
		stats.Ties += int64(slice.Tally[model.MaxPlayers])
		for i, wins := range slice.Tally[:model.MaxPlayers] {
			if wins > 0 {
				stats.Wins[strconv.Itoa(i+1)] += int64(wins)
			}
		}
	}
	return stats, err
}
