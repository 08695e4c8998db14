package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// SinglesBatch is the hidden batch that single jobs share.
const SinglesBatch = 0

// Singles is what became of some single submissions.
type Singles struct {
	Jobs    map[Hash]JobStatus
	Tickets []Ticket
}

// AddSingles submits jobs outside any visible batch, in one round trip. It queues none that has a
// current result, or that an earlier single submission awaits. Their blobs must have been renewed.
func (s *Store) AddSingles(ctx context.Context, items []NewItem, versions map[string]int) (added Singles, err error) {
	jobs := column(items, func(item NewItem) *NewJob { return item.Job })
	hashes := column(jobs, func(j *NewJob) []byte { return j.Hash[:] })
	// Writing in one order keeps concurrent submissions from deadlock.
	insert := `
		INSERT INTO jobs (hash, game, input, text_bytes, blob_id, tail)
		SELECT hash, game, input::json, text_bytes, nullif(blob_id, 0), tail
		FROM unnest($1::bytea[], $2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::bytea[]) j (hash, game, input, text_bytes, blob_id, tail)
		ORDER BY hash ON CONFLICT (hash) DO NOTHING`
	if slices.ContainsFunc(jobs, func(j *NewJob) bool { return j.Text.BlobID != 0 }) {
		insert = `WITH stored AS (` + insert + ` RETURNING blob_id) UPDATE blobs SET expires_at = NULL WHERE id = ANY(ARRAY(SELECT blob_id FROM stored))`
	}
	var found []JobStatus
	err = race(func(bool) error {
		added.Tickets, found = nil, nil
		var statements pgx.Batch
		statements.Queue(shareJobs)
		statements.Queue(insert,
			hashes, column(jobs, func(j *NewJob) string { return j.Game }), column(jobs, func(j *NewJob) string { return string(j.Input) }),
			column(jobs, func(j *NewJob) int64 { return j.Text.Bytes }), column(jobs, func(j *NewJob) int64 { return j.Text.BlobID }),
			column(jobs, func(j *NewJob) []byte { return j.Text.Tail }))
		planned := map[int][]NewItem{}
		for _, item := range items {
			planned[item.SliceNumber] = append(planned[item.SliceNumber], item)
		}
		for _, slice := range planned {
			collect(queueSingles(&statements, slice), &added.Tickets, scanTicket)
		}
		collect(statements.Queue(selectJobs+`WHERE j.hash = ANY($1)`, hashes, versions), &found, scanJobStatus)
		return send(ctx, s.pool, &statements)
	})
	added.Jobs = make(map[Hash]JobStatus, len(found))
	for _, job := range found {
		added.Jobs[job.Sum] = job
	}
	return added, err
}

// awaitsAsSingle picks the items i of job j that are single submissions, and pending.
const awaitsAsSingle = `i.job_id = j.id AND i.batch_id + 0 = 0 AND (SELECT state FROM slices WHERE id = i.slice_id) = 'pending'`

// queueSingles makes a slice of those of the items that need solving, and one of those that are cached.
// That one is their claim on their jobs, against a prune or a delete.
func queueSingles(statements *pgx.Batch, items []NewItem) *pgx.QueuedQuery {
	first := items[0]
	return statements.Queue(`
		WITH wanted AS (
			SELECT *, nextval('single_index') AS index
			FROM (SELECT id, coalesce((SELECT solver_version FROM results WHERE job_id = jobs.id), 0) >= $2 AS cached FROM jobs WHERE hash = ANY($1) OFFSET 0) j
			WHERE cached OR NOT EXISTS (SELECT FROM items i WHERE `+awaitsAsSingle+` AND (SELECT needs FROM slices WHERE id = i.slice_id) = $3 OFFSET 0)
		), made AS (
			INSERT INTO slices (batch_id, first_index, last_index, size, state, cached, needs, class)
			SELECT 0, min(index), max(index), count(*), CASE WHEN cached THEN 'solved' ELSE 'pending' END, cached, $3, $4 FROM wanted GROUP BY cached RETURNING *
		), their_items AS (
			INSERT INTO items (batch_id, index, slice_id, job_id) SELECT 0, index, made.id, wanted.id FROM wanted JOIN made USING (cached)
		)
		SELECT `+ticketColumns+` FROM made WHERE NOT cached`,
		column(items, func(item NewItem) []byte { return item.Job.Hash[:] }), first.Job.Version, first.Need.Skill, first.Need.storedClass())
}

// CancelSingles withdraws the single submissions of a job. It returns the
// windows of the jobs that shared a slice with one, whose lease it has ended.
func (s *Store) CancelSingles(ctx context.Context, jobID int64) (windows []Window, err error) {
	type shared struct {
		Slice
		Need
	}
	err = s.control(ctx, SinglesBatch, func(tx pgx.Tx) error {
		found, err := all(ctx, tx, pgx.RowToStructByPos[shared], `
			SELECT `+sliceColumns+`, needs, `+trackColumns+` FROM slices
			WHERE id = ANY(ARRAY(SELECT slice_id FROM items i, (SELECT $1::bigint id) j WHERE `+awaitsAsSingle+`)) AND state || '' = 'pending'
			FOR UPDATE`, jobID)
		if err != nil {
			return err
		}
		var statements pgx.Batch
		for _, slice := range found {
			if slice.Size == 1 {
				statements.Queue(`UPDATE slices SET `+cancelSlice+` WHERE id = $1`, slice.SliceID)
				continue
			}
			// A slice of singles names each job once.
			splitOff(&statements, slice.Slice, Remainder{Members: []Member{{jobID, 1}}, Need: slice.Need, State: model.Cancelled}, 0)
			statements.Queue(`UPDATE slices SET `+endLease+`, size = size - 1, queued_at = NULL WHERE id = $1`, slice.SliceID)
			windows = append(windows, Window{SinglesBatch, slice.Track})
		}
		return send(ctx, tx, &statements)
	})
	return windows, err
}
