package store

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// Every list of jobs or items is read in two steps. One statement picks the entries, and loadPage then fetches
// their jobs and results.

// pageBytes of inputs and answers end a page early, because one job can be very large.
const pageBytes = 1 << 20

// entry is what a page has picked.
type entry struct {
	jobID int64 // zero for an invalid item
	state model.State
}

// loadPage returns a job for each entry, or for as many of the first as fit a page. Only solved ones get a result.
func loadPage(ctx context.Context, tx *postgres.Tx, entries []entry) ([]model.Job, error) {
	if len(entries) == 0 {
		return []model.Job{}, nil
	}
	ids := column(entries, func(e entry) int64 { return e.jobID })
	rows, err := postgres.All(ctx, tx, pgx.RowToStructByPos[jobRow], sql("jobs_of_page"),
		args{"jobs": ids, "budget": pageBytes})
	if err != nil {
		return nil, err
	}
	jobs := make([]model.Job, 0, len(entries))
	var solved []int64
	for _, e := range entries {
		var job model.Job
		if len(rows) > 0 && rows[0].ID == e.jobID {
			if rows[0].Input == nil {
				break
			}
			job = rows[0].job()
			rows = rows[1:]
		}
		job.State = e.state
		jobs = append(jobs, job)
		if e.state == model.Solved {
			solved = append(solved, e.jobID)
		}
	}
	documents, err := documentsOf(ctx, tx, solved)
	if err != nil {
		return nil, err
	}
	for i := range jobs {
		if jobs[i].State != model.Solved {
			continue
		}
		if err := documents[entries[i].jobID].addTo(&jobs[i]); err != nil {
			return nil, err
		}
	}
	return jobs, nil
}

func documentsOf(ctx context.Context, tx *postgres.Tx, jobIDs []int64) (map[int64]resultRow, error) {
	if len(jobIDs) == 0 {
		return nil, nil
	}
	type row struct {
		JobID int64
		resultRow
	}
	rows, err := postgres.All(ctx, tx, pgx.RowToStructByPos[row], sql("documents_of_jobs"), jobRangeArgs(jobIDs))
	documents := make(map[int64]resultRow, len(rows))
	for _, r := range rows {
		documents[r.JobID] = r.resultRow
	}
	return documents, err
}

// jobRow is a job without its result.
type jobRow struct {
	ID        int64
	Hash      []byte
	Game      string
	CreatedAt time.Time
	Input     []byte
}

func (r jobRow) job() model.Job {
	return model.Job{
		Hash: hex.EncodeToString(r.Hash), Game: r.Game, CreatedAt: r.CreatedAt,
		Input: &model.Input{Value: json.RawMessage(r.Input)},
	}
}

// resultRow is a job's result. All its fields are nil if the job has none.
type resultRow struct {
	Version  *int
	SolvedAt *time.Time
	Document []byte
}

func (r resultRow) addTo(job *model.Job) error {
	if r.Document == nil {
		return nil
	}
	job.SolverVersion = *r.Version
	job.SolvedAt = *r.SolvedAt
	job.Result = &model.Result{}
	return job.Result.UnmarshalJSON(r.Document)
}
