// Package games joins each kind of game's input to its solver. The queue and
// the commands reach a solver only through here, so a new game is one entry in kinds.
package games

import (
	"context"
	"errors"
	"time"

	"cairn/internal/input"
	"cairn/internal/model"
	"cairn/internal/solver"
	"cairn/internal/solver/expansion"
)

type kind struct {
	version  int
	describe func(input.Game) model.Input
	traits   func(input.Game) model.Traits
	estimate func(input.Game) Estimate
	// group, if set, names the work that a game shares with others.
	group func(input.Game) string
	solve func(context.Context, *Solver, []input.Game) []Outcome
}

var kinds = map[string]kind{
	input.Expansion: expansionKind,
	input.Stones:    stonesKind,
}

// Versions returns the version of each kind's solver.
func Versions() map[string]int {
	versions := map[string]int{}
	for name, k := range kinds {
		versions[name] = k.version
	}
	return versions
}

// Version returns the version of one kind's solver.
func Version(name string) int { return kinds[name].version }

// Describe returns a game as the API shows it.
func Describe(g input.Game) model.Input { return kinds[g.Kind].describe(g) }

// Traits returns what the history's filters may ask of a game.
func Traits(g input.Game) model.Traits { return kinds[g.Kind].traits(g) }

// Estimate is what a game is expected to cost, judged from reading it.
type Estimate struct {
	Memory int64
	Time   time.Duration
}

// Cost estimates a game. A solve may prove to need more.
func Cost(g input.Game) Estimate { return kinds[g.Kind].estimate(g) }

// Grouped reports whether games of a kind are best solved in groups. Such a
// game is whole in its [input.Game]; any other lives in the solver's sink.
func Grouped(name string) bool { return kinds[name].group != nil }

// Group returns a key that is equal for games that can be solved together.
func Group(g input.Game) string { return g.Kind + kinds[g.Kind].group(g) }

// Outcome is a game's result, or why there is none.
type Outcome struct {
	Result model.Result
	Err    error
}

// Solver solves games one after another, within a memory limit.
type Solver struct {
	limit int64
	board expansion.Board
}

// NewSolver returns a solver that allocates at most limit bytes for a game.
func NewSolver(limit int64) *Solver {
	return &Solver{limit: limit, board: expansion.Board{Limit: limit}}
}

// Sink returns where a reader must put the rows of the next game to solve.
func (s *Solver) Sink() input.Sink { return &s.board }

// Solve solves either the one game that was last read into the sink, or games of one group.
func (s *Solver) Solve(ctx context.Context, games ...input.Game) []Outcome {
	return kinds[games[0].Kind].solve(ctx, s, games)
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

// Invalid returns a reader's fault as an item's error.
func Invalid(fault *input.Error) *model.Error {
	return &model.Error{Code: model.InvalidInput, Message: fault.Message, Line: fault.Line, Column: fault.Column}
}
