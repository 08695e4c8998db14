package cli

import (
	"context"
	"errors"
	"io"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/program"
	"cairn/internal/testset"
	"cairn/model"
)

type solveCommand struct {
	Paths []string `arg:"" optional:"" default:"-" sep:"none" help:"Files, folders, .zip, .tar, .gz or .zst; - or nothing for standard input."`
	InputFlags
	Format string `default:"text" enum:"text,ndjson,table,csv" help:"text, ndjson, table or csv."`
	LimitFlags
	PictureFlags
}

// offline is a run of cairn solve.
type offline struct {
	*solveCommand
	*localSolver
	report *report
	reader input.Reader
	drawn  int // the number of boards read; --png needs exactly one
	index  int64

	// Games that are solved in groups wait here until a group is large enough.
	// Later items wait behind them, so that the output keeps its order.
	waiting []waitingItem
	groups  game.Groups[int] // each game is noted with its index in waiting
	load    game.Load
}

type waitingItem struct {
	file *testset.File
	model.Item
}

func (c *solveCommand) Run(ctx context.Context) error {
	if c.Round != nil && c.PNG == "" {
		return program.Exitf(program.Usage, "--round needs --png: it picks the round to draw, and changes no answer")
	}
	defer exitOnInterrupt(ctx)()
	set, err := c.find(c.Paths, false)
	if err != nil {
		return err
	}
	defer set.Close()
	o := &offline{
		solveCommand: c,
		localSolver:  newLocalSolver(c.LimitFlags),
		report:       newReport(c.InputFlags, c.Format, set),
	}
	if c.Format != "text" {
		o.keepHashes()
	}
	if c.PNG != "" {
		o.keepPictures()
	}
	for _, file := range set.Files {
		prepare := (*testset.File).Verify
		if o.report.judge.joinsAnswers() {
			prepare = set.MakeRepeatable
		}
		err := prepare(file)
		if err == nil {
			err = file.Read(func(content io.Reader, _ bool) error { return o.solveFile(ctx, file, content) })
		}
		if err != nil {
			o.solveWaiting(ctx)
			o.report.unreadable(file, err)
		}
	}
	o.solveWaiting(ctx)
	if err := o.report.finish(); err != nil || o.picture == nil {
		return err
	}
	if o.drawn != 1 {
		return program.Exitf(program.Usage, "--png draws one board, and the input holds %d", o.drawn)
	}
	if _, err := o.picture.Play(ctx, c.lastRound()); err != nil {
		return err
	}
	return c.PNG.draw(o.picture)
}

func (o *offline) solveFile(ctx context.Context, file *testset.File, content io.Reader) error {
	options := o.options()
	options.Name = file.Name
	options.Warn = func(w input.Warning) { warn(file.Label(), w.Line, w.Message) }
	o.reader.Reset(content, options)
	for {
		e, err := o.reader.Next(o.sink())
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		item := model.Item{Index: o.index, Name: model.Optional(e.Name), Job: o.describe(e)}
		o.index++
		o.waiting = append(o.waiting, waitingItem{file, item})
		var cost game.Cost
		if g, grouped := e.Game.(game.Grouped); e.Err == nil && grouped {
			cost = g.Cost()
			o.groups.Add(g, len(o.waiting)-1)
		} else if e.Err == nil {
			o.solveItems(ctx, []game.Game{e.Game}, len(o.waiting)-1)
			o.drawn++
		}
		// A group may grow as large here as in one commit of an upload.
		o.load = o.load.Plus(cost, 0)
		if o.groups.Empty() || !o.load.Fits(2) {
			o.solveWaiting(ctx)
		}
	}
}

// solveWaiting solves the waiting games group by group, and reports them in order.
func (o *offline) solveWaiting(ctx context.Context) {
	for _, group := range o.groups.QuickestFirst() {
		o.solveItems(ctx, group.Games, group.Owners...)
	}
	for _, w := range o.waiting {
		o.report.add(w.file, w.Item)
	}
	o.waiting = o.waiting[:0]
	o.groups = game.Groups[int]{}
	o.load = game.Load{}
}

// solveItems solves the games of some waiting items.
func (o *offline) solveItems(ctx context.Context, group []game.Game, indexes ...int) {
	for i, outcome := range o.solve(ctx, group...) {
		o.settle(&o.waiting[indexes[i]].Job, outcome)
	}
}
