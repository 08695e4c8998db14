package game

import (
	"context"
	"crypto/sha256"
	"encoding/json"

	"cairn/model"
)

// PieceBytes is the size of the pieces in which a long canonical text is spilled, that is, passed on before it ends.
const PieceBytes = 1 << 20

// Text holds the hash and the size of a whole canonical text, and its last bytes.
type Text struct {
	Hash [sha256.Size]byte
	Size int64
	Tail []byte // what was not spilled; it lasts until the next game begins
}

// NoFile is the file of an entry that came in a bare request body.
const NoFile = -1

// Entry is one entry of a submission: a game and its text, or a fault.
type Entry struct {
	Name  string // empty for none
	Named bool   // the name is its own, and not that of its file
	File  int    // its file's index in a multipart upload, or NoFile
	Line  int

	Game Game
	Text Text

	Fault    *model.Error
	TooLarge bool // the fault is the game's size, not its form
	ByHash   bool // the game is given by Text.Hash alone, and the fault stands unless that has a current result

	MustBeKnown bool // if that fault stands, it ends the upload

	input []byte // see Input
}

// Input returns the description of the entry's game as JSON, which it works out once.
func (e *Entry) Input() (input []byte, err error) {
	if e.input == nil {
		e.input, err = json.Marshal(e.Game.Describe())
	}
	return e.input, err
}

// Source is the content of a submission.
type Source interface {
	// Each passes every entry to take, in order. A source with no entry is an error. Before an entry, the full pieces
	// of its text go to spill, which must not keep them.
	Each(ctx context.Context, spill func(piece []byte) error, take func(Entry) error) error
	// Warnings returns the first warnings about input that was read, but perhaps not as it was meant.
	Warnings() []model.Warning
}
