package store

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"

	"cairn/internal/postgres"
	"cairn/model"
)

// briefSearch is how long a search may try while the connections for long ones are all taken.
const briefSearch = 250 * time.Millisecond

// search runs the statements of a page or of stats. They see one moment, and end at the query timeout.
//
// Nobody knows beforehand which search will be slow, and slow ones must not keep the others waiting. So a quarter
// of the connections are for searches of any length. While those are taken, a search gets a brief try on another
// quarter, and only if that is not enough does it wait for its turn. So work may run twice.
func (s *Store) search(ctx context.Context, work func(context.Context, *postgres.Tx) error) error {
	tooSlow := model.Errorf(model.QueryTimeout,
		"the query ran for %s (--query-timeout); narrow it with since and until, a batch or label, or a whole name",
		s.queryTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, s.queryTimeout, tooSlow)
	defer cancel()
	err := s.searchInTurn(ctx, work)
	if err != nil && errors.Is(context.Cause(ctx), tooSlow) {
		return tooSlow
	}
	return err
}

func (s *Store) searchInTurn(ctx context.Context, work func(context.Context, *postgres.Tx) error) error {
	if s.longSearches.TryAcquire(1) {
		return s.searchIn(ctx, s.longSearches, work)
	}
	if err := s.briefSearches.Acquire(ctx, 1); err != nil {
		return err
	}
	brief, cancel := context.WithTimeout(ctx, briefSearch)
	defer cancel()
	if err := s.searchIn(brief, s.briefSearches, work); err == nil || brief.Err() == nil {
		return err
	}
	if err := s.longSearches.Acquire(ctx, 1); err != nil {
		return err
	}
	return s.searchIn(ctx, s.longSearches, work)
}

// searchIn runs work under a semaphore that has been acquired, and then releases that.
func (s *Store) searchIn(
	ctx context.Context, acquired *semaphore.Weighted, work func(context.Context, *postgres.Tx) error,
) error {
	defer acquired.Release(1)
	return s.Snapshot(ctx, func(tx *postgres.Tx) error {
		tx.PlanAfresh()
		return work(ctx, tx)
	})
}
