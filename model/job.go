// Package model defines the objects that the API serves, the client reads and
// the store assembles. Their JSON form is a promise: add, but never rename.
package model

import (
	"strings"
	"time"
)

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
	WaitingFor    *string   `json:"waiting_for,omitempty" doc:"What blocks a pending job, if anything does."`
	SolverVersion int       `json:"solver_version,omitempty"`
	CreatedAt     time.Time `json:"created_at,omitzero"`
	SolvedAt      time.Time `json:"solved_at,omitzero"`
}

// Submitted is a job as the answer to its submission.
type Submitted struct {
	Job
	Cached   bool      `json:"cached" doc:"The result was stored before this submission."`
	Warnings []Warning `json:"warnings,omitempty"`
}

// Item is one entry of a batch. Its State and Error are its own, not its job's.
type Item struct {
	Batch string  `json:"batch,omitempty" doc:"Given in the lists that span batches."`
	Index int64   `json:"index" doc:"From 0, in upload order."`
	Name  *string `json:"name"`
	File  *int    `json:"file,omitempty" doc:"Which file of a multipart upload held it, from 0."`
	Job
	Cached bool `json:"cached" doc:"The result was stored before the item arrived."`
}

// IsHashPrefix reports whether a text could be a job's hash, or the start of one.
func IsHashPrefix(text string) bool {
	return text != "" && len(text) <= 64 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}
