package jobs

import (
	"context"
	"time"

	"cairn/internal/games"
	"cairn/internal/model"
	"cairn/internal/store"
)

// Limits bound what may be submitted.
type Limits struct {
	MaxCells int64 // on one board
	MaxItems int64 // in one batch
}

// Service is the submitting side of the queue.
type Service struct {
	*Queue
	limits   Limits
	versions map[string]int
}

// NewService returns the service of a queue, which the caller runs.
func NewService(q *Queue, limits Limits) *Service {
	q.metrics.registry.MustRegister(backlogCollector{q})
	return &Service{Queue: q, limits: limits, versions: games.Versions()}
}

// Wait says how long a call may hold its answer until the work has finished.
type Wait struct {
	For   time.Duration
	Abort <-chan struct{} // ends the wait early, with the answer so far
}

// await calls look until it reports the work finished, or the wait is over.
// Polling at a tenth of the time waited is prompt for short work and cheap for
// long, and unlike LISTEN it needs no repair after Postgres restarts.
//
// If Postgres goes away meanwhile, the last answer stands: an error would have a
// submitter send again what is already stored.
func await[T any](ctx context.Context, wait Wait, look func() (T, bool, error)) (T, error) {
	start := time.Now()
	value, finished, err := look()
	for waited := time.Since(start); err == nil && !finished && waited < wait.For; waited = time.Since(start) {
		select {
		case <-time.After(min(max(waited/10, 3*time.Millisecond), 200*time.Millisecond, wait.For-waited)):
		case <-wait.Abort:
			return value, nil
		case <-ctx.Done():
			return value, ctx.Err()
		}
		if next, done, failure := look(); model.CodeOf(failure) != model.Unavailable {
			value, finished, err = next, done, failure
		}
	}
	return value, err
}

// Job returns a job.
func (s *Service) Job(ctx context.Context, hash store.Hash, wait Wait) (store.JobStatus, error) {
	return await(ctx, wait, func() (store.JobStatus, bool, error) {
		job, err := s.store.Job(ctx, hash, s.versions)
		return job, !job.Owed, err
	})
}

// Batch returns a batch.
func (s *Service) Batch(ctx context.Context, id string, wait Wait) (model.Batch, error) {
	b, err := await(ctx, wait, func() (store.Batch, bool, error) {
		b, err := s.store.Batch(ctx, id)
		return b, b.Finished(), err
	})
	if err != nil {
		return model.Batch{}, err
	}
	return s.explain(ctx, b)[0], nil
}

// Batches returns a page of batches, newest first.
func (s *Service) Batches(ctx context.Context, cursor string, limit int) (model.Page[model.Batch], error) {
	page, err := s.store.Batches(ctx, cursor, limit)
	return model.Page[model.Batch]{Data: s.explain(ctx, page.Data...), Next: page.Next}, err
}

// Cancel stops what is pending in a batch. Workers notice within a second.
func (s *Service) Cancel(ctx context.Context, id string) (model.Batch, error) {
	if err := s.store.Cancel(ctx, id); err != nil {
		return model.Batch{}, err
	}
	return s.Batch(ctx, id, Wait{})
}

// Retry runs a batch's failed and cancelled items again.
func (s *Service) Retry(ctx context.Context, id string) (model.Batch, error) {
	key, err := s.store.Retry(ctx, id)
	if err != nil {
		return model.Batch{}, err
	}
	s.nudge(key)
	return s.Batch(ctx, id, Wait{})
}
