package cli

import (
	"context"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/dustin/go-humanize"

	"cairn/client"
	"cairn/internal/export"
	"cairn/model"
)

// submit has the service answer a question.
func (r sweepRun) submit(ctx context.Context) error {
	r.query.Set("name", r.Name)
	r.query.Set("priority", r.Priority)
	r.query["label"] = r.Label
	return r.use(func(api *client.Client) error {
		api.FirstPatience = submitPatience
		api.Patience = batchPatience
		s, err := api.SubmitSweep(ctx, r.Kind.Name, r.query, r.body)
		if err != nil {
			return err
		}
		if r.Detach {
			return r.detach(s)
		}
		if s, err = sweepKind.follow(ctx, api, s.ID, s); err != nil {
			return err
		}
		return r.printRows(ctx, api, s, r.file, r.png)
	})
}

func (r sweepRun) detach(s model.Sweep) error {
	warnOfSweep(r.file, s.Warnings)
	defer say("%s; follow it with: cairn watch %s", describeSweep(s), s.ID)
	if r.Format != "table" {
		return sweepView.print(r.Format, each([]model.Sweep{s}))
	}
	_, err := fmt.Println(s.ID)
	return err
}

// printRows prints the rows that a sweep has so far. It fails if any row is not solved.
func (f RowFlags) printRows(
	ctx context.Context, api *client.Client, s model.Sweep, file string, png pictureFile,
) error {
	rows := each(s.Best)
	if f.All {
		rows = api.Rows(ctx, s.ID, nil)
	}
	if err := rowView(s.Options).print(f.Format, rows); err != nil {
		return err
	}
	warnOfSweep(file, s.Warnings)
	say("%s", describeSweep(s))
	if png != "" {
		picture, err := api.Heat(ctx, s.ID)
		if err == nil {
			err = png.write(picture)
		}
		if err != nil {
			return err
		}
	}
	if s.Counts.Solved < s.Counts.Total {
		say("this is a partial answer: it leaves out the rows that are not solved")
		return errReported
	}
	return nil
}

type sweepShowCommand struct {
	Sweep string      `arg:"" help:"The sweep's id."`
	PNG   pictureFile `name:"png" placeholder:"OUT" help:"Draw a map sweep into this file."`
	Map   bool        `help:"Print a map sweep's map instead, with its fixed castles, as a board in JSON."`
	RowFlags
}

func (c *sweepShowCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		if c.Map {
			board, err := api.SweepMap(ctx, c.Sweep)
			if err == nil {
				_, err = os.Stdout.Write(board)
			}
			return err
		}
		s, err := api.Sweep(ctx, c.Sweep, 0)
		if err != nil {
			return err
		}
		return c.printRows(ctx, api, s, model.Text(s.Name), c.PNG)
	})
}

// each yields the rows of a slice, in the form in which the client yields those of a list.
func each[T any](rows []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}
}

func warnOfSweep(file string, warnings []model.Warning) {
	for _, w := range warnings {
		if w.Line > 0 {
			warn(file, w.Line, w.Message)
		} else {
			say("warning: %s", w.Message)
		}
	}
}

func describeRows(s model.Sweep) string {
	c := model.Counts{
		Total:     s.Counts.Total,
		Pending:   s.Counts.Pending,
		Solved:    s.Counts.Solved,
		Failed:    s.Counts.Failed,
		Cancelled: s.Counts.Cancelled,
	}
	if s.Cached {
		c.Cached = c.Solved
	}
	return describeCounts(c)
}

var sweepView = view[model.Sweep]{
	headings: []string{
		"ID", "CREATED", "KIND", "STATE", "PRIORITY", "ROWS", "NAME", "LABELS", "OPTIONS", "SUBMITTED BY",
	},
	cells: func(s model.Sweep) []string {
		return []string{
			s.ID, shownTime(s.CreatedAt), s.Kind, string(s.State), string(s.Priority),
			describeRows(s), model.Text(s.Name), strings.Join(s.Labels, ","),
			describeOptions(s.Options), model.Text(s.SubmittedBy),
		}
	},
	csv: export.Sweeps,
}

func rowView(options model.SweepOptions) view[model.Row] {
	v := view[model.Row]{
		headings: []string{"ROW", "UNFAIRNESS", "CASTLES", "TERRITORIES"},
		cells:    layoutCells,
		csv:      func() export.Table[model.Row] { return export.Rows(options) },
	}
	if options.MapOptions == nil {
		v.headings = []string{"ROW", "LARGEST", "PERIOD", "START", "MOVES"}
		v.cells = ruleCells
	}
	return v
}

func layoutCells(r model.Row) []string {
	castles := make([]string, len(r.Castles))
	for i, c := range r.Castles {
		castles[i] = fmt.Sprintf("%d:%d,%d", c.Player, c.X, c.Y)
	}
	return []string{
		fmt.Sprint(r.Index),
		fmt.Sprintf("%.2f%%", 100*r.Unfairness),
		strings.Join(castles, " "),
		strings.Trim(fmt.Sprint(r.Territories), "[]"),
	}
}

func ruleCells(r model.Row) []string {
	period, start := "given up", ""
	if r.Period != nil {
		period, start = humanize.Comma(*r.Period), humanize.Comma(*r.Start)
	}
	return []string{
		fmt.Sprint(r.Index),
		fmt.Sprint(r.Moves[len(r.Moves)-1]),
		period,
		start,
		joinWithCommas(r.Moves),
	}
}
