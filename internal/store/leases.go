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
	SliceID    int64
	Generation int
	BatchID    int64
	Batch      string // its public id, for logs
	Class      int
	Size       int
	Lapses     int // how many earlier leases ran out
	First      int64
	Last       int64
}

// Claim leases a pending slice of a class, if nobody holds it.
func (s *Store) Claim(ctx context.Context, sliceID int64, class int, term time.Duration) (Lease, error) {
	leases, err := all(ctx, s.pool, pgx.RowToStructByPos[Lease], `
		UPDATE slices SET generation = generation + 1, lease_until = now() + $3::interval, queued_at = NULL, alone = false
		WHERE id = $1 AND class = $2 AND state || '' = 'pending' AND lease_until IS NULL
		RETURNING id, generation, batch_id, (SELECT coalesce(public_id, '') FROM batches WHERE id = batch_id),
			class, size, lapses, first_index, last_index`, sliceID, class, term)
	if err = fenced(int64(len(leases)), err); err != nil {
		return Lease{}, err
	}
	return leases[0], nil
}

// held picks the slice of the lease given as $1 and $2. Every change of state raises the generation.
const held = `id = $1 AND generation = $2`

func fenced(rows int64, err error) error {
	if err == nil && rows == 0 {
		return ErrLeaseLost
	}
	return err
}

// Renew extends a lease.
func (s *Store) Renew(ctx context.Context, l Lease, term time.Duration) error {
	return fenced(exec(ctx, s.pool, `UPDATE slices SET lease_until = now() + $3::interval WHERE `+held, l.SliceID, l.Generation, term))
}

// MarkAlone records that the worker runs nothing but this slice, which is then to blame if it dies.
func (s *Store) MarkAlone(ctx context.Context, l Lease) error {
	return fenced(exec(ctx, s.pool, `UPDATE slices SET alone = true WHERE `+held, l.SliceID, l.Generation))
}

// Release hands a slice back, with nothing held against it.
func (s *Store) Release(ctx context.Context, l Lease) error {
	return fenced(exec(ctx, s.pool, `UPDATE slices SET generation = generation + 1, lease_until = NULL WHERE `+held, l.SliceID, l.Generation))
}

// upForTerm spares leases that nobody could renew because Postgres itself was down.
const upForTerm = `pg_postmaster_start_time() < now() - $1::interval`

// ExpireLeases takes back the slices whose lease ran out. One that has now
// lapsed maxStrikes times while alone fails with the verdict. It returns how
// many slices lapsed, and how many items failed.
func (s *Store) ExpireLeases(ctx context.Context, term time.Duration, maxStrikes int, verdict *model.Error) (lapsed, failed int, err error) {
	err = s.pool.QueryRow(ctx, `
		WITH lapsed AS (
			UPDATE slices SET generation = generation + 1, lease_until = NULL, lapses = lapses + 1, strikes = strikes + alone::int,
				state = CASE WHEN strikes + alone::int >= $2 THEN 'failed' ELSE state END,
				error = CASE WHEN strikes + alone::int >= $2 THEN $3::jsonb END,
				changed_at = CASE WHEN strikes + alone::int >= $2 THEN now() ELSE changed_at END
			WHERE id = ANY(ARRAY(
				SELECT id FROM slices WHERE state = 'pending' AND lease_until < now() AND `+upForTerm+` FOR UPDATE SKIP LOCKED))
			RETURNING state, size
		)
		SELECT count(*), coalesce(sum(size) FILTER (WHERE state = 'failed'), 0) FROM lapsed`, term, maxStrikes, verdict).Scan(&lapsed, &failed)
	return lapsed, failed, translate(err)
}
