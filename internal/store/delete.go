package store

import (
	"context"
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5"
)

// hideBatch makes batch $1 vanish at once. RemoveDeleted removes its rows later, in small steps.
const hideBatch = `UPDATE batches SET state = 'deleted', public_id = NULL, idempotency_key = NULL WHERE id = $1`

// Delete cancels a batch and forgets it. Its results stay, unless withResults is set: then it
// returns once each of its jobs that nothing else refers to is gone. Any process finishes that if this one cannot.
func (s *Store) Delete(ctx context.Context, publicID string, withResults bool) error {
	id, err := s.BatchKey(ctx, publicID)
	if err != nil {
		return err
	}
	err = s.control(ctx, id, func(tx pgx.Tx) error {
		err := endAndAnnounce(ctx, tx, id)
		if err == nil && withResults {
			// The processes of schema 3 would remove the items of a deleted batch, and so lose track of its jobs.
			_, err = exec(ctx, tx, `UPDATE batches SET purging = true, public_id = NULL, idempotency_key = NULL WHERE id = $1`, id)
		} else if err == nil {
			_, err = exec(ctx, tx, hideBatch, id)
		}
		return err
	})
	if err != nil || !withResults {
		return err
	}
	return repeat(ctx, func(ctx context.Context) (bool, error) { return s.removeSome(ctx, id) })
}

// endAndAnnounce ends a batch that is about to be deleted, if it has not ended, so that its receivers hear of that first.
func endAndAnnounce(ctx context.Context, tx pgx.Tx, id int64) error {
	if err := cancel(ctx, tx, id); err != nil {
		return err
	}
	return announce(ctx, tx, []int64{id})
}

// dropSlices deletes the slices whose ids a query picks, with their items.
func dropSlices(pick string) string {
	return `
		WITH dropped AS (DELETE FROM slices WHERE id = ANY(ARRAY(` + pick + `)) RETURNING id, batch_id, first_index, last_index)
		DELETE FROM items WHERE ctid = ANY(ARRAY(SELECT i.ctid FROM dropped s, LATERAL (SELECT ctid FROM items WHERE ` + ofSlice + ` OFFSET 0) i))`
}

// RemoveDeleted removes a small part of some deleted batch, and reports whether there was one.
func (s *Store) RemoveDeleted(ctx context.Context) (bool, error) {
	id, err := one[*int64](ctx, s.pool, `SELECT coalesce((SELECT id FROM batches WHERE state = 'deleted' LIMIT 1), (SELECT id FROM batches WHERE purging LIMIT 1))`)
	if id == nil {
		return false, err
	}
	_, err = s.removeSome(ctx, *id)
	return err == nil, err
}

// removeSome is RemoveDeleted for one batch.
func (s *Store) removeSome(ctx context.Context, id int64) (bool, error) {
	err := s.transact(ctx, func(tx pgx.Tx) error {
		var purging bool
		if err := tx.QueryRow(ctx, `SELECT purging FROM batches WHERE id = $1 FOR UPDATE`, id).Scan(&purging); err != nil {
			return err
		}
		jobIDs, err := all(ctx, tx, pgx.RowTo[int64], dropSlices(`SELECT id FROM slices WHERE batch_id = $1 LIMIT 5`)+` RETURNING coalesce(job_id, 0)`, id)
		if err == nil && len(jobIDs) == 0 {
			_, err = exec(ctx, tx, `DELETE FROM batches WHERE id = $1`, id)
		} else if err == nil && purging {
			// Another deleted batch, whose rows have yet to go, keeps no job.
			_, err = deleteJobs(ctx, tx, jobIDs, `NOT EXISTS (
				SELECT FROM items i WHERE job_id = j.id AND (SELECT id = 0 OR public_id IS NOT NULL FROM batches WHERE id = i.batch_id) OFFSET 0)`)
		}
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// deleteJobs deletes those of some jobs j that meet a condition, with their inputs and results, and returns
// how many. Submissions wait meanwhile, and the condition sees any that came before. Its one argument, if any, is $1.
func deleteJobs(ctx context.Context, tx pgx.Tx, ids []int64, condition string, args ...any) (int64, error) {
	if _, err := exec(ctx, tx, holdJobs); err != nil {
		return 0, err
	}
	return one[int64](ctx, tx, `
		WITH gone AS (DELETE FROM jobs j WHERE id = ANY($`+strconv.Itoa(len(args)+1)+`) AND `+condition+` RETURNING id, blob_id),
			their_results AS (DELETE FROM results WHERE job_id = ANY(ARRAY(SELECT id FROM gone))),
			their_blobs AS (UPDATE blobs SET expires_at = now() WHERE id = ANY(ARRAY(SELECT blob_id FROM gone)))
		SELECT count(*) FROM gone`, append(args, ids)...)
}
