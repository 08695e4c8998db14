package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"cairn/internal/postgres"
	"cairn/model"
)

// Delete cancels a batch and forgets it. Its results stay, unless withResults is set: then it returns once each
// of its jobs that nothing else refers to is gone. The background loops finish that if this process cannot.
func (s *Store) Delete(ctx context.Context, publicID string, withResults bool) error {
	id, err := s.forget(ctx, publicID, withResults)
	if err != nil || !withResults {
		return err
	}
	return s.purge(ctx, id, func(model.Removal) error { return nil })
}

// Purge removes the results of a batch that has been deleted. It calls afterStep at least once.
// If that returns an error, the rest is left to the background loops.
type Purge func(afterStep func(model.Removal) error) error

// DeleteInSteps is Delete with results, for a caller that follows their removal. The batch is gone when it returns.
func (s *Store) DeleteInSteps(ctx context.Context, publicID string) (Purge, error) {
	id, err := s.forget(ctx, publicID, true)
	if err != nil {
		return nil, err
	}
	return func(afterStep func(model.Removal) error) error { return s.purge(ctx, id, afterStep) }, nil
}

// forget cancels a batch and hides it, and returns its id.
func (s *Store) forget(ctx context.Context, publicID string, withResults bool) (int64, error) {
	id, err := s.BatchID(ctx, publicID)
	if err != nil {
		return 0, err
	}
	return id, s.control(ctx, id, func(tx *postgres.Tx) error {
		if err := cancel(ctx, tx, id); err != nil {
			return err
		}
		return hideBatch(ctx, tx, id, withResults)
	})
}

// purgeTerm is how long the background loop leaves a batch alone after a step of its purge.
const purgeTerm = 3 * time.Second

// purge is the [Purge] of a batch that was hidden together with its results.
func (s *Store) purge(ctx context.Context, id int64, afterStep func(model.Removal) error) (err error) {
	var sofar model.Removal
	if sofar.Items, err = postgres.Value[int64](ctx, s.DB, sql("items_with_jobs"), args{"batch": id}); err != nil {
		return err
	}
	return repeat(ctx, func(ctx context.Context) (bool, error) {
		if _, err := postgres.Exec(ctx, s.DB, sql("renew_purge"), args{"batch": id, "term": purgeTerm}); err != nil {
			return false, err
		}
		step, more, err := s.removeSome(ctx, id)
		if err != nil {
			return false, err
		}
		sofar.ItemsDone += step.ItemsDone
		sofar.Jobs += step.Jobs
		sofar.Finished = !more
		return more, afterStep(sofar)
	})
}

// hideBatch makes a batch that has ended vanish. Its receivers first get the event of that ending, if it is still owed.
func hideBatch(ctx context.Context, tx *postgres.Tx, id int64, withResults bool) error {
	if err := announce(ctx, tx, []int64{id}); err != nil {
		return err
	}
	tx.Queue(sql("hide_batch"), args{"batch": id, "purging": withResults, "term": purgeTerm})
	return nil
}

// RemoveDeleted removes a small part of some deleted batch, and reports whether there was one.
func (s *Store) RemoveDeleted(ctx context.Context) (bool, error) {
	ids, err := postgres.All(ctx, s.DB, pgx.RowTo[int64], sql("a_deleted_batch"), nil)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	_, _, err = s.removeSome(ctx, ids[0])
	return err == nil, err
}

// One transaction removes so many slices of a deleted batch, or rows of its names.
const (
	slicesAtOnce = 5
	namesAtOnce  = 10_000
)

// removeSome is RemoveDeleted for one batch. Its slices go first, then its names, and then the batch itself.
func (s *Store) removeSome(ctx context.Context, id int64) (step model.Removal, more bool, err error) {
	err = s.Transact(ctx, func(tx *postgres.Tx) error {
		step = model.Removal{}
		tx.PlanAfresh()
		purging, err := postgres.Value[bool](ctx, tx, sql("lock_deleted_batch"), args{"batch": id})
		if err != nil {
			return err
		}
		runs, err := postgres.All(ctx, tx, pgx.RowTo[[]int64], sql("drop_slices_of_batch"),
			args{"batch": id, "limit": slicesAtOnce, "return_jobs": purging})
		if err != nil {
			return err
		}
		if len(runs) > 0 {
			jobIDs := slices.Concat(runs...)
			step.ItemsDone = int64(len(jobIDs))
			step.Jobs, err = removeJobs(ctx, tx, jobIDs, keptFromADelete)
			return err
		}
		names, err := postgres.Exec(ctx, tx, sql("drop_names_of_batch"), args{"batch": id, "limit": namesAtOnce})
		if names == 0 {
			tx.Queue(sql("drop_batch"), args{"batch": id})
		}
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return step, false, nil
	}
	return step, err == nil, err
}

// keptFromADelete is the arguments of unreferenced_jobs under which any submission keeps a job, and no result does.
var keptFromADelete = args{
	"submitted_since": pgtype.Timestamptz{InfinityModifier: pgtype.NegativeInfinity, Valid: true},
	"solved_since":    pgtype.Timestamptz{InfinityModifier: pgtype.Infinity, Valid: true},
	"leaving":         []int64{},
}

// unreferencedJobs returns those of some jobs that nothing keeps. kept says what does, as unreferenced_jobs takes it.
func unreferencedJobs(ctx context.Context, tx *postgres.Tx, jobIDs []int64, kept args) ([]int64, error) {
	arguments := jobRangeArgs(jobIDs)
	maps.Copy(arguments, kept)
	return postgres.All(ctx, tx, pgx.RowTo[int64], sql("unreferenced_jobs"), arguments)
}

// removeJobs removes those of some jobs that nothing keeps, with their inputs and results, and returns how many.
// Submissions wait until the transaction ends, and the look for references sees any that came before.
func removeJobs(ctx context.Context, tx *postgres.Tx, jobIDs []int64, kept args) (int64, error) {
	if len(jobIDs) == 0 {
		return 0, nil
	}
	tx.Queue(sql("hold_jobs"), nil)
	doomed, err := unreferencedJobs(ctx, tx, jobIDs, kept)
	if err != nil || len(doomed) == 0 {
		return 0, err
	}
	slices.Sort(doomed) // which is about their order on disk
	arguments := jobRangeArgs(doomed)
	arguments["below_version"] = nil
	tx.Queue(sql("hold_blocks"), arguments)
	tx.Queue(sql("remove_results"), arguments)
	return postgres.Value[int64](ctx, tx, sql("drop_jobs"), arguments)
}
