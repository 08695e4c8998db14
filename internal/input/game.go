// Package input reads games as people write them, in text or JSON, and gives
// each its canonical text and hash. docs/input.md is the reference.
//
// Reading streams: a board's rows go to a [Sink] as they arrive, and memory
// does not grow with the size of a board or of a file.
package input

import (
	"fmt"
	"strings"

	"cairn/internal/solver/expansion"
	"cairn/internal/solver/stones"
)

// The kinds of game.
const (
	Expansion = "expansion"
	Stones    = "stones"
)

// Limits on one game.
const (
	MaxSide         = 1_000_000
	DefaultMaxCells = 1_000_000_000
	MaxSpeed        = 1_000_000_000
	MaxHeap         = 1_000_000_000_000_000_000
	MaxMove         = 1_000_000_000_000_000
	MaxMoves        = 10_000
	MaxNameBytes    = 1024
	MaxJSONBytes    = 32 << 20
)

// Game is one entry of a file, readable or not.
type Game struct {
	Kind string // empty if even that could not be told
	Name string // empty if it has none
	Line int    // where it starts
	Err  *Error // why it cannot be read; the fields below then mean nothing

	Board   expansion.Header // its Speeds last until the next game is read
	Castles int64

	Heap int64
	Rule stones.Rule
}

// Sink takes a board as it is read. The board may yet prove invalid.
type Sink interface {
	Begin(expansion.Header)
	// Row takes a row in canonical form, which it must not keep.
	Row(cells []byte)
}

// Error is a fault in a game, and its place. Lines and columns count from 1,
// and columns count characters.
type Error struct {
	Line, Column int
	Message      string
	TooLarge     bool // the fault is the game's size, not its form
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Warning is something that was read, but perhaps not as its author meant.
type Warning struct {
	Code, Message string
	Line          int
}

// Options say how to read a file. The zero value serves.
type Options struct {
	Name     string      // the file's name, which its games are named after
	Defaults stones.Rule // for stone games that do not say; no moves means 1,3
	MaxCells int64       // zero means DefaultMaxCells
	Warn     func(Warning)
}

// Stored returns the options for a canonical text, which has passed its API's limits.
func Stored() Options { return Options{MaxCells: MaxSide * MaxSide} }

// DefaultMoves returns the moves of Baekjoon 9655.
func DefaultMoves() []int64 { return []int64{1, 3} }

// CleanText makes a user's text storable: valid UTF-8 without NUL.
func CleanText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
