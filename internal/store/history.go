package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// period is the times from one up to, but not including, another.
type period struct{ since, until time.Time }

// periodOf returns the period of a filter. An open end lies beyond every time that Cairn stores.
func periodOf(f Filter) period {
	p := period{f.Since, f.Until}
	if p.until.IsZero() {
		p.until = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	return p
}

func (p period) isEmpty() bool { return !p.since.Before(p.until) }

// filterArgs returns the arguments of a filter, less its period. If it keeps to some batches, "batches" has their ids.
func filterArgs(ctx context.Context, tx *postgres.Tx, f Filter) (args, error) {
	arguments := args{
		"game": orNull(f.Game), "winner": nil, "tie": f.Tie,
		"players": orNull(f.Players), "min_cells": f.MinCells, "max_cells": f.MaxCells,
		"moves": orNull(f.Moves.Start), "moves_hash": f.Moves.Hash, "misere": f.Misere, "solver": orNull(f.Solver),
	}
	if f.Winner != 0 {
		arguments["winner"] = winnerBits(f.Winner)
	}
	if !keepsToBatches(f) {
		return arguments, nil
	}
	scope := args{"labels": model.NormalLabels(f.Labels), "batch": nil}
	var err error
	if f.Batch != "" {
		if scope["batch"], err = batchID(ctx, tx, f.Batch); err != nil {
			return nil, err
		}
	}
	arguments["batches"], err = postgres.All(ctx, tx, pgx.RowTo[int64], sql("batches_with_labels"), scope)
	return arguments, err
}

func keepsToBatches(f Filter) bool { return f.Batch != "" || len(f.Labels) > 0 }

// resultPlace is where a result stands in the history.
type resultPlace struct {
	JobID    int64
	SolvedAt time.Time
}

// Results returns a page of the history, newest first.
func (s *Store) Results(
	ctx context.Context, f Filter, cursor string, limit int,
) (page model.Page[model.Job], err error) {
	during := periodOf(f)
	below := resultPlace{SolvedAt: during.until}
	if cursor != "" {
		micros, jobID, err := resultsCursor.parse(cursor)
		if err != nil {
			return page, err
		}
		if at := time.UnixMicro(micros); at.Before(during.until) {
			below = resultPlace{jobID, at}
		}
	}
	pick := sql("results_page")
	if keepsToBatches(f) {
		pick = sql("results_page_of_batches")
	}
	err = s.search(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		arguments, err := filterArgs(ctx, tx, f)
		if err != nil {
			return err
		}
		arguments["since"] = during.since
		arguments["below_time"] = below.SolvedAt
		arguments["below_job"] = below.JobID
		arguments["limit"] = limit + 1
		places, err := postgres.All(ctx, tx, pgx.RowToStructByPos[resultPlace], pick, arguments)
		if err != nil {
			return err
		}
		shown := places[:min(len(places), limit)]
		entries := column(shown, func(p resultPlace) entry { return entry{p.JobID, model.Solved} })
		if page.Data, err = loadPage(ctx, tx, entries); err != nil {
			return err
		}
		page.Next = nextCursor(places, len(page.Data), func(p resultPlace) string {
			return resultsCursor.format(p.SolvedAt.UnixMicro(), p.JobID)
		})
		return nil
	})
	return page, err
}
