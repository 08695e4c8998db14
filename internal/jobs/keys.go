package jobs

import (
	"context"

	"cairn/internal/store"
)

// LiveKeys is the set of API keys that have not been revoked.
type LiveKeys = store.LiveKeys

// LiveKeys returns every API key that has not been revoked.
func (s *Service) LiveKeys(ctx context.Context) (LiveKeys, error) {
	return s.store.LiveKeys(ctx)
}
