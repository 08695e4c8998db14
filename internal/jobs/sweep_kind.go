package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/prometheus/client_golang/prometheus"

	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/internal/sweep"
	"cairn/model"
)

// anySweep starts the skill that a slice of rows needs.
const anySweep = "sweeps"

// sweepSkill names the ability to take up a kind of sweep that was asked at a version. A later version has it too.
func sweepSkill(kind string, version int) string {
	return fmt.Sprintf("%s/%s/%d", anySweep, kind, version)
}

// SweepKind is the [queue.Kind] whose slices are ranges of a sweep's rows.
type SweepKind struct {
	store   *store.Store
	kinds   sweep.Table
	timeout time.Duration // for one turn
	rows    prometheus.Counter

	// Preparing a question takes time, so its solver is kept between turns. No slot reserves memory for it then,
	// so the pointer is weak, and the collector may take it.
	mu       sync.Mutex
	prepared map[string]weak.Pointer[prepared] // by hash
}

type prepared struct {
	sync.Mutex
	sweep.Solver
}

// NewSweepKind returns the kind, for a worker on a queue.
func NewSweepKind(q *queue.Queue, kinds sweep.Table, timeout time.Duration) *SweepKind {
	return &SweepKind{
		store:    q.Store,
		kinds:    kinds,
		timeout:  timeout,
		prepared: map[string]weak.Pointer[prepared]{},
		rows: q.Metrics.NewCounter(prometheus.CounterOpts{
			Name: "cairn_sweep_rows_total",
			Help: "Rows of sweeps that this worker solved and stored.",
		}),
	}
}

// Skills implements [queue.Kind].
func (s *SweepKind) Skills() (skills []string) {
	for _, k := range s.kinds {
		for version := 1; version <= k.Version; version++ {
			skills = append(skills, sweepSkill(k.Name, version))
		}
	}
	return skills
}

// Work implements [queue.Kind].
func (s *SweepKind) Work(ctx context.Context, a queue.Attempt) (queue.Ending, error) {
	q, err := s.store.QuestionOf(ctx, a.Lease)
	if err != nil {
		return queue.Ending{}, err
	}
	kind := s.kinds.Named(q.Kind)
	switch {
	case q.Version < kind.Version:
		return s.restart(a, q, kind), nil
	case q.Unsolved == 0:
		return s.finish(ctx, q, kind.Open(q.Options))
	}
	if answered, err := s.store.IsAnswered(ctx, q); answered || err != nil {
		share := func(ctx context.Context, l store.Lease) error { return s.store.ShareAnswer(ctx, l, q) }
		return queue.Ending{Commit: share}, err
	}
	return s.takeTurn(ctx, a, q, kind.Open(q.Options))
}

// restart has a sweep that an older solver began start again, since all its rows must come from one version.
func (s *SweepKind) restart(a queue.Attempt, q store.Question, kind *sweep.Kind) queue.Ending {
	need := store.Need{Skill: sweepSkill(kind.Name, kind.Version), Class: a.Class, Length: store.Long}
	return queue.Ending{HandedOn: []store.Need{need}, Commit: func(ctx context.Context, l store.Lease) error {
		return s.store.RestartSweep(ctx, l, q, kind.Version, need)
	}}
}

// finish chooses the best rows of a sweep over all of them, once they are all stored.
func (s *SweepKind) finish(ctx context.Context, q store.Question, sheet sweep.Sheet) (ending queue.Ending, err error) {
	if chooser, choosesAnew := sheet.(sweep.Rechooser); choosesAnew {
		q.Summary.Best, err = chooser.Rechoose(s.store.Chunks(ctx, q, 0))
	}
	if model.CodeOf(err) == model.NotFound {
		return ending, store.ErrLeaseLost
	}
	ending.Commit = func(ctx context.Context, l store.Lease) error { return s.store.FinishSweep(ctx, l, q) }
	return ending, err
}

// takeTurn takes one turn at the start of a slice. Whatever is left after a turn is long work.
func (s *SweepKind) takeTurn(
	ctx context.Context, a queue.Attempt, q store.Question, sheet sweep.Sheet,
) (queue.Ending, error) {
	turn := store.Turn{QuestionID: q.QuestionID, Sheet: sheet, RestNeed: a.Need}
	turn.RestNeed.Length = store.Long
	solver, err := s.solverOf(ctx, q, turn.Sheet)
	if err != nil {
		return queue.Ending{}, err
	}
	limit := s.timeout
	if !a.MayTakeLong() {
		limit = min(limit, a.Allowance())
	}
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	span := sweep.Span{From: a.First, To: a.Last + 1}
	turn.Part, turn.Rest, err = sweep.TakeTurn(timed, solver, span)
	ending := queue.Ending{Rows: int(turn.Next - span.From)}
	switch {
	case ctx.Err() != nil:
		return ending, ctx.Err()
	case err != nil && !errors.Is(err, context.DeadlineExceeded):
		return ending, err
	case ending.Rows == 0 && !a.MayTakeLong():
		return s.handOnAsLong(turn.RestNeed), nil
	case ending.Rows == 0:
		turn.Next = min(span.From+solver.Grain(), span.To)
		turn.Failure = game.TimedOut(s.timeout)
		turn.Rest = sweep.Span{From: turn.Next, To: span.To}.Cut(2, solver.Grain())
		failure := store.Failure{Items: int(turn.Next - span.From)}
		ending.Failures = []queue.Failure{{Failure: failure, Cause: turn.Failure}}
	}
	ending.HandedOn = slices.Repeat([]store.Need{turn.RestNeed}, len(turn.Rest))
	if _, choosesAnew := sheet.(sweep.Rechooser); choosesAnew && len(turn.Rest) == 0 {
		ending.HandedOn = []store.Need{a.Need} // if these rows were the last, the slice stays for that choice
	}
	ending.Commit = func(ctx context.Context, l store.Lease) error {
		err := s.store.SettleRows(ctx, l, turn)
		if err == nil {
			s.rows.Add(float64(ending.Rows))
		}
		return err
	}
	return ending, nil
}

// handOnAsLong hands back a slice whose first row took longer than its estimate allowed.
func (s *SweepKind) handOnAsLong(need store.Need) queue.Ending {
	return queue.Ending{HandedOn: []store.Need{need}, Commit: func(ctx context.Context, l store.Lease) error {
		l.Need = need
		return s.store.Release(ctx, l, 0)
	}}
}

func (s *SweepKind) solverOf(ctx context.Context, q store.Question, sheet sweep.Sheet) (*prepared, error) {
	s.mu.Lock()
	for hash, p := range s.prepared {
		if p.Value() == nil {
			delete(s.prepared, hash)
		}
	}
	p := s.prepared[string(q.Hash)].Value()
	if p == nil {
		p = &prepared{}
		s.prepared[string(q.Hash)] = weak.Make(p)
	}
	s.mu.Unlock()

	p.Lock()
	defer p.Unlock()
	if p.Solver != nil {
		return p, nil
	}
	subject, err := s.store.Subject(ctx, q)
	if model.CodeOf(err) == model.NotFound {
		return nil, store.ErrLeaseLost
	} else if err != nil {
		return nil, err
	}
	solver, err := sheet.Prepare(subject)
	if err == nil {
		p.Solver = solver
	}
	return p, err
}

// Split implements [queue.Kind]. No row is more to blame for a fault than another, so a slice stays whole.
func (*SweepKind) Split(context.Context, store.Lease, int, time.Duration) (queue.Ending, error) {
	return queue.Ending{}, nil
}
