package jobs

import (
	"context"

	"cairn/internal/store"
	"cairn/model"
)

// Queries of the history. The store defines them, and answers them as they are.
type (
	// Filter picks results.
	Filter = store.Filter
	// BatchFilter picks batches or sweeps.
	BatchFilter = store.BatchFilter
	// ItemQuery picks a page of one batch's items.
	ItemQuery = store.ItemQuery
	// ItemSearch picks a page of the items of all batches.
	ItemSearch = store.ItemSearch
	// StatsQuery picks the results to count, and says how to group them.
	StatsQuery = store.StatsQuery
)

// FindHash completes a job's hash from its first hex digits, which must fit one job only.
func (s *Service) FindHash(ctx context.Context, prefix string) (store.Hash, error) {
	return s.store.FindHash(ctx, prefix)
}

// Results returns a page of solved jobs, newest first.
func (s *Service) Results(
	ctx context.Context, filter Filter, cursor string, limit int,
) (model.Page[model.Job], error) {
	return s.store.Results(ctx, filter, cursor, limit)
}

// Stats counts the wins and ties among the results that a query picks. Each job counts once.
func (s *Service) Stats(ctx context.Context, query StatsQuery) (model.Stats, error) {
	return s.store.Stats(ctx, query)
}

// BatchStats counts the wins and ties of a batch's solved items. A job counts as often as the batch holds it.
func (s *Service) BatchStats(ctx context.Context, batchID string) (model.BatchStats, error) {
	return s.store.BatchStats(ctx, batchID)
}

// Items returns a page of a batch's items, in upload order.
func (s *Service) Items(ctx context.Context, batchID string, query ItemQuery) (model.Page[model.Item], error) {
	return s.store.Items(ctx, batchID, query)
}

// FindItems returns a page of the items of all batches, newest batch first.
func (s *Service) FindItems(ctx context.Context, search ItemSearch) (model.Page[model.Item], error) {
	return s.store.FindItems(ctx, search)
}
