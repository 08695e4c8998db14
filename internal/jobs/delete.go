package jobs

import (
	"context"

	"cairn/internal/store"
)

// Delete cancels a batch and forgets it. If withResults is set, it also removes those of the batch's jobs
// that nothing else refers to.
func (s *Service) Delete(ctx context.Context, id string, withResults bool) error {
	return s.store.Delete(ctx, id, withResults)
}

// DeleteInSteps is Delete with results, for a caller that follows their removal. The batch is gone when it returns.
func (s *Service) DeleteInSteps(ctx context.Context, id string) (store.Purge, error) {
	return s.store.DeleteInSteps(ctx, id)
}

// DeleteSweep cancels a sweep and forgets it. Its rows go too, unless another sweep shares them.
func (s *Service) DeleteSweep(ctx context.Context, id string) error {
	found, err := s.store.Sweep(ctx, id)
	if err != nil {
		return err
	}
	return s.store.DeleteSweep(ctx, found)
}
