package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"cairn/internal/client"
	"cairn/internal/export"
)

// FilterFlags pick results. The API checks their values.
type FilterFlags struct {
	Game     string `placeholder:"KIND" help:"expansion or stones."`
	Winner   string `placeholder:"N" help:"A player among the winners."`
	Tie      *bool  `negatable:"" help:"Whether the win is shared."`
	Batch    string `placeholder:"ID" help:"The results of a batch's solved items."`
	Players  string `placeholder:"N" help:"Boards with this many players."`
	MinCells string `placeholder:"N" help:"Boards with at least this many cells."`
	MaxCells string `placeholder:"N" help:"Boards with at most this many cells."`
	Moves    string `placeholder:"1,3,4" help:"Stone games with exactly these moves."`
	Misere   *bool  `negatable:"" help:"Stone games under misere, or normal, play."`
	Since    string `placeholder:"TIME" help:"Solved at or after this RFC 3339 time, or UTC date."`
	Until    string `placeholder:"TIME" help:"Solved before this RFC 3339 time, or UTC date."`
}

func (f FilterFlags) query() url.Values {
	query := url.Values{
		"game": {f.Game}, "winner": {f.Winner}, "batch": {f.Batch}, "players": {f.Players}, "min_cells": {f.MinCells},
		"max_cells": {f.MaxCells}, "moves": {f.Moves}, "since": {f.Since}, "until": {f.Until},
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	for name, value := range map[string]*bool{"tie": f.Tie, "misere": f.Misere} {
		if value != nil {
			query.Set(name, fmt.Sprint(*value))
		}
	}
	return query
}

type resultsCommand struct {
	FilterFlags
	ListFlags
}

func (c *resultsCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		return resultView.print(c.Format, api.Results(ctx, c.query(), c.limit()))
	})
}

type statsCommand struct {
	FilterFlags
	Format string `default:"table" enum:"table,ndjson,csv" help:"table, ndjson or csv."`
	Remote
}

func (c *statsCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		stats, err := api.Stats(ctx, c.query())
		if err != nil {
			return err
		}
		if c.Format == export.NDJSON {
			return json.NewEncoder(os.Stdout).Encode(stats)
		}
		out := view[export.Tally]{
			headings: []string{"WINNER", "RESULTS", "SHARE", ""},
			cells: func(t export.Tally) []string {
				share := float64(t.Results) / float64(max(stats.Results, 1))
				return []string{t.Winner, humanize.Comma(t.Results), fmt.Sprintf("%5.1f%%", 100*share), strings.Repeat("█", int(30*share+0.5))}
			},
			csv: export.Tallies,
		}.open(c.Format)
		for _, player := range slices.Sorted(maps.Keys(stats.Wins)) {
			out.Write(export.Tally{Winner: player, Results: stats.Wins[player]})
		}
		out.Write(export.Tally{Winner: "tie", Results: stats.Ties})
		out.Write(export.Tally{Winner: "all", Results: stats.Results})
		return out.Flush()
	})
}
