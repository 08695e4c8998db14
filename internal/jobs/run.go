package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"cairn/internal/games"
	"cairn/internal/input"
	"cairn/internal/model"
	"cairn/internal/store"
)

// quantum is how long a slice of several parts may run. Estimates can be far
// off, and then one slow game must not hold up the rest, nor one worker keep them all.
const quantum = time.Second

// run solves the jobs of one leased slice, and notes what became of each.
type run struct {
	store.Settlement
	worker *Worker
	lease  store.Lease
	log    *slog.Logger

	solver *games.Solver
	text   textReader
	reader input.Reader

	rests                  map[restKey]int // index in Rests
	solved, cached, failed int             // items
}

// part is what one call of a solver answers: a board, or the heaps of one rule.
type part struct {
	work  []store.Work
	games []input.Game // read beforehand, if they are grouped
}

type restKey struct {
	class int
	err   model.Error
}

func (w *Worker) newRun(lease store.Lease) *run {
	return &run{
		worker: w, lease: lease, log: w.log.With("batch", lease.Batch, "slice", lease.SliceID),
		solver: games.NewSolver(solverBytes(lease.Class)), text: textReader{store: w.store}, rests: map[restKey]int{},
	}
}

// separate gives each job a slice of its own, to find the one that kills workers.
func (r *run) separate(work []store.Work) {
	r.log.Warn("the slice has lost two workers; its jobs will run one by one", "jobs", len(work))
	for _, w := range work {
		r.Rests = append(r.Rests, store.Rest{JobIDs: []int64{w.JobID}, Class: r.lease.Class, Lapses: r.lease.Lapses})
	}
}

// solve settles the fate of every job. An error means that the slice must run again.
func (r *run) solve(ctx context.Context, work []store.Work) error {
	parts, limit := r.divide(ctx, work), r.worker.config.JobTimeout
	if len(parts) > 1 {
		limit = min(limit, quantum)
	}
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for i, p := range parts {
		outcomes, err := r.solvePart(timed, p)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return err
		}
		unfinished := r.note(p, outcomes, len(parts) == 1)
		if later := parts[i+1:]; timed.Err() != nil {
			r.handOn(later[:len(later)/2]...)
			r.handOn(later[len(later)/2:]...)
			r.handOn(unfinished) // last, so that it queues behind the others
			break
		}
	}
	return nil
}

// divide leaves out the jobs that were solved since their submission, and groups the others.
func (r *run) divide(ctx context.Context, work []store.Work) []part {
	parts, groups := make([]part, 0, len(work)), map[string]int{}
	for i, w := range work {
		if w.Version > 0 && w.Version >= games.Version(w.Game) {
			r.Known, r.cached = append(r.Known, w.JobID), r.cached+w.Items
			continue
		}
		if !games.Grouped(w.Game) {
			parts = append(parts, part{work: work[i : i+1]})
			continue
		}
		g, err := r.read(ctx, w)
		if err != nil {
			r.fail(w, err)
			continue
		}
		key := games.Group(g)
		if _, known := groups[key]; !known {
			groups[key], parts = len(parts), append(parts, part{})
		}
		p := &parts[groups[key]]
		p.work, p.games = append(p.work, w), append(p.games, g)
	}
	return parts
}

func (r *run) read(ctx context.Context, w store.Work) (input.Game, error) {
	r.text.open(ctx, w.Text)
	r.reader.Reset(&r.text, input.Stored())
	g, err := r.reader.Next(r.solver.Sink())
	if err == nil && g.Err != nil {
		err = fmt.Errorf("read a stored input: %w", g.Err)
	}
	return g, err
}

// outcome is a job's game, and what the solver made of it.
type outcome struct {
	games.Outcome
	game input.Game
}

// solvePart returns an outcome for each job, or the error of a database that is away.
func (r *run) solvePart(ctx context.Context, p part) (outcomes []outcome, err error) {
	start := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			r.solver = games.NewSolver(solverBytes(r.lease.Class))
			outcomes = slices.Repeat([]outcome{{Outcome: games.Outcome{Err: fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}}}, len(p.work))
		}
	}()
	if p.games == nil {
		g, err := r.read(ctx, p.work[0])
		if err != nil && ctx.Err() != nil {
			err = ctx.Err()
		} else if model.CodeOf(err) == model.Unavailable {
			return nil, err
		}
		if err != nil {
			return []outcome{{Outcome: games.Outcome{Err: err}}}, nil
		}
		p.games = []input.Game{g}
	}
	for i, o := range r.solver.Solve(ctx, p.games...) {
		outcomes = append(outcomes, outcome{o, p.games[i]})
	}
	r.worker.solveTime.WithLabelValues(p.games[0].Kind).Observe(time.Since(start).Seconds())
	return outcomes, nil
}

// note records a part's outcomes, and returns the jobs that ran out of time
// without having had all of it.
func (r *run) note(p part, outcomes []outcome, hadAllTheTime bool) (unfinished part) {
	for i, w := range p.work {
		switch o := outcomes[i]; {
		case o.Err == nil:
			r.solved += w.Items
			r.Results = append(r.Results, store.NewResult{JobID: w.JobID, Version: games.Version(w.Game), Traits: games.Traits(o.game), Result: o.Result})
		case errors.Is(o.Err, context.DeadlineExceeded) && !hadAllTheTime:
			unfinished.work = append(unfinished.work, w)
		default:
			r.fail(w, o.Err)
		}
	}
	return unfinished
}

// fail moves a job up to the class that it needs, or fails it if that cannot help.
func (r *run) fail(w store.Work, err error) {
	key := restKey{class: r.lease.Class}
	if short := games.Shortfall(err); short != nil {
		if class, fits := classFor(short.Need); fits {
			key.class = class
		} else {
			key.err = *model.Errorf(model.MemoryLimit, "%v, more than the largest size class, %s", short, FormatBytes(int64(class)*mebibyte))
		}
	} else if errors.Is(err, context.DeadlineExceeded) {
		key.err = *games.TimedOut(r.worker.config.JobTimeout)
	} else {
		r.log.Error("a solve failed", "job", w.JobID, "error", err)
		key.err = *model.Errorf(model.Internal, "the solver failed; the worker's log has the cause")
	}
	if _, known := r.rests[key]; !known {
		rest := store.Rest{Class: key.class}
		if key.err.Code != "" {
			rest.Error = new(key.err)
		}
		r.rests[key], r.Rests = len(r.Rests), append(r.Rests, rest)
	}
	rest := &r.Rests[r.rests[key]]
	if rest.JobIDs = append(rest.JobIDs, w.JobID); rest.Error != nil {
		r.failed += w.Items
	}
}

// handOn puts the parts' jobs, if there are any, into one new slice.
func (r *run) handOn(parts ...part) {
	rest := store.Rest{Class: r.lease.Class}
	for _, p := range parts {
		for _, w := range p.work {
			rest.JobIDs = append(rest.JobIDs, w.JobID)
		}
	}
	if len(rest.JobIDs) > 0 {
		r.Rests = append(r.Rests, rest)
	}
}

// record counts and logs a settlement that has committed.
func (r *run) record() {
	r.worker.metrics.count(model.Solved, r.solved+r.cached)
	r.worker.metrics.count(model.Failed, r.failed)
	r.worker.metrics.cacheHits.Add(float64(r.cached))
	level := slog.LevelDebug
	if r.failed > 0 || r.lease.Class > classes[0] {
		level = slog.LevelInfo
	}
	r.log.Log(context.Background(), level, "slice settled", "class_mib", r.lease.Class,
		"solved", r.solved+r.cached, "failed", r.failed, "handed_on", r.lease.Size-r.solved-r.cached-r.failed)
}
