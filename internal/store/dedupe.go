package store

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

// storedJob is a submitted job, and what the database has of it.
type storedJob struct {
	*NewJob
	id       int64
	version  int // of its result; zero for none
	solvedAt time.Time
	winners  uint16
}

// storeJobs inserts those of the items' jobs that are new, each once; without
// a look, it takes all for new. It returns the job of each item, or nil for an
// invalid one, and whether any was known.
func storeJobs(ctx context.Context, tx pgx.Tx, items []NewItem, look bool) (jobOf []*storedJob, known bool, err error) {
	jobOf, byHash := make([]*storedJob, len(items)), make(map[Hash]*storedJob, len(items))
	distinct := make([]*storedJob, 0, len(items))
	for i, item := range items {
		if item.Job == nil {
			continue
		}
		if jobOf[i] = byHash[item.Job.Hash]; jobOf[i] == nil {
			jobOf[i] = &storedJob{NewJob: item.Job}
			byHash[item.Job.Hash], distinct = jobOf[i], append(distinct, jobOf[i])
		}
	}
	if _, err = exec(ctx, tx, shareJobs); err == nil && look {
		err = findJobs(ctx, tx, distinct, byHash)
	}
	fresh := slices.DeleteFunc(distinct, func(j *storedJob) bool { return j.id != 0 })
	if err == nil && len(fresh) > 0 {
		err = insertJobs(ctx, tx, fresh)
	}
	return jobOf, len(fresh) < len(byHash), err
}

func findJobs(ctx context.Context, tx pgx.Tx, jobs []*storedJob, byHash map[Hash]*storedJob) error {
	rows, _ := tx.Query(ctx, `
		SELECT j.hash, j.id, coalesce(r.solver_version, 0), coalesce(r.solved_at, now()), coalesce(r.winners, 0)
		FROM jobs j LEFT JOIN LATERAL (SELECT solver_version, solved_at, winners FROM results WHERE job_id = j.id OFFSET 0) r ON true
		WHERE j.hash = ANY($1)`, column(jobs, func(j *storedJob) []byte { return j.Hash[:] }))
	var hash []byte
	var found storedJob
	_, err := pgx.ForEachRow(rows, []any{&hash, &found.id, &found.version, &found.solvedAt, &found.winners}, func() error {
		job := byHash[Hash(hash)]
		job.id, job.version, job.solvedAt, job.winners = found.id, found.version, found.solvedAt, found.winners
		return nil
	})
	return err
}

func insertJobs(ctx context.Context, tx pgx.Tx, jobs []*storedJob) error {
	ids, err := one[[]int64](ctx, tx, `SELECT array_agg(nextval('jobs_id_seq')) FROM generate_series(1, $1::int)`, len(jobs))
	if err != nil {
		return err
	}
	for i, job := range jobs {
		job.id = ids[i]
	}
	// Writing in one order keeps concurrent submissions from deadlock.
	slices.SortFunc(jobs, func(a, b *storedJob) int { return bytes.Compare(a.Hash[:], b.Hash[:]) })
	var blobs []int64
	rows := newCopier("jobs", "id, hash, game, input, text_bytes, blob_id, tail")
	for _, job := range jobs {
		rows.row()
		rows.number(bigint, job.id)
		rows.bytes(job.Hash[:])
		rows.text(job.Game)
		rows.bytes(job.Input)
		rows.number(bigint, job.Text.Bytes)
		rows.numberIf(job.Text.BlobID != 0, bigint, job.Text.BlobID)
		rows.bytes(job.Text.Tail)
		if job.Text.BlobID != 0 {
			blobs = append(blobs, job.Text.BlobID)
		}
	}
	if err := rows.send(ctx, tx); err != nil {
		return err
	}
	return keepBlobs(ctx, tx, blobs)
}
