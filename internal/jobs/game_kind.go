package jobs

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"cairn/internal/custom"
	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
)

// GameKind is the [queue.Kind] whose slices hold stored games.
type GameKind struct {
	store     *store.Store
	games     game.Table
	own       map[string]*ownSolver // by skill
	timeout   time.Duration         // for one solve
	solveTime *prometheus.HistogramVec
}

// NewGameKind returns the kind, for a worker on a queue.
func NewGameKind(q *queue.Queue, games game.Table, timeout time.Duration, programs ...*custom.Program) *GameKind {
	own := map[string]*ownSolver{}
	for _, p := range programs {
		own[store.SolverSkill(p.Name)] = &ownSolver{Program: p}
	}
	return &GameKind{q.Store, games, own, timeout, q.Metrics.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "cairn_solve_seconds",
		Help:    "Time to read and solve a game, or the games that share one pass.",
		Buckets: prometheus.ExponentialBuckets(1e-5, 10, 9),
	}, []string{"game"})}
}

// Skills implements [queue.Kind].
func (s *GameKind) Skills() []string {
	skills := slices.Sorted(maps.Keys(s.own))
	for _, t := range s.games {
		if t == game.CustomType {
			continue // Each program is a skill of its own.
		}
		for version := 1; version <= t.Version; version++ {
			skills = append(skills, skill(t.Name, version))
		}
	}
	return skills
}

// Work implements [queue.Kind].
func (s *GameKind) Work(ctx context.Context, a queue.Attempt) (queue.Ending, error) {
	work, err := s.store.Load(ctx, a.Lease)
	if err != nil {
		return queue.Ending{}, err
	}
	r := &solving{
		GameKind: s,
		Attempt:  a,
		program:  s.own[a.Skill],
		runner:   game.Runner{Limit: a.SolverBytes},
		text:     textReader{store: s.store},
		fates:    map[fate]int{},
	}
	if err := r.solve(ctx, work); err != nil {
		return queue.Ending{}, err
	}
	// Those who wait for a job of a larger slice learn of its end from their poll, which keeps the messages small.
	if len(work) <= 256 {
		r.ending.Changed = map[queue.Topic][]int64{}
		for _, w := range work {
			r.ending.Changed[jobsTopic] = append(r.ending.Changed[jobsTopic], w.JobID)
		}
	}
	return s.settle(r.ending, r.settlement), nil
}

// Split implements [queue.Kind].
func (s *GameKind) Split(ctx context.Context, l store.Lease, most int, delay time.Duration) (queue.Ending, error) {
	members, err := s.store.Members(ctx, l)
	if err != nil || len(members) == 1 {
		return queue.Ending{}, err
	}
	var settlement store.Settlement
	for part := range slices.Chunk(members, (len(members)-1)/most+1) {
		settlement.Remainders = append(settlement.Remainders, store.Remainder{
			Members: part, Need: l.Need, State: model.Pending, Lapses: l.Lapses, Errors: l.Errors, Delay: delay,
		})
	}
	return s.settle(queue.Ending{}, settlement), nil
}

// settle completes an ending with the commit of a settlement.
func (s *GameKind) settle(e queue.Ending, settlement store.Settlement) queue.Ending {
	for _, r := range settlement.Remainders {
		if r.State == model.Pending {
			e.HandedOn = append(e.HandedOn, r.Need)
		}
	}
	e.Commit = func(ctx context.Context, l store.Lease) error { return s.store.Settle(ctx, l, settlement) }
	return e
}
