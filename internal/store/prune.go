package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Pruned counts what a prune removed, or would remove.
type Pruned struct {
	Batches, Sweeps, Jobs int64
	Bytes                 int64 // an estimate, of a dry run only
}

// Conditions for a prune whose cutoff is $1.
const (
	// finishedBefore picks batches and sweeps b.
	finishedBefore = shownID + ` IS NOT NULL AND b.state <> 'receiving' AND b.changed_at < $1
		AND NOT EXISTS (SELECT FROM slices WHERE batch_id = b.id AND (state = 'pending' OR changed_at >= $1) OFFSET 0)`
	// oldSingle picks slices.
	oldSingle = `batch_id = 0 AND state <> 'pending' AND changed_at < $1`
	// oldJob picks jobs j.
	oldJob = `j.created_at < $1 AND NOT EXISTS (SELECT FROM results WHERE job_id = j.id AND solved_at >= $1 OFFSET 0)`
	// unreferenced picks jobs j.
	unreferenced = `NOT EXISTS (SELECT FROM items WHERE job_id = j.id OFFSET 0)`
)

// Prune removes the batches and sweeps that finished more than an age ago, and then the
// jobs that old which no batch refers to, with their inputs and results. It
// works in short transactions, and is safe beside live traffic.
func (s *Store) Prune(ctx context.Context, age time.Duration, dryRun bool) (p Pruned, err error) {
	cutoff, err := one[time.Time](ctx, s.pool, `SELECT now() - $1::interval`, age)
	if err != nil {
		return p, err
	}
	var batches, sweeps []int64
	err = s.pool.QueryRow(ctx, `SELECT coalesce(array_agg(id) FILTER (WHERE sweep_id IS NULL), '{}'), array_agg(id) FILTER (WHERE sweep_id IS NOT NULL)
		FROM batches b WHERE `+finishedBefore, cutoff).Scan(&batches, &sweeps)
	if err != nil {
		return p, translate(err)
	}
	if dryRun {
		return s.foresee(ctx, cutoff, batches, sweeps)
	}
	if p.Sweeps, err = s.dropFinished(ctx, cutoff, sweeps, dropSweep); err == nil {
		err = repeat(ctx, s.RemoveUnaskedRows)
	}
	if err == nil {
		p.Batches, err = s.pruneBatches(ctx, cutoff, batches)
	}
	if err != nil {
		return p, err
	}
	if p.Jobs, err = s.pruneJobs(ctx, cutoff); err != nil {
		return p, err
	}
	return p, repeat(ctx, s.RemoveExpiredBlob)
}

// foresee counts what a prune would remove. The constants are the bytes of a row beyond its values, with its indexes.
func (s *Store) foresee(ctx context.Context, cutoff time.Time, batches, sweeps []int64) (Pruned, error) {
	p := Pruned{Batches: int64(len(batches)), Sweeps: int64(len(sweeps))}
	err := s.pool.QueryRow(ctx, `
		SELECT count(*), coalesce(sum(
			190 + pg_column_size(tail) + pg_column_size(input) + coalesce((SELECT 200 + pg_column_size(result) FROM results WHERE job_id = j.id), 0) +
			coalesce((SELECT sum(pg_column_size(data)) FROM blob_pieces WHERE blob_id = j.blob_id), 0)), 0)::bigint +
			(SELECT coalesce(sum(128 + coalesce(pg_column_size(name) + CASE file_run WHEN 0 THEN 0 ELSE 230 END, 0)), 0) FROM items WHERE batch_id = ANY($2)) +
			(SELECT 400 * count(*) FROM slices WHERE `+oldSingle+`) +
			(SELECT coalesce(sum(pg_column_size(subject) + (SELECT coalesce(sum(80 + length(data)), 0) FROM sweep_rows WHERE question_id = q.id)), 0)::bigint
				FROM sweep_questions q WHERE ARRAY(SELECT id FROM batches WHERE question_id = q.id) <@ $3)
		FROM jobs j WHERE `+oldJob+` AND NOT EXISTS (
			SELECT FROM items i WHERE job_id = j.id AND i.batch_id <> ALL($2)
				AND NOT EXISTS (SELECT FROM slices WHERE id = i.slice_id AND (`+oldSingle+` OR (SELECT id > 0 AND public_id IS NULL FROM batches WHERE id = batch_id))))`,
		cutoff, batches, sweeps).Scan(&p.Jobs, &p.Bytes)
	return p, translate(err)
}

// dropFinished drops those of some batches that have not been retried since they were picked.
func (s *Store) dropFinished(ctx context.Context, cutoff time.Time, ids []int64, drop func(context.Context, pgx.Tx, int64) error) (dropped int64, err error) {
	for _, id := range ids {
		var finished int64
		err := s.control(ctx, id, func(tx pgx.Tx) (err error) {
			if finished, err = exec(ctx, tx, `SELECT FROM batches b WHERE id = $2 AND `+finishedBefore, cutoff, id); err != nil || finished == 0 {
				return err
			}
			return drop(ctx, tx, id)
		})
		if err != nil {
			return dropped, err
		}
		dropped += finished
	}
	return dropped, nil
}

func (s *Store) pruneBatches(ctx context.Context, cutoff time.Time, ids []int64) (pruned int64, err error) {
	pruned, err = s.dropFinished(ctx, cutoff, ids, func(ctx context.Context, tx pgx.Tx, id int64) error {
		_, err := exec(ctx, tx, hideBatch, id)
		return err
	})
	if err != nil {
		return pruned, err
	}
	if err := repeat(ctx, s.RemoveDeleted); err != nil {
		return pruned, err
	}
	return pruned, repeat(ctx, func(ctx context.Context) (bool, error) {
		n, err := exec(ctx, s.pool, dropSlices(`SELECT id FROM slices WHERE `+oldSingle+` ORDER BY last_index LIMIT 1000`), cutoff)
		return n > 0, err
	})
}

func (s *Store) pruneJobs(ctx context.Context, cutoff time.Time) (pruned int64, err error) {
	var after int64
	err = repeat(ctx, func(ctx context.Context) (bool, error) {
		ids, err := all(ctx, s.pool, pgx.RowTo[int64], `SELECT id FROM jobs j WHERE id > $2 AND `+oldJob+` AND `+unreferenced+` ORDER BY id LIMIT 1000`, cutoff, after)
		if err != nil || len(ids) == 0 {
			return false, err
		}
		after = ids[len(ids)-1]
		// Submissions wait only for this second look, which finds any that came meanwhile.
		return true, s.transact(ctx, func(tx pgx.Tx) error {
			n, err := deleteJobs(ctx, tx, ids, oldJob+` AND `+unreferenced, cutoff)
			pruned += n
			return err
		})
	})
	return pruned, err
}

// repeat takes steps until one finds nothing to do.
func repeat(ctx context.Context, step func(context.Context) (bool, error)) error {
	for {
		if more, err := step(ctx); err != nil || !more {
			return err
		}
	}
}
