package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Settlement is what became of every job of a slice.
type Settlement struct {
	Results    []NewResult
	Known      []int64     // jobs that already had a result
	Remainders []Remainder // all others
}

// Remainder is some unsolved jobs, whose items move to a slice of their own.
type Remainder struct {
	Members []Member
	Need
	State model.State  // pending, failed or cancelled
	Error *model.Error // if failed

	Lapses, Errors int
	Delay          time.Duration // before it is tried
}

// Items returns how many items move.
func (r Remainder) Items() (n int) {
	for _, m := range r.Members {
		n += m.Items
	}
	return n
}

// copyFrom is the number of results from which COPY is worth its round trips.
const copyFrom = 100

// Settle ends a lease. The results and the items' new states commit together,
// or, if the lease is lost, not at all.
func (s *Store) Settle(ctx context.Context, l Lease, outcome Settlement) error {
	// Writing in one order keeps concurrent workers from deadlock.
	slices.SortFunc(outcome.Results, func(a, b NewResult) int { return cmp.Compare(a.JobID, b.JobID) })
	results, err := resultRows(outcome.Results)
	if err != nil {
		return err
	}
	return race(func(first bool) error {
		var statements pgx.Batch
		solved := holdAndSplit(&statements, l, outcome.Remainders)
		switch {
		case solved == 0:
			statements.Queue(`DELETE FROM slices WHERE id = $1`, l.SliceID)
		case first && len(results) >= copyFrom:
			statements.Queue(listingKeys)
			return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
				if err := send(ctx, tx, &statements); err != nil {
					return err
				}
				if err := copyResults(ctx, tx, results); err != nil {
					return err
				}
				var last pgx.Batch
				markSolved(&last, l, solved, outcome.Known, outcome.Results)
				return send(ctx, tx, &last)
			})
		default:
			insertResults(&statements, results, !first)
			markSolved(&statements, l, solved, slices.Concat(outcome.Known, column(results, func(r resultRow) int64 { return r.JobID })), nil)
		}
		return send(ctx, s.pool, &statements)
	})
}

// holdAndSplit checks a lease, moves its remainders to new slices, and returns how many items stay.
func holdAndSplit(statements *pgx.Batch, l Lease, remainders []Remainder) (staying int) {
	if len(remainders) > 0 {
		statements.Queue(shareBatch, l.BatchID)
	}
	statements.Queue(`SELECT hold_slice($1, $2)`, l.SliceID, l.Generation)
	staying = l.Size
	for _, r := range remainders {
		var seconds float64
		if staying -= r.Items(); staying == 0 {
			seconds = l.SolveSeconds // the slice itself will not be there to keep them
		}
		splitOff(statements, l.Slice, r, seconds)
	}
	return staying
}

// splitOff moves a remainder's items to a new slice. The caller corrects the size of the old one.
func splitOff(statements *pgx.Batch, from Slice, r Remainder, solveSeconds float64) {
	statements.Queue(`
		WITH fresh AS (SELECT nextval('slices_id_seq') id), moved AS (
			UPDATE items SET slice_id = (SELECT id FROM fresh) WHERE `+inSlice+` AND job_id + 0 = ANY($5) RETURNING index
		)
		INSERT INTO slices (id, batch_id, first_index, last_index, size, needs, class, overstayed, state, error, lapses, errors, retry_at, solve_seconds)
		SELECT (SELECT id FROM fresh), $1, min(index), max(index), count(*), $6, $7, $8, $9, $10, $11, $12, now() + $13::interval, $14 FROM moved`,
		from.itemArgs(column(r.Members, func(m Member) int64 { return m.JobID }),
			r.Skill, r.storedClass(), r.Overstayed, r.State, r.Error, r.Lapses, r.Errors, r.Delay, solveSeconds)...)
}

// markSolved ends a slice. Its results are those that some jobs have, and some that were copied in just now, and so need no look.
func markSolved(statements *pgx.Batch, l Lease, size int, jobIDs []int64, copied []NewResult) {
	const solved = `UPDATE slices s SET ` + endLease + `, state = 'solved', size = $2, solve_seconds = $3, changed_at = clock_timestamp()`
	if l.BatchID == SinglesBatch { // which nobody asks for its stats or results
		statements.Queue(solved+` WHERE id = $1`, l.SliceID, size, l.SolveSeconds)
		return
	}
	var known *tally
	if len(jobIDs) == 0 {
		known = &tally{}
		for _, r := range copied {
			known.add(uint16(winnerBits(r.Result.Winners...)), r.Items)
		}
	}
	statements.Queue(solved+`, tally = coalesce($6, `+countTally+`), (oldest_result, newest_result) = (
			SELECT min(t), max(t) FROM (SELECT solved_at FROM results WHERE job_id = ANY($4) UNION ALL SELECT now() WHERE $5) r (t))
		WHERE id = $1`, l.SliceID, size, l.SolveSeconds, jobIDs, len(copied) > 0, known)
}
