package jobs

import (
	"context"
	"slices"

	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
)

// Batch returns a batch.
func (s *Service) Batch(ctx context.Context, id string, wait Wait) (model.Batch, error) {
	b, err := awaitBatch(ctx, s, wait, func() (store.Batch, error) { return s.store.Batch(ctx, id) })
	if err != nil {
		return model.Batch{}, err
	}
	return s.explain(ctx, b)[0], nil
}

// awaitBatch returns the batch or sweep that look finds, once it has finished or the wait is over.
func awaitBatch[T interface{ Base() store.Batch }](
	ctx context.Context,
	s *Service,
	wait Wait,
	look func() (T, error),
) (T, error) {
	mark := s.batchWatch.Mark()
	found, err := look()
	if err != nil || found.Base().Finished() || wait.For == 0 {
		return found, err
	}
	waiting, end := wait.bound(ctx)
	s.batchWatch.Await(waiting, found.Base().BatchID, mark)
	end()
	return lookAgain(found, look)
}

func (s *Service) finishedBatches(ctx context.Context, batchIDs []int64) (map[int64]struct{}, error) {
	unfinished, err := s.store.Unfinished(ctx, batchIDs)
	if err != nil {
		return nil, err
	}
	finished := map[int64]struct{}{}
	for _, batchID := range batchIDs {
		if !slices.Contains(unfinished, batchID) {
			finished[batchID] = struct{}{}
		}
	}
	return finished, nil
}

// Batches returns a page of batches, newest first.
func (s *Service) Batches(
	ctx context.Context,
	f BatchFilter,
	cursor string,
	limit int,
) (model.Page[model.Batch], error) {
	page, err := s.store.Batches(ctx, f, cursor, limit)
	return model.Page[model.Batch]{Data: s.explain(ctx, page.Data...), Next: page.Next}, err
}

// Cancel stops what is pending in a batch. Workers notice within a second.
func (s *Service) Cancel(ctx context.Context, id string) (model.Batch, error) {
	return s.change(ctx, id, s.store.Cancel)
}

// Retry runs a batch's failed and cancelled items again.
func (s *Service) Retry(ctx context.Context, id string) (model.Batch, error) {
	return s.change(ctx, id, s.retry)
}

func (s *Service) change(
	ctx context.Context,
	id string,
	change func(context.Context, int64) error,
) (model.Batch, error) {
	batchID, err := s.store.BatchID(ctx, id)
	if err == nil {
		err = change(ctx, batchID)
	}
	if err != nil {
		return model.Batch{}, err
	}
	return s.Batch(ctx, id, Wait{})
}

func (s *Service) retry(ctx context.Context, batchID int64) error {
	pending, err := s.store.Retry(ctx, batchID)
	s.queue.Enqueue(pending...)
	return err
}

var postgresAway = new("Postgres is unavailable")

// explain fills in what each batch is waiting for, with one more exchange however many they are.
func (s *Service) explain(ctx context.Context, batches ...store.Batch) []model.Batch {
	explained := make([]model.Batch, len(batches))
	var batchIDs []int64
	for i, b := range batches {
		explained[i] = b.Batch
		if b.Counts.Pending > 0 {
			batchIDs = append(batchIDs, b.BatchID)
		}
	}
	if len(batchIDs) == 0 {
		return explained
	}
	demand, err := s.store.DemandOf(ctx, batchIDs)
	backlogs := map[int64][]store.Backlog{}
	for _, part := range demand.Backlog {
		backlogs[part.BatchID] = append(backlogs[part.BatchID], part)
	}
	for i, b := range batches {
		own := store.Demand{Backlog: backlogs[b.BatchID], Workers: demand.Workers}
		explained[i].WaitingFor = queue.Obstacle(own, s.queue.Surroundings(), s.noun)
		if err != nil && b.Counts.Pending > 0 {
			explained[i].WaitingFor = postgresAway
		}
	}
	return explained
}
