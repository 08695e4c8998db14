package game

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"cairn/internal/solver"
	"cairn/model"
)

// Runner solves games of any type, one call after another, within a memory
// limit. A solver's panic comes back as an error.
type Runner struct {
	Limit int64

	current *Type // the type that solver belongs to
	solver  Solver
}

// Solver returns the solver of a type. It drops the solver of any other type, whose buffers count towards the limit.
func (r *Runner) Solver(t *Type) Solver {
	if r.current != t {
		r.solver = t.NewSolver(r.Limit)
		r.current = t
	}
	return r.solver
}

// Read is [Solver.Read].
func (r *Runner) Read(t *Type, text io.Reader) (g Game, err error) {
	defer r.recoverPanic(func(cause error) { err = cause })
	return r.Solver(t).Read(text)
}

// Solve is [Solver.Solve].
func (r *Runner) Solve(ctx context.Context, games ...Game) (outcomes []Outcome) {
	defer r.recoverPanic(func(cause error) { outcomes = slices.Repeat([]Outcome{{Err: cause}}, len(games)) })
	outcomes = r.Solver(games[0].Type()).Solve(ctx, games)
	if games[0].Cost().Memory > 1<<20 {
		r.dropSolver() // The next game may need this memory for buffers of other sizes.
	}
	return outcomes
}

func (r *Runner) dropSolver() {
	r.current = nil
	r.solver = nil
}

// recoverPanic reports a panic as an error, and drops the solver, since a panic leaves its state unsound.
func (r *Runner) recoverPanic(report func(error)) {
	if cause := recover(); cause != nil {
		r.dropSolver()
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
