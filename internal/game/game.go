// Package game holds the games that Cairn solves. This file has the contract that each of them meets, and the list
// of them all. Each game has a file of its own name, and a few more that start with that name.
package game

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"cairn/model"
)

// Type is one type of game, such as "stones".
type Type struct {
	Name string
	// Noun is what a message calls one such game. If it is empty, the word is "game".
	Noun string
	// Version rises when a fix changes any result.
	Version int

	// NewSolver returns a solver that allocates at most limit bytes for a game. It is nil for [CustomType].
	NewSolver func(limit int64) Solver
	// Grouped says that its games implement [Grouped].
	Grouped bool

	// Input and Result are zero values of the structs that the API shows.
	Input, Result any
	// Submitted is a zero value of the struct that documents a submission in JSON, if there is one. The struct's name
	// must end in "Game", which tells the API that it takes no unknown fields.
	Submitted any
	// Summary describes a job's input in a few words.
	Summary func(model.Job) string
	// Explain, if set, gives the reasons behind a solved job's answer.
	Explain func(model.Job) []Fact
	// Columns names the CSV columns that the type adds. Cells gives their values for a job: strings, booleans,
	// numbers, and this package's types for long numbers.
	Columns []string
	Cells   func(model.Job) map[string]any
}

// Defaults are the rule that a submitter gives for the stone games that state none of their own.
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
	// Describe returns the game as a value of the same struct as its type's Input.
	Describe() any
	Traits() Traits
	Cost() Cost
}

// Grouped is a game that is best solved together with others. It holds all of its own data. Any other game keeps
// its data in the solver that read it, and is valid only until that solver reads the next one.
type Grouped interface {
	Game
	// Group is equal for the games of a type that share their work.
	Group() string
}

// Cost is what a game is expected to take, judged from reading it. A solve may prove to need more.
type Cost struct {
	Memory int64
	Time   time.Duration
	// Steps is an upper bound, perhaps a loose one, on the work of a Grouped game. Groups of few steps go first.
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
var All = Table{BoardType, StonesType, HeapsType, RangeType, CustomType}

// Named returns a type, or nil if it belongs to a later build.
func (t Table) Named(name string) *Type {
	if i := slices.IndexFunc(t, func(each *Type) bool { return each.Name == name }); i >= 0 {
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
