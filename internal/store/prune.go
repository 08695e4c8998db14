package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
)

// Pruned counts what a prune removed, or would remove.
type Pruned struct {
	Batches, Sweeps, Jobs int64
	Bytes                 int64 // an estimate, of a dry run only
}

// prune is one run of Prune.
type prune struct {
	*Store
	cutoff  time.Time
	removed Pruned
}

// finishedBatch is a batch or a sweep that is old enough to go.
type finishedBatch struct {
	ID      int64
	IsSweep bool
}

// pruneStep is how many jobs, or single submissions, one transaction looks at.
const pruneStep = 4096

// Prune removes the batches and sweeps that finished more than an age ago, and then the jobs that old which no
// batch refers to, with their inputs and results. It works in short transactions, and is safe beside live traffic.
func (s *Store) Prune(ctx context.Context, age time.Duration, dryRun bool) (Pruned, error) {
	cutoff, err := postgres.Value[time.Time](ctx, s.DB, sql("prune_cutoff"), args{"age": age})
	if err != nil {
		return Pruned{}, err
	}
	p := &prune{Store: s, cutoff: cutoff}
	var finished []finishedBatch
	err = s.Snapshot(ctx, func(tx *postgres.Tx) (err error) {
		finished, err = p.finishedBatches(ctx, tx, nil)
		return err
	})
	switch {
	case err != nil:
	case dryRun:
		err = p.foresee(ctx, finished)
	default:
		err = p.carryOut(ctx, finished)
	}
	return p.removed, err
}

// finishedBatches looks at one batch, or at all if that is nil.
func (p *prune) finishedBatches(ctx context.Context, tx *postgres.Tx, only *int64) ([]finishedBatch, error) {
	tx.PlanAfresh()
	return postgres.All(ctx, tx, pgx.RowToStructByPos[finishedBatch], sql("finished_batches"),
		args{"cutoff": p.cutoff, "batch": only})
}

func (p *prune) count(b finishedBatch) {
	if b.IsSweep {
		p.removed.Sweeps++
	} else {
		p.removed.Batches++
	}
}

func (p *prune) carryOut(ctx context.Context, finished []finishedBatch) error {
	for _, b := range finished {
		if err := p.dropBatch(ctx, b); err != nil {
			return err
		}
	}
	steps := []func(context.Context) (bool, error){p.RemoveUnaskedRows, p.RemoveDeleted, p.dropOldSingles}
	for _, step := range steps {
		if err := repeat(ctx, step); err != nil {
			return err
		}
	}
	kept := p.keeping(nil)
	err := p.eachUnreferenced(ctx, kept, func(jobIDs []int64) error {
		// Submissions wait only for this second look, which finds any that came since the first.
		var removed int64
		err := p.Transact(ctx, func(tx *postgres.Tx) (err error) {
			tx.PlanAfresh()
			removed, err = removeJobs(ctx, tx, jobIDs, kept)
			return err
		})
		if err == nil {
			p.removed.Jobs += removed
		}
		return err
	})
	if err != nil {
		return err
	}
	return repeat(ctx, p.RemoveExpiredBlob)
}

// dropBatch drops a batch or a sweep, unless it has been retried since it was picked.
func (p *prune) dropBatch(ctx context.Context, b finishedBatch) error {
	var still []finishedBatch
	err := p.control(ctx, b.ID, func(tx *postgres.Tx) (err error) {
		still, err = p.finishedBatches(ctx, tx, &b.ID)
		switch {
		case err != nil || len(still) == 0:
			return err
		case b.IsSweep:
			return dropSweep(ctx, tx, b.ID)
		}
		return hideBatch(ctx, tx, b.ID, false)
	})
	if err == nil && len(still) > 0 {
		p.count(b)
	}
	return err
}

// dropOldSingles forgets some single submissions from before the cutoff, and reports whether there were any.
func (p *prune) dropOldSingles(ctx context.Context) (more bool, err error) {
	arguments := args{"cutoff": p.cutoff, "limit": pruneStep}
	err = p.Transact(ctx, func(tx *postgres.Tx) error {
		tx.PlanAfresh()
		runs, err := postgres.Exec(ctx, tx, sql("drop_old_single_slices"), arguments)
		if err != nil {
			return err
		}
		hits, err := postgres.Exec(ctx, tx, sql("drop_old_cache_hits"), arguments)
		more = runs+hits > 0
		return err
	})
	return more, err
}

// keeping returns the arguments of unreferenced_jobs for this prune. The batches that are leaving keep no job.
func (p *prune) keeping(leaving []int64) args {
	return args{"submitted_since": p.cutoff, "solved_since": p.cutoff, "leaving": append([]int64{}, leaving...)}
}

// eachUnreferenced goes through all jobs, and passes on some at a time of those that are old, and that nothing keeps.
func (p *prune) eachUnreferenced(ctx context.Context, kept args, take func(jobIDs []int64) error) error {
	type stretch struct {
		Last *int64
		Old  []int64
	}
	for after := new(int64(-1)); after != nil; {
		var unreferenced []int64
		err := p.Snapshot(ctx, func(tx *postgres.Tx) error {
			tx.PlanAfresh()
			next, err := postgres.One(ctx, tx, pgx.RowToStructByPos[stretch], sql("old_jobs_after"),
				args{"after": *after, "cutoff": p.cutoff, "limit": pruneStep})
			after = next.Last
			if err != nil || len(next.Old) == 0 {
				return err
			}
			unreferenced, err = unreferencedJobs(ctx, tx, next.Old, kept)
			return err
		})
		if err == nil && len(unreferenced) > 0 {
			slices.Sort(unreferenced)
			err = take(unreferenced)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// foresee counts what carryOut would remove.
func (p *prune) foresee(ctx context.Context, finished []finishedBatch) error {
	for _, b := range finished {
		p.count(b)
	}
	leaving := column(finished, func(b finishedBatch) int64 { return b.ID })
	if err := p.addBytes(ctx, sql("bytes_of_batches"), args{"batches": leaving, "cutoff": p.cutoff}); err != nil {
		return err
	}
	return p.eachUnreferenced(ctx, p.keeping(leaving), func(jobIDs []int64) error {
		p.removed.Jobs += int64(len(jobIDs))
		return p.addBytes(ctx, sql("bytes_of_jobs"), jobRangeArgs(jobIDs))
	})
}

func (p *prune) addBytes(ctx context.Context, estimate postgres.Statement, arguments args) error {
	return p.Snapshot(ctx, func(tx *postgres.Tx) error {
		tx.PlanAfresh()
		bytes, err := postgres.Value[int64](ctx, tx, estimate, arguments)
		p.removed.Bytes += bytes
		return err
	})
}
