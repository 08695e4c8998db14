package store

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// ErrLeaseLost means that a slice is not, or not any more, the caller's to work on.
var ErrLeaseLost = errors.New("the slice is finished, cancelled or leased to another worker")

// leaseLostState is the SQLSTATE that the function hold_slice raises.
const leaseLostState = "CA001"

// orLeaseLost returns ErrLeaseLost for a statement that found no row, or for the error of the function hold_slice.
func orLeaseLost(err error) error {
	if errors.Is(err, pgx.ErrNoRows) || postgres.SQLState(err) == leaseLostState {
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
	Priority     model.Priority
	Batch        *string // its public id, for logs
	Lapses       int     // earlier leases that ran out
	Errors       int     // earlier attempts that ended in one
	SolveSeconds float64 // spent on it so far; its holder adds to this
	WasLast      bool    // no other slice was waiting when it was claimed
}

func (l Lease) args() args {
	return args{"slice": l.SliceID, "generation": l.Generation, "batch": l.BatchID, "solve_seconds": l.SolveSeconds}
}

// Line returns the line from which the slice was claimed.
func (l Lease) Line() Line { return Line{l.Class, l.Length, l.Priority} }

// Claim is a worker's bid for a slice.
type Claim struct {
	Worker string
	Skills []string
	Lines  []Line // in order of preference
	// Oldest asks for a line's oldest slice. Otherwise it is the foremost: the nearest to the start of its batch,
	// and of those the newest. The first order starves nothing, and the second lets a small batch pass large ones.
	Oldest bool
	Term   time.Duration
}

// Claim leases a slice. It returns nil if there is none for the worker.
func (s *Store) Claim(ctx context.Context, c Claim) (*Lease, error) {
	arguments := lineArgs(c.Lines, c.Skills)
	arguments["worker"] = c.Worker
	arguments["oldest"] = c.Oldest
	arguments["term"] = c.Term
	var leases []*Lease
	// If another worker claims a slice with the same main job at this moment, one of the two tries again.
	err := s.Transact(ctx, func(tx *postgres.Tx) error {
		leases = nil
		tx.KeepPlans()
		tx.AvoidSorting()
		postgres.Collect(tx.Queue(sql("claim_slice"), arguments), &leases, pgx.RowToAddrOfStructByPos[Lease])
		return nil
	})
	if err != nil || len(leases) == 0 {
		return nil, err
	}
	return leases[0], nil
}

// ReleaseUnheard hands back the slices that are leased to a worker, except those that it knows it holds.
func (s *Store) ReleaseUnheard(ctx context.Context, worker string, held []int64) error {
	_, err := postgres.Exec(ctx, s.DB, sql("release_unheard_claims"), args{"worker": worker, "held": held})
	return err
}

// Release hands a slice back, with the lease's Length, Errors and SolveSeconds.
// It is not tried again before a delay.
func (s *Store) Release(ctx context.Context, l Lease, delay time.Duration) error {
	arguments := l.args()
	arguments["length"] = l.Length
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
	toFailure := func(r sliceReport) Failure { return Failure{cmp.Or(r.Batch, r.Sweep), r.Items, r.Hash} }
	return column(reports, toFailure), err
}

// Fail ends a lease, and fails all the slice's items.
func (s *Store) Fail(ctx context.Context, l Lease, fault *model.Error) (Failure, error) {
	arguments := l.args()
	arguments["error"] = fault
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
	// A slice that has lapsed MaxStrikes times as a suspect fails with the Fault.
	MaxStrikes int
	Fault      *model.Error
}

// ExpireLeases takes back the slices whose lease ran out. It returns how many there were, and those that failed.
func (s *Store) ExpireLeases(ctx context.Context, e Expiry) (lapsed int, failed []Failure, err error) {
	type lapse struct {
		SliceID int64
		Failed  bool
	}
	lapses, err := postgres.All(ctx, s.DB, pgx.RowToStructByPos[lapse], sql("expire_leases"), args{
		"term": e.Term, "dead_term": e.DeadTerm, "reachable": e.Reachable,
		"max_strikes": e.MaxStrikes, "error": e.Fault, "session_lock": postgres.SessionLockClass,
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
