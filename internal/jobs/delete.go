package jobs

import "context"

// Delete cancels a batch and forgets it. If withResults is set, it also removes those of the batch's jobs
// that nothing else refers to.
func (s *Service) Delete(ctx context.Context, id string, withResults bool) error {
	return s.store.Delete(ctx, id, withResults)
}

// DeleteSweep cancels a sweep and forgets it. Its rows go too, unless another sweep shares them.
func (s *Service) DeleteSweep(ctx context.Context, id string) error {
	found, err := s.store.Sweep(ctx, id)
	if err != nil {
		return err
	}
	return s.store.DeleteSweep(ctx, found)
}
