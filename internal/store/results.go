package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/input"
	"cairn/internal/model"
)

// NewResult is a job's result, fresh from a solver.
type NewResult struct {
	JobID   int64
	Version int
	Traits  model.Traits
	Result  model.Result
}

// storeResults stores results, and returns the span of solved_at over them and
// the known jobs. If some may be there already, it looks first, and replaces
// only those of an older solver.
func storeResults(ctx context.Context, tx pgx.Tx, outcome Settlement, now time.Time, mayExist bool) (s span, err error) {
	// Writing in one order keeps concurrent workers from deadlock.
	results := outcome.Results
	slices.SortFunc(results, func(a, b NewResult) int { return cmp.Compare(a.JobID, b.JobID) })
	ids := outcome.Known
	if mayExist {
		ids = slices.Concat(ids, column(results, func(r NewResult) int64 { return r.JobID }))
	}
	versions, s, err := findResults(ctx, tx, ids)
	if err != nil {
		return s, err
	}
	rows := newCopier("results", "job_id, solver_version, winners, game, players, cells, moves_key, misere, result")
	for i := range results {
		r := &results[i]
		document, err := json.Marshal(&r.Result)
		switch version, exists := versions[r.JobID]; {
		case err != nil:
		case !exists:
			s.include(now)
			r.copyTo(rows, document)
		case version < r.Version:
			_, err = tx.Exec(ctx, `UPDATE results SET solver_version = $2, winners = $3, result = $4 WHERE job_id = $1 AND solver_version < $2`,
				r.JobID, r.Version, winnerBits(r.Result.Winners...), document)
		}
		if err != nil {
			return s, err
		}
	}
	return s, rows.send(ctx, tx)
}

// findResults returns the solver versions of those jobs that have a result, and when they were solved.
func findResults(ctx context.Context, q querier, jobIDs []int64) (versions map[int64]int, s span, err error) {
	if len(jobIDs) == 0 {
		return nil, s, nil
	}
	var id int64
	var version int
	var solvedAt time.Time
	versions = map[int64]int{}
	condition, args := among("job_id", jobIDs)
	rows, _ := q.Query(ctx, `SELECT job_id, solver_version, solved_at FROM results WHERE `+condition, args...)
	_, err = pgx.ForEachRow(rows, []any{&id, &version, &solvedAt}, func() error {
		versions[id] = version
		s.include(solvedAt)
		return nil
	})
	return versions, s, err
}

func (r *NewResult) copyTo(rows *copier, document []byte) {
	var misere int64
	if r.Traits.Misere {
		misere = 1
	}
	rows.row()
	rows.number(bigint, r.JobID)
	rows.number(smallint, int64(r.Version))
	rows.number(smallint, int64(winnerBits(r.Result.Winners...)))
	rows.text(r.Traits.Game)
	rows.numberIf(r.Traits.Players > 0, smallint, int64(r.Traits.Players))
	rows.numberIf(r.Traits.Cells > 0, bigint, r.Traits.Cells)
	rows.numberIf(r.Traits.Moves != nil, bigint, movesKey(r.Traits.Moves))
	rows.numberIf(r.Traits.Moves != nil, boolean, misere)
	rows.bytes(document)
}

// movesKey stands for a list of moves, which can be too long to copy into each result. It is zero for none.
func movesKey(moves []int64) int64 {
	if len(moves) == 0 {
		return 0
	}
	sum := sha256.Sum256([]byte(input.FormatMoves(moves)))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

func winnerBits(players ...int) (bits int16) {
	for _, player := range players {
		bits |= 1 << (player - 1)
	}
	return bits
}
