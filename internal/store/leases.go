package store

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
	"cairn/internal/postgres"
)

// ErrLeaseLost means that a slice is not, or not any more, the caller's to work on.
var ErrLeaseLost = errors.New("the slice is finished, cancelled or leased to another worker")

// orLeaseLost returns ErrLeaseLost for a statement that found no row, or for the error of the function hold_slice.
func orLeaseLost(err error) error {
	if errors.Is(err, pgx.ErrNoRows) || postgres.SQLState(err) == "CA001" {
		return ErrLeaseLost
	}
	return err
}

// fenced returns ErrLeaseLost for a statement that touched no row.
func fenced(rows int64, err error) error {
	if err == nil && rows == 0 {
		return ErrLeaseLost
	}
	return err
}

// Lease is a worker's sole right to a slice. Its generation fences every write.
type Lease struct {
	Slice
	Generation int
	Need
	Batch        *string // its public id, for logs
	Lapses       int     // earlier leases that ran out
	Errors       int     // earlier attempts that ended in one
	SolveSeconds float64 // spent on it so far; its holder adds to this
}

func (l Lease) args() args {
	return args{"slice": l.SliceID, "generation": l.Generation, "batch": l.BatchID, "solve_seconds": l.SolveSeconds}
}

// Claim is a worker's bid for one of some slices, for which it has room.
type Claim struct {
	SliceIDs []int64 // in order of preference
	Class    int
	Worker   string
	Skills   []string
	Term     time.Duration
	Quick    bool // the room is for quick work only
	Alone    bool // the worker has no other solve in its slots, so the slice is to blame if it dies

	// Unheard also allows a slice that is leased to this worker, unless it is one of
	// Held. The answer to an earlier claim may have been lost.
	Unheard bool
	Held    []int64
}

// Claim leases the first of the slices that is pending, free, and within the worker's skills.
func (s *Store) Claim(ctx context.Context, c Claim) (Lease, error) {
	lease, err := postgres.One(ctx, s.DB, pgx.RowToStructByPos[Lease], sql("claim_slice"), args{
		"slices": c.SliceIDs, "class": c.Class, "worker": c.Worker, "skills": c.Skills, "term": c.Term,
		"quick": c.Quick, "alone": c.Alone, "unheard": c.Unheard, "held": c.Held,
	})
	return lease, orLeaseLost(err)
}

// Release hands a slice back, with the lease's Overstayed, Errors and SolveSeconds. It is not tried again before a delay.
func (s *Store) Release(ctx context.Context, l Lease, delay time.Duration) error {
	arguments := l.args()
	arguments["overstayed"] = l.Overstayed
	arguments["errors"] = l.Errors
	arguments["delay"] = delay
	return fenced(postgres.Exec(ctx, s.DB, sql("release_slice"), arguments))
}

// Failure is a slice that has just failed.
type Failure struct {
	Batch *string // its public id
	Items int
	Hash  string // of its job, if it has just one
}

func describeFailures(ctx context.Context, q postgres.Querier, sliceIDs []int64) ([]Failure, error) {
	reports, err := describeSlices(ctx, q, sliceIDs)
	return column(reports, func(r sliceReport) Failure { return Failure{cmp.Or(r.Batch, r.Sweep), r.Items, r.Hash} }), err
}

// Fail ends a lease, and fails all the slice's items.
func (s *Store) Fail(ctx context.Context, l Lease, verdict *model.Error) (Failure, error) {
	arguments := l.args()
	arguments["error"] = verdict
	var failures []Failure
	err := s.Transact(ctx, func(tx *postgres.Tx) (err error) {
		if err := fenced(postgres.Exec(ctx, tx, sql("fail_slice"), arguments)); err != nil {
			return err
		}
		failures, err = describeFailures(ctx, tx, []int64{l.SliceID})
		return err
	})
	if err != nil {
		return Failure{}, err
	}
	return failures[0], nil
}

// Expiry says when leases run out.
type Expiry struct {
	Term time.Duration
	// DeadTerm replaces Term for a worker that has no connection left.
	DeadTerm time.Duration
	// Reachable is how long Postgres has been answering. No lease runs out sooner than its term after that began.
	Reachable time.Duration
	// A slice that has lapsed MaxStrikes times while alone fails with the Verdict.
	MaxStrikes int
	Verdict    *model.Error
}

// ExpireLeases takes back the slices whose lease ran out. It returns how many there were, and those that failed.
func (s *Store) ExpireLeases(ctx context.Context, e Expiry) (lapsed int, failed []Failure, err error) {
	type lapse struct {
		SliceID int64
		Failed  bool
	}
	lapses, err := postgres.All(ctx, s.DB, pgx.RowToStructByPos[lapse], sql("expire_leases"), args{
		"term": e.Term, "dead_term": e.DeadTerm, "reachable": e.Reachable,
		"max_strikes": e.MaxStrikes, "error": e.Verdict, "session_lock": postgres.SessionLockClass,
	})
	if err != nil {
		return 0, nil, err
	}
	var failedIDs []int64
	for _, l := range lapses {
		if l.Failed {
			failedIDs = append(failedIDs, l.SliceID)
		}
	}
	failed, err = describeFailures(ctx, s.DB, failedIDs)
	return len(lapses), failed, err
}
