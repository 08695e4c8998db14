package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// Pruning says what a prune removes.
type Pruning struct {
	Age time.Duration // only what finished longer ago than this

	// Labels limits the prune to the batches and sweeps that have them all, and to the jobs of those batches.
	// Single submissions have no label, and so they stay.
	Labels []string
	// ExceptLabels spares each batch and sweep that has any of them.
	ExceptLabels []string

	DryRun bool
	// AfterStep, if set, is told what has been removed so far. An error ends the prune.
	AfterStep func(Pruned) error
}

// Pruned counts what a prune removed, or would remove.
type Pruned struct {
	Batches, Sweeps, Jobs int64
	Bytes                 int64 // an estimate, of a dry run only
}

// prune is one run of Prune.
type prune struct {
	*Store
	Pruning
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
func (s *Store) Prune(ctx context.Context, what Pruning) (Pruned, error) {
	cutoff, err := postgres.Value[time.Time](ctx, s.DB, sql("prune_cutoff"), args{"age": what.Age})
	if err != nil {
		return Pruned{}, err
	}
	p := &prune{Store: s, Pruning: what, cutoff: cutoff}
	var finished []finishedBatch
	err = s.Snapshot(ctx, func(tx *postgres.Tx) (err error) {
		finished, err = p.finishedBatches(ctx, tx, nil)
		return err
	})
	switch {
	case err != nil:
	case p.DryRun:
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
		args{"cutoff": p.cutoff, "batch": only, "labels": p.Labels, "except_labels": p.ExceptLabels})
}

func (p *prune) count(b finishedBatch) {
	if b.IsSweep {
		p.removed.Sweeps++
	} else {
		p.removed.Batches++
	}
}

// isByLabel reports whether the prune takes only the jobs of the batches that it removes, as a delete does.
func (p *prune) isByLabel() bool { return len(p.Labels) > 0 }

func (p *prune) report() error {
	if p.AfterStep == nil {
		return nil
	}
	return p.AfterStep(p.removed)
}

// finish repeats each of some steps in turn, until it finds nothing more to do.
func (p *prune) finish(ctx context.Context, steps ...func(context.Context) (more bool, err error)) error {
	for _, step := range steps {
		err := repeat(ctx, func(ctx context.Context) (bool, error) {
			if err := p.report(); err != nil {
				return false, err
			}
			return step(ctx)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *prune) carryOut(ctx context.Context, finished []finishedBatch) error {
	for _, b := range finished {
		if err := p.dropBatch(ctx, b); err != nil {
			return err
		}
	}
	if !p.isByLabel() {
		if err := p.dropOldJobs(ctx); err != nil {
			return err
		}
	}
	return p.finishDeletes(ctx)
}

// finishDeletes does at once what the background loops would do bit by bit.
func (p *prune) finishDeletes(ctx context.Context) error {
	return p.finish(ctx, p.RemoveUnaskedRows, p.RemoveDeleted, p.RemoveExpiredBlob)
}

// Compact gives back the disk of all that has been removed. Each table is out of use while it is rewritten.
func (s *Store) Compact(ctx context.Context, progress func(message string)) error {
	if err := (&prune{Store: s}).finishDeletes(ctx); err != nil {
		return err
	}
	return s.RewriteTables(ctx, progress)
}

// UnusedLabels returns those of some labels that no batch or sweep has.
func (s *Store) UnusedLabels(ctx context.Context, labels []string) ([]string, error) {
	return postgres.All(ctx, s.DB, pgx.RowTo[string], sql("unused_labels"), args{"labels": labels})
}

// DiskBytes returns the size of the database.
func (s *Store) DiskBytes(ctx context.Context) (int64, error) {
	return postgres.Value[int64](ctx, s.DB, sql("database_bytes"), nil)
}

// dropOldJobs removes the single submissions from before the cutoff, and then each old job that nothing keeps.
// The deleted batches' items go first, which leaves fewer to look through.
func (p *prune) dropOldJobs(ctx context.Context) error {
	if err := p.finish(ctx, p.RemoveDeleted, p.dropOldSingles); err != nil {
		return err
	}
	kept := p.keeping(nil)
	return p.eachUnreferenced(ctx, kept, func(jobIDs []int64) error {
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
		return hideBatch(ctx, tx, b.ID, p.isByLabel())
	})
	if err != nil || len(still) == 0 {
		return err
	}
	p.count(b)
	if b.IsSweep || !p.isByLabel() {
		return p.report()
	}
	before := p.removed.Jobs
	return p.purge(ctx, b.ID, func(sofar model.Removal) error {
		p.removed.Jobs = before + sofar.Jobs
		return p.report()
	})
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
	kept := args{"submitted_since": p.cutoff, "solved_since": p.cutoff}
	if p.isByLabel() {
		kept = maps.Clone(keptFromADelete)
	}
	kept["leaving"] = append([]int64{}, leaving...)
	return kept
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
		if err == nil {
			err = p.report()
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
	ofBatches := args{"batches": leaving, "cutoff": p.cutoff}
	if p.isByLabel() {
		ofBatches["cutoff"] = nil
	}
	if err := p.addBytes(ctx, sql("bytes_of_batches"), ofBatches); err != nil {
		return err
	}
	return p.eachUnreferenced(ctx, p.keeping(leaving), func(jobIDs []int64) (err error) {
		if p.isByLabel() {
			if jobIDs, err = p.jobsInBatches(ctx, jobIDs, leaving); err != nil {
				return err
			}
		}
		p.removed.Jobs += int64(len(jobIDs))
		return p.addBytes(ctx, sql("bytes_of_jobs"), jobRangeArgs(jobIDs))
	})
}

func (p *prune) jobsInBatches(ctx context.Context, jobIDs, batchIDs []int64) (found []int64, err error) {
	arguments := jobRangeArgs(jobIDs)
	arguments["leaving"] = batchIDs
	err = p.Snapshot(ctx, func(tx *postgres.Tx) error {
		tx.PlanAfresh()
		found, err = postgres.All(ctx, tx, pgx.RowTo[int64], sql("jobs_in_batches"), arguments)
		return err
	})
	return found, err
}

func (p *prune) addBytes(ctx context.Context, estimate postgres.Statement, arguments args) error {
	return p.Snapshot(ctx, func(tx *postgres.Tx) error {
		tx.PlanAfresh()
		bytes, err := postgres.Value[int64](ctx, tx, estimate, arguments)
		p.removed.Bytes += bytes
		return err
	})
}
