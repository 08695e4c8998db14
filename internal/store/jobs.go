package store

import (
	"context"
	"encoding/hex"
	"strings"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// Hash is a job's identity.
type Hash [32]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Text says where a job's canonical text is: the pieces of a blob, if it has one, and then a tail.
type Text struct {
	Bytes  int64
	BlobID int64 // zero for none
	Tail   []byte
}

// JobStatus is a job, and what the queue needs to know of it.
type JobStatus struct {
	model.Job
	ID      int64
	RawHash Hash
	// Owed is set while a worker owes it a result, as for a solved job that awaits a newer solver.
	Owed *Backlog
}

func scanJobStatus(row pgx.CollectableRow) (JobStatus, error) {
	var job jobRow
	var result resultRow
	var sliceState *model.State
	var sliceError *model.Error
	owed := Backlog{Items: 1}
	err := row.Scan(&job.ID, &job.Hash, &job.Game, &job.Input, &job.CreatedAt,
		&result.Version, &result.SolvedAt, &result.Document,
		&sliceState, &sliceError, &owed.Skill, &owed.Class, &owed.Length, &owed.Priority,
		&owed.Unleased, &owed.Retried)
	if err != nil {
		return JobStatus{}, err
	}
	status := JobStatus{Job: job.job(), ID: job.ID, RawHash: Hash(job.Hash)}
	if sliceState != nil && *sliceState == model.Pending {
		status.Owed = &owed
	}
	switch {
	case result.Document != nil:
		status.State = model.Solved
	case status.Owed != nil:
		status.State = model.Pending
	case sliceError != nil:
		status.State = model.Failed
		status.Error = sliceError
	default:
		status.State = model.Cancelled
	}
	err = result.addTo(&status.Job)
	return status, err
}

const noSuchJob = "no job has the hash %s"

// Job returns the job with a hash. versions are those of the current solvers.
func (s *Store) Job(ctx context.Context, hash Hash, versions map[string]int) (JobStatus, error) {
	jobs, err := s.jobStatuses(ctx, args{"jobs": nil, "hash": hash[:], "versions": versions})
	if err != nil {
		return JobStatus{}, err
	}
	if len(jobs) == 0 {
		return JobStatus{}, model.Errorf(model.NotFound, noSuchJob, hash)
	}
	return jobs[0], nil
}

// Jobs returns those of some jobs that exist.
func (s *Store) Jobs(ctx context.Context, ids []int64, versions map[string]int) ([]JobStatus, error) {
	return s.jobStatuses(ctx, args{"jobs": ids, "hash": nil, "versions": versions})
}

func (s *Store) jobStatuses(ctx context.Context, arguments args) (jobs []JobStatus, err error) {
	err = s.Snapshot(ctx, func(tx *postgres.Tx) error {
		tx.KeepPlans()
		postgres.Collect(tx.Queue(sql("job_statuses"), arguments), &jobs, scanJobStatus)
		return nil
	})
	return jobs, err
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
	found, err := postgres.All(ctx, s.DB, pgx.RowTo[[]byte], sql("hashes_between"), args{"low": low, "high": high})
	switch {
	case err != nil:
		return Hash{}, err
	case len(found) == 0:
		return Hash{}, model.Errorf(model.NotFound, "no job has a hash that starts with %s", prefix)
	case len(found) > 1:
		return Hash{}, model.Errorf(model.Conflict,
			"several jobs have a hash that starts with %s; give more of it", prefix)
	}
	return Hash(found[0]), nil
}

// JobText returns where a job's canonical text is.
func (s *Store) JobText(ctx context.Context, hash Hash) (Text, error) {
	text, err := postgres.One(ctx, s.DB, pgx.RowToStructByPos[Text], sql("job_text"), args{"hash": hash[:]})
	return text, orNotFound(err, noSuchJob, hash)
}
