package store

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"cairn/internal/postgres"
)

// Delete cancels a batch and forgets it. Its results stay, unless withResults is set: then it returns once each
// of its jobs that nothing else refers to is gone. The background loops finish that if this process cannot.
func (s *Store) Delete(ctx context.Context, publicID string, withResults bool) error {
	id, err := s.BatchID(ctx, publicID)
	if err != nil {
		return err
	}
	err = s.control(ctx, id, func(tx *postgres.Tx) error {
		if err := cancel(ctx, tx, id); err != nil {
			return err
		}
		return hideBatch(ctx, tx, id, withResults)
	})
	if err != nil || !withResults {
		return err
	}
	return repeat(ctx, func(ctx context.Context) (bool, error) { return s.removeSome(ctx, id) })
}

// hideBatch makes a batch that has ended vanish. Its receivers first get the event of that ending, if it is still owed.
func hideBatch(ctx context.Context, tx *postgres.Tx, id int64, withResults bool) error {
	if err := announce(ctx, tx, []int64{id}); err != nil {
		return err
	}
	tx.Queue(sql("hide_batch"), args{"batch": id, "purging": withResults})
	return nil
}

// RemoveDeleted removes a small part of some deleted batch, and reports whether there was one.
func (s *Store) RemoveDeleted(ctx context.Context) (bool, error) {
	ids, err := postgres.All(ctx, s.DB, pgx.RowTo[int64], sql("a_deleted_batch"), nil)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	_, err = s.removeSome(ctx, ids[0])
	return err == nil, err
}

// One transaction removes so many slices of a deleted batch, or rows of its names.
const (
	slicesAtOnce = 5
	namesAtOnce  = 10_000
)

// removeSome is RemoveDeleted for one batch. Its slices go first, then its names, and then the batch itself.
func (s *Store) removeSome(ctx context.Context, id int64) (bool, error) {
	err := s.Transact(ctx, func(tx *postgres.Tx) error {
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
			_, err := removeJobs(ctx, tx, slices.Concat(runs...), keptFromADelete)
			return err
		}
		names, err := postgres.Exec(ctx, tx, sql("drop_names_of_batch"), args{"batch": id, "limit": namesAtOnce})
		if names == 0 {
			tx.Queue(sql("drop_batch"), args{"batch": id})
		}
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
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
