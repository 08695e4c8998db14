package cli

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"runtime/debug"
	"time"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/picture"
	"cairn/internal/program"
	"cairn/internal/queue"
	"cairn/internal/testset"
	"cairn/model"
)

type solveCommand struct {
	Paths []string `arg:"" optional:"" default:"-" sep:"none" help:"Files, folders, .zip, .tar, .gz or .zst; - or nothing for standard input."`
	InputFlags
	Format     string        `default:"text" enum:"text,ndjson,table,csv" help:"text, ndjson, table or csv."`
	Memory     program.Size  `placeholder:"SIZE" help:"Cap on this process (default: 90% of the cgroup limit, or half the RAM)."`
	JobTimeout time.Duration `default:"10m" help:"Longest time for one solve."`
	PictureFlags
}

// offline is a run of cairn solve.
type offline struct {
	*solveCommand
	report    *report
	runner    game.Runner
	reader    input.Reader
	canonical *input.Canonical // nil if the format shows no hash
	picture   *picture.Picture // nil without --png
	drawn     int              // the number of boards read; --png needs exactly one
	index     int64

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
	if c.Memory == 0 {
		c.Memory = program.DefaultMemory()
	}
	debug.SetMemoryLimit(queue.GoMemoryLimit(int64(c.Memory)))
	set, err := c.find(c.Paths)
	if err != nil {
		return err
	}
	defer set.Close()
	o := &offline{
		solveCommand: c,
		report:       newReport(c.InputFlags, c.Format, set),
		runner:       game.Runner{Limit: queue.SolverBytes(int64(c.Memory))},
	}
	if c.Format != "text" {
		o.canonical = &input.Canonical{}
	}
	if c.PNG != "" {
		o.runner.Limit /= 2 // the picture plays the game again
		o.picture = picture.New(o.runner.Limit)
	}
	for _, file := range set.Files {
		err := file.Verify()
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
		o.waiting = append(o.waiting, waitingItem{file, o.describe(e)})
		var cost game.Cost
		if g, grouped := e.Game.(game.Grouped); e.Err == nil && grouped {
			cost = g.Cost()
			o.groups.Add(g, len(o.waiting)-1)
		} else if e.Err == nil {
			o.solve(ctx, []game.Game{e.Game}, len(o.waiting)-1)
			o.drawn++
		}
		// A group may grow as large here as in one commit of an upload.
		o.load = o.load.Plus(cost, 0)
		if o.groups.Empty() || !o.load.Fits(2) {
			o.solveWaiting(ctx)
		}
	}
}

// sink returns where a board's rows go: straight to its solver, since its text may not fit in memory.
func (o *offline) sink() input.Sink {
	sink := o.runner.Solver(game.BoardType).(*game.BoardSolver).Sink()
	if o.canonical != nil {
		sink = input.Tee(sink, o.canonical)
	}
	if o.picture != nil && o.drawn == 0 {
		sink = input.Tee(sink, o.picture)
	}
	return sink
}

// describe returns the item of the entry that was just read.
func (o *offline) describe(e input.Entry) model.Item {
	item := model.Item{Index: o.index, Name: model.Optional(e.Name)}
	o.index++
	if e.Err != nil {
		item.State = model.Invalid
		item.Error = e.Err.Invalid()
		return item
	}
	item.State = model.Pending
	item.Game = e.Game.Type().Name
	item.Input = &model.Input{Value: e.Game.Describe()}
	if o.canonical != nil {
		hash := o.canonical.Finish(e.Game).Hash
		item.Hash = hex.EncodeToString(hash[:])
	}
	return item
}

// solveWaiting solves the waiting games group by group, and reports them in order.
func (o *offline) solveWaiting(ctx context.Context) {
	for _, group := range o.groups.QuickestFirst() {
		o.solve(ctx, group.Games, group.Owners...)
	}
	for _, w := range o.waiting {
		o.report.add(w.file, w.Item)
	}
	o.waiting = o.waiting[:0]
	o.groups = game.Groups[int]{}
	o.load = game.Load{}
}

// solve solves the games of some waiting items.
func (o *offline) solve(ctx context.Context, group []game.Game, indexes ...int) {
	ctx, cancel := context.WithTimeout(ctx, o.JobTimeout)
	defer cancel()
	for i, outcome := range o.runner.Solve(ctx, group...) {
		item := &o.waiting[indexes[i]]
		if outcome.Err == nil {
			item.State = model.Solved
			item.Result = &outcome.Result
			item.SolverVersion = group[i].Type().Version
		} else {
			item.State = model.Failed
			item.Error = o.failure(outcome.Err)
		}
	}
}

// failure turns a solver's error into the error of its item.
func (o *offline) failure(err error) *model.Error {
	if short := game.Shortfall(err); short != nil {
		memory := model.FormatBytes(int64(o.Memory))
		left := model.FormatBytes(o.runner.Limit)
		return model.Errorf(model.MemoryLimit, "%v, and --memory %s leaves it %s", short, memory, left)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return game.TimedOut(o.JobTimeout)
	}
	return model.Errorf(model.Internal, "%v", err)
}
