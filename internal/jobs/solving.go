package jobs

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
)

// solving solves the jobs of one leased slice, and notes what became of each.
type solving struct {
	*GameKind
	queue.Attempt
	runner  game.Runner
	program *ownSolver // nil unless the slice is of custom games
	text    textReader

	answerBytes int // of the results so far
	settlement  store.Settlement
	ending      queue.Ending
	fates       map[fate]int // index in the settlement's Remainders
}

// part is what one call of a solver answers: a group of games, or one game that has yet to be read.
type part struct {
	of    *game.Type
	work  []*store.LoadedJob
	games []game.Game
}

// solve settles the fate of every job. An error means that the slice must run again.
func (r *solving) solve(ctx context.Context, work []store.LoadedJob) error {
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
	for len(parts) > 0 {
		p := parts[0]
		parts = parts[1:]
		outcomes := r.solvePart(timed, &p)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		for j, outcome := range outcomes {
			ranOutOfTime := timed.Err() != nil && errors.Is(outcome.Err, context.DeadlineExceeded)
			switch {
			case outcome.Err == nil:
				r.succeed(p.work[j], p.games[j], outcome.Result)
			case ranOutOfTime && hasAllTheTime:
				r.fail(p.work[j], game.TimedOut(r.timeout), nil)
			case ranOutOfTime:
				r.handOnAsLong(p.work[j], r.Class)
				parts = r.skipTries(parts)
			default:
				if err := r.handleError(p.work[j], outcome.Err); err != nil {
					return err
				}
			}
		}
		if time.Since(start) > min(queue.Quantum, limit/2) || r.answerBytes > game.SliceBytes {
			break
		}
	}
	r.handOn(parts)
	return nil
}

// divide leaves out the jobs that were solved since their submission, and groups the others.
func (r *solving) divide(ctx context.Context, work []store.LoadedJob) (parts []part, err error) {
	var groups game.Groups[*store.LoadedJob]
	parts = make([]part, 0, len(work))
	for i := range work {
		w := &work[i]
		t := r.games.Named(w.Game)
		switch {
		case t == nil:
			// This worker lacks the game, so the job moves to a slice that asks for its skill.
			r.move(w, fate{need: store.Need{Skill: skill(w.Game, 1), Class: r.Class, Length: r.Length}})
		case w.Result.Version >= t.Version:
			r.settlement.AlreadySolved = append(r.settlement.AlreadySolved, w)
			r.ending.Solved += w.Items
			r.ending.Cached += w.Items
		case !t.Grouped:
			parts = append(parts, part{of: t, work: []*store.LoadedJob{w}})
		default:
			if g, err := r.read(ctx, t, w); err == nil {
				groups.Add(g.(game.Grouped), w)
			} else if err := cmp.Or(ctx.Err(), r.handleError(w, err)); err != nil {
				return nil, err
			}
		}
	}
	for _, group := range groups.QuickestFirst() {
		parts = append(parts, part{group.Games[0].Type(), group.Owners, group.Games})
	}
	return parts, nil
}

func (r *solving) read(ctx context.Context, t *game.Type, w *store.LoadedJob) (game.Game, error) {
	r.text.open(ctx, w.Text)
	return r.runner.Read(t, &r.text)
}

// solvePart returns an outcome for each job.
func (r *solving) solvePart(ctx context.Context, p *part) []game.Outcome {
	defer prometheus.NewTimer(r.solveTime.WithLabelValues(p.of.Name)).ObserveDuration()
	if r.program != nil {
		return []game.Outcome{r.runProgram(ctx, p)}
	}
	if p.games == nil {
		g, err := r.read(ctx, p.of, p.work[0])
		if err != nil {
			return []game.Outcome{{Err: cmp.Or(ctx.Err(), err)}}
		}
		p.games = []game.Game{g}
	}
	return r.runner.Solve(ctx, p.games...)
}
