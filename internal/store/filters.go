package store

import (
	"time"

	"cairn/internal/game"
	"cairn/model"
)

// Filter picks results from the history. A zero field does not filter.
type Filter struct {
	Game   string
	Winner int // a player who won, alone or in a tie
	Tie    *bool
	Batch  string   // the results of the batch's solved items
	Labels []string // the results of the batches that have all of these labels

	// A game that lacks one of these traits does not match.
	Players            int
	MinCells, MaxCells *int64
	Moves              game.MovesDigest
	Misere             *bool
	Solver             string

	Since time.Time // solved at or after
	Until time.Time // solved before
}

// BatchFilter picks batches. A zero field does not filter.
type BatchFilter struct {
	Labels       []string
	Name         string
	State        model.BatchState
	SubmittedBy  string    // the name of an API key
	Since, Until time.Time // of their creation
}
