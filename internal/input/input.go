// Package input reads games as people write them, in text or JSON, and gives
// each its canonical text and hash. docs/input.md is the reference.
//
// Reading streams: a board's rows go to a [Sink] as they arrive, and memory
// does not grow with the size of a board or of a file.
package input

import (
	"crypto/sha256"
	"fmt"

	"cairn/internal/game"
	"cairn/model"
)

// Limits on what is read. Package game has the limits on each game's own numbers.
const (
	DefaultMaxCells = 1_000_000_000
	MaxNameBytes    = 1024
	MaxJSONBytes    = 32 << 20
)

// Entry is one entry of a file: a game, or why it cannot be read.
type Entry struct {
	Name  string // empty if it has none
	Named bool   // the game has a name of its own, and is not named after its file
	Line  int    // where it starts
	Game  game.Game
	Err   *Error
}

// Sink takes the rows of a board as they are read.
type Sink = game.BoardSink

// Error is a fault in a game, and its position. Lines and columns count from 1,
// and columns count characters.
type Error struct {
	Line, Column int
	Message      string
	TooLarge     bool // the fault is the game's size, not its form

	Reason model.Reason
	Hash   *[sha256.Size]byte // set if the only fault is that the game is given by this hash
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Invalid returns the fault as an item's error.
func (e *Error) Invalid() *model.Error {
	return &model.Error{Code: model.InvalidInput, Message: e.Message, Line: e.Line, Column: e.Column, Reason: e.Reason}
}

// Warning is something that was read, but perhaps not as its author meant.
type Warning struct {
	Code, Message string
	Line          int
}

// Options say how to read a file. The zero value is valid.
type Options struct {
	Name     string // the file's name, which its games are named after
	Defaults game.Defaults
	MaxCells int64 // zero means DefaultMaxCells
	Warn     func(Warning)

	// Counted says whether a text of stone games starts with their count.
	// If it is nil, a text that could be read either way ends with a fault.
	Counted *bool

	// Solver, if set, makes an [Upload] take each file as one input for it, or each line if Lines is set.
	Solver *model.Solver
	Lines  bool

	// Layout, if set, is how a judge lays out the file. It decides the rule too, so Defaults and Counted are not used.
	Layout Layout

	HashesMustBeKnown bool // an unknown hash ends an upload, and makes no invalid item
	CastlesOptional   bool // a player may have no castle, as on a map
	MayBeEmpty        bool // content with no game gives no entry; an [Upload] allows that only of a bare body
}

func (o *Options) saysCounted() bool   { return o.Counted != nil && *o.Counted }
func (o *Options) saysUncounted() bool { return o.Counted != nil && !*o.Counted }
