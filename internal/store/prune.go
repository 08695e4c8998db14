package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// dropSlices deletes the slices whose ids a query picks, with their items.
func dropSlices(pick string) string {
	return `
		WITH dropped AS (DELETE FROM slices WHERE id = ANY(ARRAY(` + pick + `)) RETURNING id, batch_id, first_index, last_index)
		DELETE FROM items WHERE ctid = ANY(ARRAY(
			SELECT i.ctid FROM dropped s, LATERAL (
				SELECT ctid FROM items WHERE batch_id = s.batch_id AND index BETWEEN s.first_index AND s.last_index AND slice_id = s.id OFFSET 0
			) i))`
}

// RemoveDeleted removes a small part of some deleted batch, and reports whether there was one.
func (s *Store) RemoveDeleted(ctx context.Context) (bool, error) {
	err := s.transact(ctx, func(tx pgx.Tx) error {
		id, err := one[int64](ctx, tx, `SELECT id FROM batches WHERE state = 'deleted' LIMIT 1 FOR UPDATE`)
		if err != nil {
			return err
		}
		n, err := exec(ctx, tx, dropSlices(`SELECT id FROM slices WHERE batch_id = $1 LIMIT 10`), id)
		if err == nil && n == 0 {
			_, err = exec(ctx, tx, `DELETE FROM batches WHERE id = $1`, id)
		}
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// Pruned counts what a prune removed, or would remove.
type Pruned struct{ Batches, Jobs int64 }

// Conditions for a prune whose cutoff is $1.
const (
	// finishedBefore picks batches b.
	finishedBefore = `b.public_id IS NOT NULL AND b.state <> 'receiving' AND b.changed_at < $1
		AND NOT EXISTS (SELECT FROM slices WHERE batch_id = b.id AND (state = 'pending' OR changed_at >= $1) OFFSET 0)`
	// oldSingle picks slices.
	oldSingle = `batch_id = 0 AND state <> 'pending' AND changed_at < $1`
	// oldJob picks jobs j.
	oldJob = `j.created_at < $1 AND NOT EXISTS (SELECT FROM results WHERE job_id = j.id AND solved_at >= $1 OFFSET 0)`
	// unreferenced picks jobs j.
	unreferenced = `NOT EXISTS (SELECT FROM items WHERE job_id = j.id OFFSET 0)`
)

// Prune removes the batches that finished more than an age ago, and then the
// jobs that old which no batch refers to, with their inputs and results. It
// works in short transactions, and is safe beside live traffic.
func (s *Store) Prune(ctx context.Context, age time.Duration, dryRun bool) (p Pruned, err error) {
	cutoff, err := one[time.Time](ctx, s.pool, `SELECT now() - $1::interval`, age)
	if err != nil {
		return p, err
	}
	batches, err := all(ctx, s.pool, pgx.RowTo[int64], `SELECT id FROM batches b WHERE `+finishedBefore, cutoff)
	if err != nil {
		return p, err
	}
	if dryRun {
		p.Batches = int64(len(batches))
		p.Jobs, err = one[int64](ctx, s.pool, `
			SELECT count(*) FROM jobs j WHERE `+oldJob+` AND NOT EXISTS (
				SELECT FROM items i WHERE job_id = j.id AND i.batch_id <> ALL($2)
					AND NOT EXISTS (SELECT FROM slices WHERE id = i.slice_id AND (`+oldSingle+` OR (SELECT state FROM batches WHERE id = batch_id) = 'deleted')))`, cutoff, batches)
		return p, err
	}
	if p.Batches, err = s.pruneBatches(ctx, cutoff, batches); err != nil {
		return p, err
	}
	if p.Jobs, err = s.pruneJobs(ctx, cutoff); err != nil {
		return p, err
	}
	return p, repeat(ctx, s.RemoveExpiredBlob)
}

func (s *Store) pruneBatches(ctx context.Context, cutoff time.Time, ids []int64) (pruned int64, err error) {
	for _, id := range ids {
		err := s.control(ctx, id, func(tx pgx.Tx) error {
			// It may have been retried since it was picked.
			finished, err := exec(ctx, tx, `SELECT FROM batches b WHERE id = $2 AND `+finishedBefore, cutoff, id)
			if err == nil && finished > 0 {
				_, err = exec(ctx, tx, hideBatch, id)
				pruned++
			}
			return err
		})
		if err != nil {
			return pruned, err
		}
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
			if _, err := exec(ctx, tx, holdJobs); err != nil {
				return err
			}
			n, err := one[int64](ctx, tx, `
				WITH gone AS (DELETE FROM jobs j WHERE id = ANY($2) AND `+oldJob+` AND `+unreferenced+` RETURNING id, blob_id),
					their_results AS (DELETE FROM results WHERE job_id = ANY(ARRAY(SELECT id FROM gone))),
					their_blobs AS (UPDATE blobs SET expires_at = now() WHERE id = ANY(ARRAY(SELECT blob_id FROM gone)))
				SELECT count(*) FROM gone`, cutoff, ids)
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
