package game

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"cairn/internal/model"
	"cairn/internal/solver"
)

// Runner solves games of any type, one call after another, within a memory
// limit. A solver's panic comes back as an error.
type Runner struct {
	Limit int64

	of     *Type
	solver Solver
}

// Solver returns the solver of a type. It lets go of any other, whose buffers are part of the limit.
func (r *Runner) Solver(t *Type) Solver {
	if r.of != t {
		r.of, r.solver = t, t.NewSolver(r.Limit)
	}
	return r.solver
}

// Read is [Solver.Read].
func (r *Runner) Read(t *Type, text io.Reader) (g Game, err error) {
	defer r.survive(func(cause error) { err = cause })
	return r.Solver(t).Read(text)
}

// Solve is [Solver.Solve].
func (r *Runner) Solve(ctx context.Context, games ...Game) (outcomes []Outcome) {
	defer r.survive(func(cause error) { outcomes = slices.Repeat([]Outcome{{Err: cause}}, len(games)) })
	outcomes = r.Solver(games[0].Type()).Solve(ctx, games)
	if games[0].Cost().Memory > 1<<20 {
		r.of, r.solver = nil, nil // the next game may need the room in another shape
	}
	return outcomes
}

func (r *Runner) survive(report func(error)) {
	if cause := recover(); cause != nil {
		r.of, r.solver = nil, nil
		report(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
	}
}

// Shortfall returns the memory error in err's chain, if a solve ran out of memory.
func Shortfall(err error) *solver.MemoryError {
	short, _ := errors.AsType[*solver.MemoryError](err)
	return short
}

// TimedOut returns the error of an item whose solve ran out of time.
func TimedOut(limit time.Duration) *model.Error {
	return model.Errorf(model.TimeLimit, "not solved within the time limit of %s (--job-timeout)", limit)
}
