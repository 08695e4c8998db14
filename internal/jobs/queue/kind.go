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

// Attempt is one worker's turn at a slice.
type Attempt struct {
	store.Lease
	Log         *slog.Logger
	SolverBytes int64
	// Quick work must end within twice the Quantum. What is left then goes back as overstayed.
	Quick bool
}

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
	HandedOn       []store.Track // of the pending slices that Commit makes
	Changed        map[Topic][]int64
}

// Failure is work that has failed for good.
type Failure struct {
	store.Failure
	Cause error
}
