package store

import (
	"bytes"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
)

// NewJob is a game as submitted.
type NewJob struct {
	Hash    Hash
	Game    string
	Version int    // of the solver; an older result does not count as cached
	Input   []byte // model.Input as JSON
	Text    Text
}

// submittedJob is a NewJob, and what the database has of it.
type submittedJob struct {
	*NewJob
	id     int64
	isNew  bool
	result StoredResult
}

func (j *submittedJob) isCached() bool { return j.result.Version >= j.Version }

// submittedJobs are the distinct jobs of some items.
type submittedJobs struct {
	all    []*submittedJob // in the order of their first items
	ofItem []*submittedJob // nil for an invalid item
	known  []int64         // the ids of those that were stored before

	expectNew bool // so they were not looked up
}

// findJobs gives the jobs of some items their ids and stored results. Nothing can delete them until the
// transaction ends. If expectNew is set, it takes them all for new without a look.
func findJobs(ctx context.Context, tx *postgres.Tx, items []NewItem, expectNew bool) (*submittedJobs, error) {
	jobs := distinctJobs(items)
	jobs.expectNew = expectNew
	tx.Queue(sql("share_jobs"), nil)
	statement := sql("number_jobs")
	arguments := args{"count": len(jobs.all)}
	if !expectNew {
		statement = sql("find_or_number_jobs")
		arguments = args{"hashes": column(jobs.all, func(j *submittedJob) []byte { return j.Hash[:] })}
	}
	tx.Queue(statement, arguments).Query(func(rows pgx.Rows) error {
		for i := 0; rows.Next(); i++ {
			job := jobs.all[i]
			if err := rows.Scan(&job.id, &job.isNew); err != nil {
				return err
			}
			if !job.isNew {
				jobs.known = append(jobs.known, job.id)
			}
		}
		return rows.Err()
	})
	if err := tx.Flush(ctx); err != nil || len(jobs.known) == 0 {
		return jobs, err
	}
	results, err := storedResults(ctx, tx, jobs.known)
	for _, job := range jobs.all {
		job.result = results[job.id]
	}
	return jobs, err
}

func storedResults(ctx context.Context, tx *postgres.Tx, jobIDs []int64) (map[int64]StoredResult, error) {
	runs, err := postgres.All(ctx, tx, pgx.RowToStructByPos[storedRun], sql("runs_in_ranges"), jobRangeArgs(jobIDs))
	return resultsIn(runs, jobIDs), err
}

func distinctJobs(items []NewItem) *submittedJobs {
	jobs := &submittedJobs{all: make([]*submittedJob, 0, len(items)), ofItem: make([]*submittedJob, len(items))}
	byHash := make(map[Hash]*submittedJob, len(items))
	for i, item := range items {
		if item.Job == nil {
			continue
		}
		job := byHash[item.Job.Hash]
		if job == nil {
			job = &submittedJob{NewJob: item.Job}
			byHash[job.Hash] = job
			jobs.all = append(jobs.all, job)
		}
		jobs.ofItem[i] = job
	}
	return jobs
}

// addNewJobs stores those of the jobs that are new. If another transaction has stored one since the look,
// this one loses the race for its hash, and runs again.
func addNewJobs(ctx context.Context, tx *postgres.Tx, jobs *submittedJobs) error {
	fresh := slices.DeleteFunc(slices.Clone(jobs.all), func(j *submittedJob) bool { return !j.isNew })
	if len(fresh) == 0 {
		return nil
	}
	// Writing in order of hashes keeps submissions that overlap from deadlock. But where none is expected to,
	// the order of ids is quicker to read back, and packs their index. A wrong guess costs one attempt.
	if !jobs.expectNew {
		slices.SortFunc(fresh, func(a, b *submittedJob) int { return bytes.Compare(a.Hash[:], b.Hash[:]) })
	}
	blobs := column(fresh, func(j *submittedJob) int64 { return j.Text.BlobID })
	if err := keepBlobs(ctx, tx, blobs); err != nil {
		return err
	}
	if len(fresh) >= manyRows {
		return copyJobs(ctx, tx, fresh)
	}
	tx.Queue(sql("add_jobs"), args{
		"jobs":       column(fresh, func(j *submittedJob) int64 { return j.id }),
		"hashes":     column(fresh, func(j *submittedJob) []byte { return j.Hash[:] }),
		"games":      column(fresh, func(j *submittedJob) string { return j.Game }),
		"inputs":     column(fresh, func(j *submittedJob) []byte { return j.Input }),
		"text_bytes": column(fresh, func(j *submittedJob) int64 { return j.Text.Bytes }),
		"tails":      column(fresh, func(j *submittedJob) []byte { return j.Text.Tail }),
		"blobs":      blobs,
	})
	return nil
}

// copyJobs is add_jobs for many.
func copyJobs(ctx context.Context, tx *postgres.Tx, jobs []*submittedJob) error {
	columns := []string{"id", "hash", "game", "input", "text_bytes", "blob_id", "tail"}
	return tx.Copy(ctx, "jobs", columns, pgx.CopyFromSlice(len(jobs), func(i int) ([]any, error) {
		j := jobs[i]
		return []any{j.id, j.Hash[:], j.Game, j.Input, j.Text.Bytes, orNull(j.Text.BlobID), j.Text.Tail}, nil
	}))
}
