package game

import (
	"crypto/sha256"
	"encoding/binary"
)

// Traits are what the history can be filtered by, beyond a result's game, winners and time.
// A trait that a game lacks is zero.
type Traits struct {
	Players int         // of a board
	Cells   int64       // of a board
	Moves   MovesDigest // of a stone game
	Misere  bool        // counts only where there are moves
	Solver  string      // of a custom game
}

// MovesDigest stands for a list of moves, which can be too long to copy into each result.
type MovesDigest struct {
	Start string // of its text, as in "1,3,4"; groups by moves are ordered by it
	Hash  int64  // of all its text
}

// MovesStartBytes is the most that a MovesDigest keeps of a text.
const MovesStartBytes = 256

// MovesOf returns the digest of a list of moves, by which the history is filtered.
func MovesOf(moves []int64) MovesDigest {
	text := appendMoves(nil, moves)
	sum := sha256.Sum256(text)
	return MovesDigest{
		Start: string(text[:min(len(text), MovesStartBytes)]),
		Hash:  int64(binary.BigEndian.Uint64(sum[:])),
	}
}
