package model

import "time"

// BatchState is how far a batch has come.
type BatchState string

// The states of a batch.
const (
	BatchReceiving BatchState = "receiving"
	BatchRunning   BatchState = "running"
	BatchDone      BatchState = "done"
	BatchCancelled BatchState = "cancelled"
	BatchAborted   BatchState = "aborted"
)

// Priority is a batch's share of the workers while others wait too.
type Priority string

// The priorities of a batch.
const (
	High   Priority = "high"
	Normal Priority = "normal"
	Low    Priority = "low"
)

// Batch is one upload of games.
type Batch struct {
	ID           string     `json:"id"`
	Name         *string    `json:"name"`
	Labels       []string   `json:"labels" doc:"Sorted."`
	State        BatchState `json:"state" enum:"receiving,running,done,cancelled,aborted"`
	Priority     Priority   `json:"priority" enum:"high,normal,low"`
	Counts       Counts     `json:"counts"`
	WaitingFor   *string    `json:"waiting_for" doc:"What blocks the work, if anything does."`
	Warnings     []Warning  `json:"warnings" doc:"The first 100."`
	SolveSeconds float64    `json:"solve_seconds" doc:"The time that workers spent solving it."`
	SubmittedBy  *string    `json:"submitted_by" doc:"The name of the API key that sent it, or null."`
	CreatedAt    time.Time  `json:"created_at"`
	FinishedAt   *time.Time `json:"finished_at"`

	UploadComplete bool `json:"upload_complete" required:"false" doc:"All of its games arrived. Only then can it be retried."`
}

// Finished reports whether nothing more will happen to the batch unless it is retried.
func (b Batch) Finished() bool { return b.State != BatchReceiving && b.State != BatchRunning }

// Counts are a batch's items by state. The five states add up to Total.
type Counts struct {
	Total     int64 `json:"total"`
	Pending   int64 `json:"pending"`
	Solved    int64 `json:"solved"`
	Failed    int64 `json:"failed"`
	Invalid   int64 `json:"invalid"`
	Cancelled int64 `json:"cancelled"`
	Cached    int64 `json:"cached" doc:"Part of solved."`
}

// MaxWarnings is how many warnings a batch keeps.
const MaxWarnings = 100

// Warning is something in a file that was read, but perhaps not as meant.
type Warning struct {
	Code    string  `json:"code"`
	Message string  `json:"message"`
	Name    *string `json:"name"`
	Line    int     `json:"line"`
}

// Page is one page of a list.
type Page[T any] struct {
	Data []T     `json:"data"`
	Next *string `json:"next" doc:"The cursor of the next page, or null after the last."`
}
