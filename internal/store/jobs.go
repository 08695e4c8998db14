package store

import (
	"bytes"
	"context"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Hash is a job's identity.
type Hash [32]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Text says where a job's canonical text is: the pieces of a blob, if it has
// one, and then a tail.
type Text struct {
	Bytes  int64
	BlobID int64 // zero for none
	Tail   []byte
}

// NewJob is a game as submitted.
type NewJob struct {
	Hash    Hash
	Game    string
	Version int    // of the solver; an older result does not count as cached
	Input   []byte // model.Input as JSON
	Text    Text
}

// JobStatus is a job, and whether a worker still owes it a result.
type JobStatus struct {
	model.Job
	Owed bool // also true of a solved job that awaits a newer solver
}

// Job returns the job with a hash. versions are those of the current solvers.
func (s *Store) Job(ctx context.Context, hash Hash, versions map[string]int) (JobStatus, error) {
	var row jobRow
	var state *model.State
	// The slice that speaks for a job is a pending one, or else the last to change.
	err := s.pool.QueryRow(ctx, `
		SELECT `+jobColumns+`, s.state, s.error
		FROM jobs j
		LEFT JOIN results r ON r.job_id = j.id
		LEFT JOIN LATERAL (
			SELECT s.state, s.error
			FROM (SELECT DISTINCT slice_id FROM items WHERE job_id = j.id) i,
				LATERAL (SELECT * FROM slices WHERE id = i.slice_id LIMIT 1) s
			WHERE coalesce(r.solver_version, 0) < ($2::jsonb ->> j.game)::int
			ORDER BY s.state = 'pending' DESC, s.changed_at DESC LIMIT 1
		) s ON true
		WHERE j.hash = $1`, hash[:], versions).Scan(append(row.targets(), &state, &row.Error)...)
	if err != nil {
		return JobStatus{}, orNotFound(err, "no job has the hash %s", hash)
	}
	status := JobStatus{Job: row.job(), Owed: state != nil && *state == model.Pending}
	switch {
	case status.Result != nil:
		status.State, status.Error = model.Solved, nil
	case status.Owed || status.Error != nil:
		status.State = *state
	default:
		status.State = model.Cancelled
	}
	return status, nil
}

// jobColumns are what a jobRow takes, from jobs j and results r.
const jobColumns = `j.hash, j.game, j.input, j.created_at, r.result, r.solver_version, r.solved_at`

// jobRow scans jobColumns, any of which may be null.
type jobRow struct {
	model.Job
	hash                []byte
	game                *string
	version             *int
	createdAt, solvedAt *time.Time
}

func (r *jobRow) targets() []any {
	return []any{&r.hash, &r.game, &r.Input, &r.createdAt, &r.Result, &r.version, &r.solvedAt}
}

func (r *jobRow) job() model.Job {
	job := r.Job
	if r.hash != nil {
		job.Hash, job.Game, job.CreatedAt = hex.EncodeToString(r.hash), *r.game, *r.createdAt
	}
	if job.Result != nil {
		job.SolverVersion, job.SolvedAt = *r.version, *r.solvedAt
	}
	return job
}

// FindHash completes a hash from its first hex digits, which must fit one job only.
func (s *Store) FindHash(ctx context.Context, prefix string) (Hash, error) {
	padding := max(2*len(Hash{})-len(prefix), 0)
	low, err := hex.DecodeString(prefix + strings.Repeat("0", padding))
	if err != nil || len(low) != len(Hash{}) {
		return Hash{}, model.Errorf(model.NotFound, "no job has that hash: a hash is 64 hex digits")
	}
	if padding == 0 {
		return Hash(low), nil
	}
	high, _ := hex.DecodeString(prefix + strings.Repeat("f", padding))
	found, err := all(ctx, s.pool, pgx.RowTo[[]byte], `SELECT hash FROM jobs WHERE hash BETWEEN $1 AND $2 ORDER BY hash LIMIT 2`, low, high)
	switch {
	case err != nil:
		return Hash{}, err
	case len(found) == 0:
		return Hash{}, model.Errorf(model.NotFound, "no job has a hash that starts with %s", prefix)
	case len(found) > 1:
		return Hash{}, model.Errorf(model.Conflict, "several jobs have a hash that starts with %s; give more of it", prefix)
	}
	return Hash(found[0]), nil
}

// JobText returns where a job's canonical text is.
func (s *Store) JobText(ctx context.Context, hash Hash) (text Text, err error) {
	err = s.pool.QueryRow(ctx, `SELECT text_bytes, coalesce(blob_id, 0), tail FROM jobs WHERE hash = $1`, hash[:]).
		Scan(&text.Bytes, &text.BlobID, &text.Tail)
	return text, orNotFound(err, "no job has the hash %s", hash)
}

// storedJob is what a submission needs to know of a job in the database.
type storedJob struct {
	id       int64
	version  int // of its result; zero for none
	solvedAt time.Time
}

// storeJobs inserts the jobs that are new, and returns all of them by hash.
// The jobs are distinct. The caller shares the jobs lock.
func storeJobs(ctx context.Context, tx pgx.Tx, jobs []*NewJob) (map[Hash]storedJob, error) {
	// Inserting once, in one order, keeps concurrent submissions from deadlock.
	slices.SortFunc(jobs, func(a, b *NewJob) int { return bytes.Compare(a.Hash[:], b.Hash[:]) })
	stored := make(map[Hash]storedJob, len(jobs))
	// The second look-up finds what another submission inserted meanwhile.
	for _, step := range []func(context.Context, pgx.Tx, []*NewJob, map[Hash]storedJob) error{findJobs, insertJobs, findJobs} {
		jobs = slices.DeleteFunc(jobs, func(job *NewJob) bool { return stored[job.Hash].id != 0 })
		if len(jobs) == 0 {
			break
		}
		if err := step(ctx, tx, jobs, stored); err != nil {
			return nil, err
		}
	}
	return stored, nil
}

func findJobs(ctx context.Context, tx pgx.Tx, jobs []*NewJob, stored map[Hash]storedJob) error {
	rows, _ := tx.Query(ctx, `
		SELECT j.hash, j.id, coalesce(r.solver_version, 0), coalesce(r.solved_at, now())
		FROM jobs j LEFT JOIN LATERAL (SELECT solver_version, solved_at FROM results WHERE job_id = j.id LIMIT 1) r ON true
		WHERE j.hash = ANY($1)`, column(jobs, func(j *NewJob) []byte { return j.Hash[:] }))
	var hash []byte
	var job storedJob
	_, err := pgx.ForEachRow(rows, []any{&hash, &job.id, &job.version, &job.solvedAt}, func() error {
		stored[Hash(hash)] = job
		return nil
	})
	return err
}

func insertJobs(ctx context.Context, tx pgx.Tx, jobs []*NewJob, stored map[Hash]storedJob) error {
	rows, _ := tx.Query(ctx, `
		INSERT INTO jobs (hash, game, input, text_bytes, blob_id, tail)
		SELECT unnest($1::bytea[]), unnest($2::text[]), unnest($3::json[]), unnest($4::bigint[]), nullif(unnest($5::bigint[]), 0), unnest($6::bytea[])
		ON CONFLICT (hash) DO NOTHING
		RETURNING hash, id, coalesce(blob_id, 0)`,
		column(jobs, func(j *NewJob) []byte { return j.Hash[:] }),
		column(jobs, func(j *NewJob) string { return j.Game }),
		column(jobs, func(j *NewJob) []byte { return j.Input }),
		column(jobs, func(j *NewJob) int64 { return j.Text.Bytes }),
		column(jobs, func(j *NewJob) int64 { return j.Text.BlobID }),
		column(jobs, func(j *NewJob) []byte { return j.Text.Tail }))
	var hash []byte
	var id, blob int64
	var blobs []int64
	_, err := pgx.ForEachRow(rows, []any{&hash, &id, &blob}, func() error {
		if stored[Hash(hash)] = (storedJob{id: id}); blob != 0 {
			blobs = append(blobs, blob)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return keepBlobs(ctx, tx, blobs)
}

// column returns one field of each row, to send as an array.
func column[R, T any](rows []R, field func(R) T) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}
