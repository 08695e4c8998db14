package cli

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/internal/client"
	"cairn/internal/export"
	"cairn/internal/model"
)

// submit has the service answer a question.
func (a asking) submit(ctx context.Context) error {
	a.query["name"], a.query["label"], a.query["priority"] = []string{a.Name}, a.Label, []string{a.Priority}
	return a.use(func(api *client.Client) error {
		api.FirstPatience, api.Patience = 10*time.Second, batchPatience
		s, err := api.SubmitSweep(ctx, a.Kind.Name, a.query, a.body)
		if err != nil {
			return err
		}
		if a.Detach {
			return a.detach(s)
		}
		if s, err = followSweep(ctx, api, s); err != nil {
			return err
		}
		return a.printRows(ctx, api, s, a.file, a.png)
	})
}

func (a asking) detach(s model.Sweep) error {
	warnOfSweep(a.file, s.Warnings)
	defer say("%s; follow it with: cairn watch %s", describeSweep(s), s.ID)
	if a.Format != "table" {
		return sweepView.print(a.Format, each([]model.Sweep{s}))
	}
	_, err := fmt.Println(s.ID)
	return err
}

// printRows prints the rows that a sweep has so far. It fails if they are not all.
func (f RowFlags) printRows(
	ctx context.Context,
	api *client.Client,
	s model.Sweep,
	file string,
	png pictureFile,
) error {
	rows := each(s.Best)
	if f.All {
		rows = api.Rows(ctx, s.ID)
	}
	if err := rowView(s.Options).print(f.Format, rows); err != nil {
		return err
	}
	warnOfSweep(file, s.Warnings)
	if say("%s", describeSweep(s)); png != "" {
		picture, err := api.Heat(ctx, s.ID)
		if err == nil {
			err = png.write(picture)
		}
		if err != nil {
			return err
		}
	}
	if s.Counts.Solved < s.Counts.Total {
		return errReported
	}
	return nil
}

type sweepShowCommand struct {
	Sweep string      `arg:"" help:"The sweep's id."`
	PNG   pictureFile `name:"png" placeholder:"OUT" help:"Draw a map sweep into this file."`
	RowFlags
}

func (c *sweepShowCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		s, err := api.Sweep(ctx, c.Sweep, 0)
		if err != nil {
			return err
		}
		return c.printRows(ctx, api, s, model.Text(s.Name), c.PNG)
	})
}

type sweepsCommand struct {
	Name  string `help:"Only sweeps of this name, in any letter case. A final * makes it a prefix."`
	State string `default:"" enum:",running,done,cancelled" help:"Only running, done or cancelled sweeps."`
	SenderFlag
	BatchFilterFlags
	ListFlags
}

func (c *sweepsCommand) Run(ctx context.Context) error {
	filter := c.query(map[string]string{"name": c.Name, "state": c.State, "submitted_by": c.SubmittedBy})
	return c.use(
		func(api *client.Client) error { return sweepView.print(c.Format, api.Sweeps(ctx, filter, c.limit())) },
	)
}

func each[T any](rows []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for i := 0; i < len(rows) && yield(rows[i], nil); i++ {
			continue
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

func describeSweep(s model.Sweep) string {
	text := fmt.Sprintf("sweep %s %s: %s%s", s.ID, s.State, describeRows(s), describeTime(s.SolveSeconds))
	if s.Error != nil {
		text += fmt.Sprintf("; %s: %s", s.Error.Code, s.Error.Message)
	}
	return text
}

var sweepView = view[model.Sweep]{
	headings: []string{"ID", "CREATED", "KIND", "STATE", "PRIORITY", "ROWS", "NAME", "LABELS", "SUBMITTED BY"},
	cells: func(s model.Sweep) []string {
		return []string{
			s.ID, shownTime(s.CreatedAt), s.Kind, string(s.State), string(s.Priority),
			describeRows(s), model.Text(s.Name), strings.Join(s.Labels, ","), model.Text(s.SubmittedBy),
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
		v.headings, v.cells = []string{"ROW", "LARGEST", "PERIOD", "START", "MOVES"}, ruleCells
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
		strings.ReplaceAll(joinPlayers(r.Moves), " ", ","),
	}
}
