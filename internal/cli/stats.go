package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"

	"cairn/client"
	"cairn/internal/export"
	"cairn/internal/program"
	"cairn/model"
)

type statsCommand struct {
	Items string `arg:"" optional:"" name:"batch" help:"Count this batch's solved items. A game that the batch repeats counts each time."`
	FilterFlags
	By     string `default:"" enum:",day,game,players,moves" help:"A row for each day (UTC), game, players or moves."`
	Top    *int   `placeholder:"N" help:"With --by: only the N largest rows, the largest first."`
	Format string `default:"table" enum:"table,ndjson,csv" help:"table, ndjson or csv."`
	Remote
}

// Help implements [kong.HelpProvider].
func (*statsCommand) Help() string {
	return `"cairn stats ID" counts a batch's items, and "cairn stats --batch ID" counts their distinct results. ` +
		"Equal games share one result, so the second total is lower if the batch holds a game more than once."
}

func (c *statsCommand) Run(ctx context.Context) error {
	if c.Items != "" && (c.By != "" || len(c.query()) > 0) {
		return program.Exitf(program.Usage,
			"a batch's own stats take no filter and no --by; for its distinct results, give --batch")
	}
	if c.Top != nil && c.By == "" {
		return program.Exitf(program.Usage, "--top needs --by")
	}
	return c.use(func(api *client.Client) error {
		switch {
		case c.Top != nil:
			return groupView(c.By).print(c.Format, api.LargestGroups(ctx, c.query(), model.GroupBy(c.By), *c.Top))
		case c.By != "":
			return groupView(c.By).print(c.Format, api.Groups(ctx, c.query(), model.GroupBy(c.By)))
		case c.Items != "":
			stats, err := api.BatchStats(ctx, c.Items)
			if err != nil {
				return explainSweep(ctx, api, c.Items, err)
			}
			return c.print(stats, model.Totals{Results: stats.Items, Wins: stats.Wins, Ties: stats.Ties})
		}
		stats, err := api.Stats(ctx, c.query())
		if err != nil {
			return err
		}
		return c.print(stats, stats.Totals)
	})
}

// print prints the API's reply as JSON, or else its totals with a row for each winner.
func (c *statsCommand) print(reply any, totals model.Totals) error {
	if c.Format == export.NDJSON {
		return export.NewJSONEncoder(os.Stdout).Encode(reply)
	}
	counted := "RESULTS"
	if c.Items != "" {
		counted = "ITEMS"
	}
	out := view[export.Tally]{
		headings: []string{"WINNER", counted, "SHARE", ""},
		cells: func(t export.Tally) []string {
			share := float64(t.Results) / float64(max(totals.Results, 1))
			return []string{
				t.Winner,
				humanize.Comma(t.Results),
				fmt.Sprintf("%5.1f%%", 100*share),
				strings.Repeat("█", int(30*share+0.5)),
			}
		},
		csv: export.Tallies,
	}.open(c.Format)
	withoutWinner := totals.Results - totals.Ties
	for _, player := range slices.Sorted(maps.Keys(totals.Wins)) {
		out.Write(export.Tally{Winner: player, Results: totals.Wins[player]})
		withoutWinner -= totals.Wins[player]
	}
	out.Write(export.Tally{Winner: "tie", Results: totals.Ties})
	// Only a table has shares, which must add up.
	if withoutWinner > 0 && c.Format == "table" {
		out.Write(export.Tally{Winner: "none", Results: withoutWinner})
	}
	out.Write(export.Tally{Winner: "all", Results: totals.Results})
	return out.Flush()
}

func groupView(by string) view[model.Group] {
	heading := strings.ToUpper(by)
	if by == "day" {
		heading += " (UTC)"
	}
	return view[model.Group]{
		headings: []string{heading, "RESULTS", "TIES", "WINS BY PLAYER"},
		cells: func(g model.Group) []string {
			var wins []string
			for _, player := range slices.Sorted(maps.Keys(g.Wins)) {
				wins = append(wins, player+": "+humanize.Comma(g.Wins[player]))
			}
			return []string{
				runewidth.Truncate(g.Key, 60, "…"),
				humanize.Comma(g.Results),
				humanize.Comma(g.Ties),
				strings.Join(wins, "  "),
			}
		},
		csv: export.Groups,
	}
}
