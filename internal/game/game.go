// Package game holds the games that Cairn solves. This file has the contract that each of them meets, and the list
// of them all. Each game has a file of its own name, and a few more that start with that name.
package game

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"cairn/internal/model"
)

// Type is one type of game, such as "stones".
type Type struct {
	Name string
	Noun string // for one game in a message, if there is a better word than "game"
	// Version rises when a fix changes any result.
	Version int

	// NewSolver returns a solver that allocates at most limit bytes for a game.
	NewSolver func(limit int64) Solver
	// Grouped says that its games implement [Grouped].
	Grouped bool

	// Input and Result are zero values of the structs that the API shows.
	Input, Result any
	// Submitted, if the game has a JSON spelling, is the same for that. Its name ends in "Game".
	Submitted any
	// Summary describes a job's input in a few words.
	Summary func(model.Job) string
	// Explain, if set, says more of a solved job than its answer does.
	Explain func(model.Job) []Fact
	// Columns are the type's own in CSV, and Cells fills them with texts, booleans, and the numbers of this package.
	Columns []string
	Cells   func(model.Job) map[string]any
}

// Defaults are what a submitter says of the games that do not say it themselves.
type Defaults struct {
	Moves  []int64 // nil for the game's own default
	Misere bool
}

// Fact is one line of an explanation.
type Fact struct{ Name, Text string }

// Game is one valid game.
type Game interface {
	Type() *Type
	// AppendText appends the canonical text, less any part that was streamed as it was read.
	AppendText([]byte) []byte
	// Describe returns a value like its type's Input.
	Describe() any
	Traits() model.Traits
	Cost() Cost
}

// Grouped is a game that is best solved with others. It is whole in itself,
// where any other game lives in the solver that read it, until the next is read.
type Grouped interface {
	Game
	// Group is equal for the games of a type that share their work.
	Group() string
}

// Cost is what a game is expected to take, judged from reading it. A solve may prove to need more.
type Cost struct {
	Memory int64
	Time   time.Duration
	// Steps bounds the work of a Grouped game, however loosely. Groups of few steps go first.
	Steps float64
}

// Solver solves the games of one type, one call after another.
type Solver interface {
	// Read takes a canonical text. It returns ErrNotCanonical for any other.
	Read(text io.Reader) (Game, error)
	// Solve solves the games of one group, or else the one game that was last read.
	Solve(ctx context.Context, games []Game) []Outcome
}

// ErrNotCanonical is returned for a text that Cairn would not have stored for the game.
var ErrNotCanonical = errors.New("the stored text is not a canonical text of its game")

// Outcome is a game's result, or why there is none.
type Outcome struct {
	Result model.Result
	Err    error
}

// Table is a list of types.
type Table []*Type

// All lists the types that this build knows.
var All = Table{BoardType, StonesType, HeapsType, RangeType}

// Named returns a type, or nil if it belongs to a later build.
func (t Table) Named(name string) *Type {
	if i := slices.IndexFunc(t, func(t *Type) bool { return t.Name == name }); i >= 0 {
		return t[i]
	}
	return nil
}

// Versions returns the version of each type's solver.
func (t Table) Versions() map[string]int {
	versions := map[string]int{}
	for _, each := range t {
		versions[each.Name] = each.Version
	}
	return versions
}
