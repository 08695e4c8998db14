// Package model defines the objects that the API serves, the client reads and
// the store assembles. Their JSON form is a promise: add, but never rename.
package model

import "time"

// State is how far a job or an item has come.
type State string

// Only an item can be Invalid.
const (
	Pending   State = "pending"
	Solved    State = "solved"
	Failed    State = "failed"
	Invalid   State = "invalid"
	Cancelled State = "cancelled"
)

// Job is one distinct input.
type Job struct {
	Hash          string    `json:"hash,omitempty" doc:"SHA-256 of the canonical text. An invalid item has none."`
	Game          string    `json:"game,omitempty" example:"expansion"`
	State         State     `json:"state" enum:"pending,solved,failed,invalid,cancelled"`
	Input         *Input    `json:"input,omitempty"`
	Result        *Result   `json:"result,omitempty"`
	Error         *Error    `json:"error,omitempty"`
	SolverVersion int       `json:"solver_version,omitempty"`
	CreatedAt     time.Time `json:"created_at,omitzero"`
	SolvedAt      time.Time `json:"solved_at,omitzero"`
}

// Input describes a board, without its cells, or a stone game.
type Input struct {
	Rows   int     `json:"rows,omitempty"`
	Cols   int     `json:"cols,omitempty"`
	Speeds []int64 `json:"speeds,omitempty"`

	Stones string  `json:"stones,omitempty" doc:"A string, since it can pass 2^53."`
	Moves  []int64 `json:"moves,omitempty"`
	Misere *bool   `json:"misere,omitempty"`
}

// Result is how a game ends.
type Result struct {
	Answer  string `json:"answer" doc:"The line that a judge expects."`
	Winners []int  `json:"winners" doc:"Players count from 1."`

	Territories []int64 `json:"territories,omitempty"`
	Unclaimed   *int64  `json:"unclaimed,omitempty" doc:"Empty cells that nobody reached."`

	WinningMoves []int64 `json:"winning_moves,omitzero"`
	Cycle        *Cycle  `json:"cycle,omitempty" doc:"May be absent when the heap was reached directly."`
}

// Cycle is the least start and least period of a rule's win/lose sequence.
type Cycle struct {
	Start  int64 `json:"start"`
	Period int64 `json:"period"`
}

// Submitted is a job as the answer to its submission.
type Submitted struct {
	Job
	Cached   bool      `json:"cached" doc:"The result was stored before this submission."`
	Warnings []Warning `json:"warnings,omitempty"`
}

// Item is one entry of a batch. Its State and Error are its own, not its job's.
type Item struct {
	Index int64   `json:"index" doc:"From 0, in upload order."`
	Name  *string `json:"name"`
	File  *int    `json:"file,omitempty" doc:"Which file of a multipart upload held it, from 0."`
	Job
	Cached bool `json:"cached" doc:"The result was stored before the item arrived."`
}
