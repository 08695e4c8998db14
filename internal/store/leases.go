package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// ErrLeaseLost means that a slice is not, or not any more, the caller's to work on.
var ErrLeaseLost = errors.New("the slice is finished, cancelled or leased to another worker")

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
	leases, err := all(ctx, s.pool, pgx.RowToStructByPos[Lease], `
		UPDATE slices SET generation = generation + 1, lease_until = now() + $5::interval, queued_at = NULL, worker = $3, leased_at = now(), alone = $7
		WHERE id = (
			SELECT id FROM slices
			WHERE id = ANY($1) AND abs(class) = $2 AND needs = ANY($4) AND state || '' = 'pending' AND `+isDue+` AND NOT (overstayed AND $6)
				AND (lease_until IS NULL OR $8 AND worker = $3 AND id <> ALL(coalesce($9::bigint[], '{}')))
			ORDER BY array_position($1, id) LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING `+sliceColumns+`, generation, needs, `+trackColumns+`, `+publicBatch+`, lapses, errors, solve_seconds`,
		c.SliceIDs, c.Class, c.Worker, c.Skills, c.Term, c.Quick, c.Alone, c.Unheard, c.Held)
	if err = fenced(int64(len(leases)), err); err != nil {
		return Lease{}, err
	}
	return leases[0], nil
}

// held picks the slice of the lease given as $1 and $2. Every change of state raises the generation.
const held = `id = $1 AND generation = $2`

// endLease ends a slice's lease, if it has one.
const endLease = `generation = generation + 1, lease_until = NULL`

func fenced(rows int64, err error) error {
	if err == nil && rows == 0 {
		return ErrLeaseLost
	}
	return err
}

// Release hands a slice back, with the lease's Overstayed, Errors and SolveSeconds. It is not tried again before a delay.
func (s *Store) Release(ctx context.Context, l Lease, delay time.Duration) error {
	return fenced(exec(ctx, s.pool, `
		UPDATE slices SET `+endLease+`, overstayed = $3, errors = $4, solve_seconds = $5, retry_at = now() + $6::interval WHERE `+held,
		l.SliceID, l.Generation, l.Overstayed, l.Errors, l.SolveSeconds, delay))
}

// Failure is a slice that has just failed.
type Failure struct {
	Batch *string // its public id
	Items int
	Hash  string // of its job, if it has just one
}

const failureColumns = publicBatch + `, size, ` + onlyHash

// Fail ends a lease, and fails all the slice's items.
func (s *Store) Fail(ctx context.Context, l Lease, verdict *model.Error) (Failure, error) {
	failures, err := all(ctx, s.pool, pgx.RowToStructByPos[Failure], `
		UPDATE slices SET `+endLease+`, state = 'failed', error = $3, errors = 0, solve_seconds = $4, changed_at = now()
		WHERE `+held+` RETURNING `+failureColumns, l.SliceID, l.Generation, verdict, l.SolveSeconds)
	if err = fenced(int64(len(failures)), err); err != nil {
		return Failure{}, err
	}
	return failures[0], nil
}

// upFor holds once Postgres has been up for an interval. Before that, nobody could have renewed a lease.
func upFor(interval string) string {
	return `pg_postmaster_start_time() < now() - ` + interval + `::interval`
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
	const struckOut = `strikes + alone::int >= $4`
	type lapse struct {
		Failed bool
		Failure
	}
	lapses, err := all(ctx, s.pool, pgx.RowToStructByPos[lapse], `
		UPDATE slices SET `+endLease+`, worker = NULL, lapses = lapses + 1, strikes = strikes + alone::int,
			state = CASE WHEN `+struckOut+` THEN 'failed' ELSE state END,
			error = CASE WHEN `+struckOut+` THEN $5::jsonb END,
			changed_at = CASE WHEN `+struckOut+` THEN now() ELSE changed_at END
		WHERE id = ANY(ARRAY(
			SELECT id FROM slices WHERE state = 'pending' AND CASE
				WHEN lease_until < now() AND $3::interval > $1::interval AND `+upFor("$1")+` THEN true
				WHEN lease_until < now() + $1::interval - $2::interval AND $3::interval > $2::interval AND `+upFor("$2")+` THEN `+workerIsGone+`
			END FOR UPDATE SKIP LOCKED))
		RETURNING state = 'failed', `+failureColumns, e.Term, e.DeadTerm, e.Reachable, e.MaxStrikes, e.Verdict)
	for _, l := range lapses {
		if l.Failed {
			failed = append(failed, l.Failure)
		}
	}
	return len(lapses), failed, err
}
