package jobs

import (
	"context"
	"slices"

	"cairn/internal/jobs/queue"
	"cairn/internal/model"
	"cairn/internal/store"
)

// Batch returns a batch.
func (s *Service) Batch(ctx context.Context, id string, wait Wait) (model.Batch, error) {
	mark := s.batchWatch.Mark()
	b, err := s.Store.Batch(ctx, id)
	if err == nil && !b.Finished() && wait.For > 0 {
		waiting, end := wait.bound(ctx)
		s.batchWatch.Await(waiting, b.Key, mark)
		end()
		b, err = lookAgain(b, func() (store.Batch, error) { return s.Store.Batch(ctx, id) })
	}
	if err != nil {
		return model.Batch{}, err
	}
	return s.explain(ctx, b)[0], nil
}

func (s *Service) finishedBatches(ctx context.Context, keys []int64) (map[int64]struct{}, error) {
	unfinished, err := s.Store.Unfinished(ctx, keys)
	if err != nil {
		return nil, err
	}
	finished := map[int64]struct{}{}
	for _, key := range keys {
		if !slices.Contains(unfinished, key) {
			finished[key] = struct{}{}
		}
	}
	return finished, nil
}

// Batches returns a page of batches, newest first.
func (s *Service) Batches(ctx context.Context, f model.BatchFilter, cursor string, limit int) (model.Page[model.Batch], error) {
	page, err := s.Store.Batches(ctx, f, cursor, limit)
	return model.Page[model.Batch]{Data: s.explain(ctx, page.Data...), Next: page.Next}, err
}

// Cancel stops what is pending in a batch. Workers notice within a second.
func (s *Service) Cancel(ctx context.Context, id string) (model.Batch, error) {
	if err := s.Store.Cancel(ctx, id); err != nil {
		return model.Batch{}, err
	}
	return s.Batch(ctx, id, Wait{})
}

// Retry runs a batch's failed and cancelled items again.
func (s *Service) Retry(ctx context.Context, id string) (model.Batch, error) {
	windows, err := s.Store.Retry(ctx, id)
	if err != nil {
		return model.Batch{}, err
	}
	s.Refill(windows...)
	return s.Batch(ctx, id, Wait{})
}

var postgresAway = new("Postgres is unavailable")

// explain fills in what each batch is waiting for, with one more exchange however many they are.
func (s *Service) explain(ctx context.Context, batches ...store.Batch) []model.Batch {
	explained := make([]model.Batch, len(batches))
	var keys []int64
	for i, b := range batches {
		if explained[i] = b.Batch; b.Counts.Pending > 0 {
			keys = append(keys, b.Key)
		}
	}
	if len(keys) == 0 {
		return explained
	}
	demand, err := s.Store.DemandOf(ctx, keys)
	backlogs := map[int64][]store.Backlog{}
	for _, part := range demand.Backlog {
		backlogs[part.BatchID] = append(backlogs[part.BatchID], part)
	}
	for i, b := range batches {
		explained[i].WaitingFor = queue.Obstacle(store.Demand{Backlog: backlogs[b.Key], Workers: demand.Workers}, s.Surroundings(), s.noun)
		if err != nil && b.Counts.Pending > 0 {
			explained[i].WaitingFor = postgresAway
		}
	}
	return explained
}
