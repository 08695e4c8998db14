package jobs

import (
	"cmp"
	"context"
	"errors"
	"time"

	"cairn/internal/game"
	"cairn/internal/model"
	"cairn/internal/queue"
	"cairn/internal/store"
)

// run solves the jobs of one leased slice, and notes what became of each.
type run struct {
	*Solver
	queue.Attempt
	runner game.Runner
	text   textReader

	settlement store.Settlement
	ending     queue.Ending
	fates      map[fate]int // index in the settlement's Remainders
}

// part is what one call of a solver answers: a group of games, or one game that has yet to be read.
type part struct {
	of    *game.Type
	work  []*store.Work
	games []game.Game
}

// fate is where unsolved jobs go. Those of equal fate share a slice.
type fate struct {
	need  store.Need
	fault model.Error // zero, if they stay pending
	half  int         // of the parts that had no turn
}

// solve settles the fate of every job. An error means that the slice must run again.
func (r *run) solve(ctx context.Context, work []store.Work) error {
	parts, err := r.divide(ctx, work)
	if err != nil {
		return err
	}
	r.settlement.Results = make([]store.NewResult, 0, len(work))
	// A part may take long only if no other waits behind it.
	hasAllTheTime := r.MayTakeLong() && len(parts) == 1
	limit := r.timeout
	if !hasAllTheTime {
		limit = min(limit, r.Allowance())
	}
	start := time.Now()
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for i, p := range parts {
		if i > 0 && time.Since(start) > min(queue.Quantum, limit/2) {
			r.handOn(parts[i:])
			break
		}
		outcomes := r.solvePart(timed, &p)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		for j, outcome := range outcomes {
			switch cutShort := outcome.Err != nil && timed.Err() != nil && errors.Is(outcome.Err, context.DeadlineExceeded); {
			case outcome.Err == nil:
				r.succeed(p.work[j], p.games[j], outcome.Result)
			case cutShort && hasAllTheTime:
				r.fail(p.work[j], game.TimedOut(r.timeout), nil)
			case cutShort:
				r.handOnAsLong(p.work[j], r.Class)
			default:
				if err := r.stumble(p.work[j], outcome.Err); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// divide leaves out the jobs that were solved since their submission, and groups the others.
func (r *run) divide(ctx context.Context, work []store.Work) (parts []part, err error) {
	var groups game.Groups[*store.Work]
	parts = make([]part, 0, len(work))
	for i := range work {
		w := &work[i]
		switch t := r.games.Named(w.Game); {
		case t == nil:
			// Its slice should have said so, and now will.
			r.move(w, fate{need: store.Need{Skill: skill(w.Game, 1), Class: r.Class, Length: r.Length}})
		case w.Result.Version >= t.Version:
			r.settlement.Known = append(r.settlement.Known, w)
			r.ending.Solved, r.ending.Cached = r.ending.Solved+w.Items, r.ending.Cached+w.Items
		case !t.Grouped:
			parts = append(parts, part{of: t, work: []*store.Work{w}})
		default:
			if g, err := r.read(ctx, t, w); err == nil {
				groups.Add(g.(game.Grouped), w)
			} else if err := cmp.Or(ctx.Err(), r.stumble(w, err)); err != nil {
				return nil, err
			}
		}
	}
	for _, group := range groups.QuickestFirst() {
		parts = append(parts, part{group.Games[0].Type(), group.Owners, group.Games})
	}
	return parts, nil
}

func (r *run) read(ctx context.Context, t *game.Type, w *store.Work) (game.Game, error) {
	r.text.open(ctx, w.Text)
	return r.runner.Read(t, &r.text)
}

// solvePart returns an outcome for each job.
func (r *run) solvePart(ctx context.Context, p *part) []game.Outcome {
	defer func(start time.Time) { r.solveTime.WithLabelValues(p.of.Name).Observe(time.Since(start).Seconds()) }(
		time.Now(),
	)
	if p.games == nil {
		g, err := r.read(ctx, p.of, p.work[0])
		if err != nil {
			return []game.Outcome{{Err: cmp.Or(ctx.Err(), err)}}
		}
		p.games = []game.Game{g}
	}
	return r.runner.Solve(ctx, p.games...)
}

func (r *run) succeed(w *store.Work, g game.Game, result model.Result) {
	r.ending.Solved += w.Items
	r.settlement.Results = append(r.settlement.Results, store.NewResult{
		Member:   w.Member,
		Game:     w.Game,
		Version:  g.Type().Version,
		Traits:   g.Traits(),
		Result:   result,
		Replaces: w.Result,
	})
}

// stumble moves a job up to the class that it needs, or fails it if that cannot help. It returns an outage.
func (r *run) stumble(w *store.Work, err error) error {
	short := game.Shortfall(err)
	switch {
	case model.CodeOf(err) == model.Unavailable:
		return err
	case short == nil:
		r.fail(w, queue.ErrInternal, err)
		return nil
	}
	if class, fits := queue.ClassFor(short.Need); fits {
		r.handOnAsLong(w, max(class, r.Class))
	} else {
		r.fail(
			w,
			model.Errorf(
				model.MemoryLimit,
				"%v, more than the largest size class, %s",
				short,
				model.FormatBytes(int64(class)<<20),
			),
			nil,
		)
	}
	return nil
}

// fail gives a job its verdict. The log gets the cause, if that says more.
func (r *run) fail(w *store.Work, verdict *model.Error, cause error) {
	r.move(w, fate{need: r.Need, fault: *verdict})
	r.ending.Failures = append(
		r.ending.Failures,
		queue.Failure{
			Failure: store.Failure{Items: w.Items, Hash: w.Hash.String()},
			Cause:   cmp.Or[error](cause, verdict),
		},
	)
}

// handOnAsLong hands a job on as long work of a class.
func (r *run) handOnAsLong(w *store.Work, class int) {
	r.move(w, fate{need: store.Need{Skill: r.Skill, Class: class, Length: store.Long}})
}

// handOn makes two slices of the parts that had no turn, so that two workers can share them.
func (r *run) handOn(parts []part) {
	for i, p := range parts {
		for _, w := range p.work {
			r.move(w, fate{need: r.Need, half: 1 + 2*i/len(parts)})
		}
	}
}

func (r *run) move(w *store.Work, f fate) {
	i, known := r.fates[f]
	if !known {
		remainder := store.Remainder{Need: f.need, State: model.Pending}
		if f.fault.Code != "" {
			remainder.State, remainder.Error = model.Failed, &f.fault
		}
		i = len(r.settlement.Remainders)
		r.fates[f], r.settlement.Remainders = i, append(r.settlement.Remainders, remainder)
	}
	r.settlement.Remainders[i].Members = append(r.settlement.Remainders[i].Members, w.Member)
}
