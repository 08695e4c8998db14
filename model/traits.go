package model

import (
	"crypto/sha256"
	"encoding/binary"
)

// Traits are what the history can be filtered by, beyond a result's game, winners and time.
// A trait that a game lacks is zero.
type Traits struct {
	Players int    // of a board
	Cells   int64  // of a board
	Moves   Moves  // of a stone game
	Misere  bool   // counts only where there are moves
	Solver  string // of a custom game
}

// Moves stands for a list of moves, which can be too long to copy into each result.
type Moves struct {
	Start string // of its text, as in "1,3,4"; groups by moves are ordered by it
	Hash  int64  // of all its text
}

// MovesStartBytes is the most that Moves keeps of a text.
const MovesStartBytes = 256

// MovesOf returns the Moves of a list in its canonical spelling, such as "1,3,4".
func MovesOf(text []byte) Moves {
	sum := sha256.Sum256(text)
	return Moves{
		Start: string(text[:min(len(text), MovesStartBytes)]),
		Hash:  int64(binary.BigEndian.Uint64(sum[:])),
	}
}
