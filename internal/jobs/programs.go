package jobs

import (
	"context"
	"sync"
	"time"

	"cairn/internal/custom"
	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
)

// ownSolver is a program of the operator's own, and what this worker has learnt of its speed.
//
// Each input first gets a short try, so that one which hangs holds up no other. If that is cut short, the input starts
// once more as long work. A batch that is slow throughout would lose a try on each input. So the more of its tries in
// a row were cut short, the more of the following inputs become long work untried. One quick run ends that streak.
type ownSolver struct {
	*custom.Program

	mu      sync.Mutex
	batchID int64 // of the streak, which says nothing about the inputs of another batch
	streak  int
}

// extendStreak notes that a try was cut short, and returns how many of its batch were cut short just before it.
func (s *ownSolver) extendStreak(batchID int64) (before int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.batchID == batchID {
		before = s.streak
	}
	s.batchID = batchID
	s.streak = before + 1
	return before
}

func (s *ownSolver) endStreak() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.streak = 0
}

// runProgram solves a custom game with the program that the slice asks for.
func (r *solving) runProgram(ctx context.Context, p *part) game.Outcome {
	p.games = []game.Game{game.Custom{CustomInput: model.CustomInput{Solver: r.program.Name}}}
	r.text.open(ctx, p.work[0].Text)
	start := time.Now()
	result, err := r.program.Solve(ctx, &r.text, r.SolverBytes)
	if err != nil && ctx.Err() != nil {
		return game.Outcome{Err: ctx.Err()}
	}
	if time.Since(start) < queue.Quantum {
		r.program.endStreak()
	}
	return game.Outcome{Result: result, Err: err}
}

// skipTries notes that a try was cut short. If it was a program's, some of the parts that follow are handed on as long
// work, each in a slice of its own. It returns the parts that are left.
func (r *solving) skipTries(following []part) []part {
	if r.program == nil {
		return following
	}
	skipped := min(r.program.extendStreak(r.BatchID), len(following))
	for i, p := range following[:skipped] {
		r.move(p.work[0], fate{need: store.Need{Skill: r.Skill, Class: r.Class, Length: store.Long}, place: i + 1})
	}
	return following[skipped:]
}
