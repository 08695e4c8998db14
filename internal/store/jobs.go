package store

import (
	"context"
	"encoding/hex"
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
