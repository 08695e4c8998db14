package queue

import (
	"context"
	"log/slog"
	"time"

	"cairn/internal/store"
)

// Kind is what a slice means: how to load it, run it and split it, and what its commit stores.
type Kind interface {
	// Skills lists the needs of the slices that it can work on.
	Skills() []string
	// Work does as much of a slice as its bounds allow. After an error, nothing of it is kept.
	Work(context.Context, Attempt) (Ending, error)
	// Split divides a slice into at most so many, which are like the lease, and due
	// after a delay. It returns no Commit if the slice cannot be divided.
	Split(ctx context.Context, l store.Lease, most int, delay time.Duration) (Ending, error)
}

// Attempt is one worker's work on a slice.
type Attempt struct {
	store.Lease
	Log         *slog.Logger
	SolverBytes int64
}

// MayTakeLong reports whether the slice has a slot for long work.
func (a Attempt) MayTakeLong() bool { return a.Length == store.Long || a.Length == store.Suspect }

// Allowance is the time for work that may not take long. What is unfinished by then is handed on as long.
func (a Attempt) Allowance() time.Duration {
	if a.Length == store.Short {
		return 4 * ShortTime // only in case its estimate is far off
	}
	return 2 * Quantum
}

// ShortTime is the longest estimate with which work counts as short.
const ShortTime = 500 * time.Millisecond

// Quantum is how long a slice may go on starting more of its parts, and the least time that each is given.
// Estimates can be far off, and then one slow part must not hold up the rest, nor one worker keep them all.
const Quantum = 100 * time.Millisecond

// Ending is what an attempt has to show.
type Ending struct {
	// Commit ends the lease. It is tried again through an outage.
	Commit func(context.Context, store.Lease) error

	Solved, Cached int // items; the cached ones are among the solved
	Rows           int // solved by work that has no items
	Failures       []Failure
	// HandedOn has the need of each slice that Commit leaves to be claimed, so that workers are woken for them.
	HandedOn []store.Need
	Changed  map[Topic][]int64
}

// Failure is work that has failed for good.
type Failure struct {
	store.Failure
	Cause error
}
