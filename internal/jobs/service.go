package jobs

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"

	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/internal/sweep"
	"cairn/model"
)

// jobsTopic is that of the waits for one job, by its id.
const jobsTopic queue.Topic = "jobs"

// NewBatch is what a submitter says of a batch or a sweep.
type NewBatch = store.NewBatch

// Service is all that the API needs: it takes submissions, waits for them, and reads what is stored.
type Service struct {
	queue    *queue.Queue
	store    *store.Store
	maxItems int64 // in one batch
	versions map[string]int
	sweeps   sweep.Table
	noun     func(skill string) string

	singles      gatherer
	jobWatch     *queue.Watch[*store.JobStatus] // gives nil for a job that is gone
	batchWatch   *queue.Watch[struct{}]
	feedWatch    *queue.Watch[struct{}]
	workersQuery singleflight.Group
}

// NewService returns the service of a queue that has yet to start.
func NewService(q *queue.Queue, games game.Table, sweeps sweep.Table, maxItems int64) *Service {
	q.ReportBacklog()
	s := &Service{
		queue: q, store: q.Store,
		maxItems: maxItems, versions: games.Versions(), sweeps: sweeps, noun: Noun(games),
	}
	s.singles = gatherer{commit: s.addSingles, turn: make(chan struct{}, 1)}
	s.jobWatch = queue.NewWatch(q, jobsTopic, s.finishedJobs)
	s.batchWatch = queue.NewWatch(q, queue.Batches, s.finishedBatches)
	s.feedWatch = queue.NewWatch(q, queue.Feed, s.passedNumbers)
	return s
}

// Wait says how long a call may hold its answer until the work has finished.
type Wait struct {
	For  time.Duration
	Stop context.Context // its end cuts the wait short, with the answer so far
}

// bound returns a context that ends with the wait.
func (w Wait) bound(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithTimeout(ctx, w.For)
	forget := context.AfterFunc(w.Stop, cancel)
	return ctx, func() {
		forget()
		cancel()
	}
}

// lookAgain returns what look finds after a wait. If Postgres has gone away, the last
// answer stands: an error would have a submitter send again what is already stored.
func lookAgain[T any](last T, look func() (T, error)) (T, error) {
	next, err := look()
	if model.CodeOf(err) == model.Unavailable {
		return last, nil
	}
	return next, err
}
