package cli

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"runtime/debug"
	"time"

	"cairn/internal/games"
	"cairn/internal/input"
	"cairn/internal/jobs"
	"cairn/internal/model"
	"cairn/internal/picture"
	"cairn/internal/program"
	"cairn/internal/testset"
)

type solveCommand struct {
	Paths []string `arg:"" optional:"" default:"-" sep:"none" help:"Files, folders, .zip, .gz or .zst; - or nothing for standard input."`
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
	limit     int64
	solver    *games.Solver
	reader    input.Reader
	canonical *input.Canonical // nil if the format shows no hash
	picture   *picture.Picture // nil without --png
	drawn     int              // boards that --png was given
	index     int64

	// Games that are solved in groups wait here for company, and all later ones with them.
	waiting     []waitingGame
	waitingCost time.Duration
}

type waitingGame struct {
	file *testset.File
	game input.Game
	item model.Item
}

func (c *solveCommand) Run(ctx context.Context) error {
	defer exitOnInterrupt(ctx)()
	if c.Memory == 0 {
		c.Memory = program.DefaultMemory()
	}
	debug.SetMemoryLimit(jobs.HeapLimit(int64(c.Memory)))
	set, err := c.find(c.Paths)
	if err != nil {
		return err
	}
	defer set.Close()
	o := &offline{solveCommand: c, report: newReport(c.InputFlags, c.Format, set), limit: jobs.SolverBytes(int64(c.Memory))}
	if c.Format != "text" {
		o.canonical = &input.Canonical{}
	}
	if c.PNG != "" {
		o.limit /= 2 // the picture plays the game again
		o.picture = picture.New(o.limit)
	}
	o.solver = games.NewSolver(o.limit)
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
	return c.save(o.picture)
}

func (o *offline) solveFile(ctx context.Context, file *testset.File, content io.Reader) error {
	o.reader.Reset(content, input.Options{Name: file.Name, Defaults: o.rule(), Warn: func(w input.Warning) { warn(file.Label(), w.Line, w.Message) }})
	for {
		g, err := o.reader.Next(o.sink())
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		item := o.describe(g)
		if g.Err == nil && !games.Grouped(g.Kind) {
			o.solve(ctx, []input.Game{g}, &item)
			o.drawn++
		}
		o.waiting = append(o.waiting, waitingGame{file, g, item})
		if item.State == model.Pending {
			o.waitingCost += games.Cost(g).Time
		}
		if o.waitingCost == 0 || o.waitingCost > 100*time.Millisecond || len(o.waiting) == 2000 {
			o.solveWaiting(ctx)
		}
	}
}

func (o *offline) sink() input.Sink {
	sink := o.solver.Sink()
	if o.canonical != nil {
		sink = input.Tee(sink, o.canonical)
	}
	if o.picture != nil && o.drawn == 0 {
		sink = input.Tee(sink, o.picture)
	}
	return sink
}

// describe returns the item of the game that was just read.
func (o *offline) describe(g input.Game) model.Item {
	item := model.Item{Index: o.index, Name: model.Optional(g.Name)}
	if o.index++; g.Err != nil {
		item.State, item.Error = model.Invalid, games.Invalid(g.Err)
		return item
	}
	item.State, item.Game, item.Input = model.Pending, g.Kind, new(games.Describe(g))
	if o.canonical != nil {
		hash := o.canonical.Finish(g).Hash
		item.Hash = hex.EncodeToString(hash[:])
	}
	return item
}

// solveWaiting solves the waiting games group by group, and reports them in order.
func (o *offline) solveWaiting(ctx context.Context) {
	type group struct {
		games []input.Game
		items []*model.Item
	}
	groups := map[string]group{}
	for i := range o.waiting {
		if w := &o.waiting[i]; w.item.State == model.Pending {
			key := games.Group(w.game)
			groups[key] = group{append(groups[key].games, w.game), append(groups[key].items, &w.item)}
		}
	}
	for _, g := range groups {
		o.solve(ctx, g.games, g.items...)
	}
	for _, w := range o.waiting {
		o.report.add(w.file, w.item)
	}
	o.waiting, o.waitingCost = o.waiting[:0], 0
}

func (o *offline) solve(ctx context.Context, group []input.Game, items ...*model.Item) {
	ctx, cancel := context.WithTimeout(ctx, o.JobTimeout)
	defer cancel()
	for i, outcome := range o.solver.Solve(ctx, group...) {
		item := items[i]
		if outcome.Err == nil {
			item.State, item.Result, item.SolverVersion = model.Solved, &outcome.Result, games.Version(item.Game)
			continue
		}
		item.State, item.Error = model.Failed, games.TimedOut(o.JobTimeout)
		if short := games.Shortfall(outcome.Err); short != nil {
			item.Error = model.Errorf(model.MemoryLimit, "%v, and --memory %s leaves it %s", short, jobs.FormatBytes(int64(o.Memory)), jobs.FormatBytes(o.limit))
		}
	}
	if games.Cost(group[0]).Memory > 1<<20 {
		o.solver = games.NewSolver(o.limit) // let go of a large board before the next game needs the room
	}
}
