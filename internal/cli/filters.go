package cli

import (
	"fmt"
	"net/url"
)

// The API checks the values of these flags.

// LabelFlag picks batches by their labels.
type LabelFlag struct {
	Label []string `sep:"none" placeholder:"L" help:"Only what was submitted with this label. Repeatable."`
}

// query returns a query with the labels, and with each of the given parameters that is not empty.
func (f LabelFlag) query(parameters map[string]string) url.Values {
	query := url.Values{}
	for name, value := range parameters {
		if value != "" {
			query.Set(name, value)
		}
	}
	if len(f.Label) > 0 {
		query["label"] = f.Label
	}
	return query
}

// BatchFilterFlags pick batches.
type BatchFilterFlags struct {
	LabelFlag
	Since string `placeholder:"TIME" help:"Only what was submitted at or after this date or time: in UTC, or RFC 3339."`
	Until string `placeholder:"TIME" help:"Only what was submitted before this date or time: in UTC, or RFC 3339."`
}

func (f BatchFilterFlags) query(parameters map[string]string) url.Values {
	parameters["since"] = filterTime(f.Since)
	parameters["until"] = filterTime(f.Until)
	return f.LabelFlag.query(parameters)
}

// FilterFlags pick results.
type FilterFlags struct {
	Game   string `placeholder:"KIND" help:"expansion, stones, heaps, range or custom."`
	Winner string `placeholder:"N" help:"A player among the winners."`
	Tie    *bool  `negatable:"" help:"Whether the win is shared."`
	Batch  string `placeholder:"ID" help:"The results of a batch's solved items. A game that the batch repeats counts once."`
	LabelFlag
	Players  string `placeholder:"N" help:"Boards with this many players."`
	MinCells string `placeholder:"N" help:"Boards with at least this many cells."`
	MaxCells string `placeholder:"N" help:"Boards with at most this many cells."`
	Moves    string `placeholder:"1,3,4" help:"Stone games with exactly these moves."`
	Misere   *bool  `negatable:"" help:"Stone games under misere, or normal, play."`
	Solver   string `placeholder:"NAME" help:"The custom games that this solver answered."`
	Since    string `placeholder:"TIME" help:"Solved at or after this date or time: in UTC, or RFC 3339."`
	Until    string `placeholder:"TIME" help:"Solved before this date or time: in UTC, or RFC 3339."`
}

func (f FilterFlags) query() url.Values {
	query := f.LabelFlag.query(map[string]string{
		"game": f.Game, "winner": f.Winner, "batch": f.Batch, "players": f.Players, "min_cells": f.MinCells,
		"max_cells": f.MaxCells, "moves": f.Moves, "since": filterTime(f.Since), "until": filterTime(f.Until),
		"solver": f.Solver,
	})
	for name, value := range map[string]*bool{"tie": f.Tie, "misere": f.Misere} {
		if value != nil {
			query.Set(name, fmt.Sprint(*value))
		}
	}
	return query
}
