package store

import (
	"context"
	"encoding/hex"
	"encoding/json"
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

// JobStatus is a job, and what the queue needs to know of it.
type JobStatus struct {
	model.Job
	ID  int64
	Sum Hash
	// Owed is set while a worker owes it a result, as for a solved job that awaits a newer solver.
	Owed *Backlog
}

// selectJobs reads jobs j, given the versions of the current solvers as $2.
// The slice that speaks for a job is a pending one, a leased one above all, or else the last to change.
const selectJobs = `
	SELECT ` + jobColumns + `, j.id, s.state, s.error, coalesce(s.needs, ''), coalesce(s.class, 0),
		s.overstayed IS TRUE, (s.lease_until IS NULL)::int, ((s.errors > 0) IS TRUE)::int
	FROM jobs j
	LEFT JOIN LATERAL (SELECT * FROM results WHERE job_id = j.id OFFSET 0) r ON true
	LEFT JOIN LATERAL (
		SELECT s.*
		FROM (SELECT DISTINCT slice_id FROM items WHERE job_id = j.id) i, LATERAL (SELECT * FROM slices WHERE id = i.slice_id OFFSET 0) s
		WHERE coalesce(r.solver_version, 0) < coalesce(($2::jsonb ->> j.game)::int, 1)
		ORDER BY s.state = 'pending' DESC, s.lease_until IS NULL, s.changed_at DESC LIMIT 1
	) s ON true `

func scanJobStatus(row pgx.CollectableRow) (status JobStatus, err error) {
	var job jobRow
	var state *model.State
	owed := Backlog{Items: 1}
	err = row.Scan(append(job.targets(), &status.ID, &state, &job.Error, &owed.Skill, &owed.Class, &owed.Overstayed, &owed.Unleased, &owed.Retried)...)
	if err != nil {
		return status, err
	}
	if state != nil && *state == model.Pending {
		owed.Class, owed.Hidden, status.Owed = max(owed.Class, -owed.Class), owed.Class < 0, &owed
	}
	status.Sum = Hash(job.hash)
	status.Job, err = job.job()
	switch {
	case status.Result != nil:
		status.State, status.Error = model.Solved, nil
	case status.Owed != nil || status.Error != nil:
		status.State = *state
	default:
		status.State = model.Cancelled
	}
	return status, err
}

// Job returns the job with a hash. versions are those of the current solvers.
func (s *Store) Job(ctx context.Context, hash Hash, versions map[string]int) (JobStatus, error) {
	rows, _ := s.pool.Query(ctx, selectJobs+`WHERE j.hash = $1`, hash[:], versions)
	job, err := pgx.CollectExactlyOneRow(rows, scanJobStatus)
	return job, orNotFound(err, "no job has the hash %s", hash)
}

// Jobs returns those of some jobs that exist.
func (s *Store) Jobs(ctx context.Context, ids []int64, versions map[string]int) ([]JobStatus, error) {
	return all(ctx, s.pool, scanJobStatus, selectJobs+`WHERE j.id = ANY($1)`, ids, versions)
}

// jobColumns are what a jobRow takes, from jobs j and results r.
const jobColumns = `j.hash, j.game, j.input, j.created_at, r.result, r.solver_version, r.solved_at`

// jobRow scans jobColumns, any of which may be null.
type jobRow struct {
	model.Job
	hash, input, result []byte
	game                *string
	version             *int
	createdAt, solvedAt *time.Time
}

func (r *jobRow) targets() []any {
	return []any{&r.hash, &r.game, &r.input, &r.createdAt, &r.result, &r.version, &r.solvedAt}
}

func (r *jobRow) job() (job model.Job, err error) {
	job = r.Job
	if r.hash != nil {
		job.Hash, job.Game, job.CreatedAt = hex.EncodeToString(r.hash), *r.game, *r.createdAt
		job.Input = &model.Input{Value: json.RawMessage(r.input)}
	}
	if r.result != nil {
		job.Result, job.SolverVersion, job.SolvedAt = &model.Result{}, *r.version, *r.solvedAt
		err = job.Result.UnmarshalJSON(r.result)
	}
	return job, err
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
