package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"slices"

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

// storeResults stores results that are new or from a newer solver. It returns
// the span of solved_at over their jobs and the known ones.
func storeResults(ctx context.Context, tx pgx.Tx, results []NewResult, known []int64) (span, error) {
	// Inserting once, in one order, keeps concurrent workers from deadlock.
	slices.SortFunc(results, func(a, b NewResult) int { return cmp.Compare(a.JobID, b.JobID) })
	ids := column(results, func(r NewResult) int64 { return r.JobID })
	documents := make([][]byte, len(results))
	for i := range results {
		var err error
		if documents[i], err = json.Marshal(&results[i].Result); err != nil {
			return span{}, err
		}
	}
	var stored int
	var s span
	err := tx.QueryRow(ctx, `
		WITH stored AS (
			INSERT INTO results (job_id, solver_version, game, players, cells, moves_key, misere, winners, result)
			SELECT job_id, version, game, nullif(players, 0), nullif(cells, 0), nullif(moves, 0), CASE WHEN moves <> 0 THEN misere END, winners, result
			FROM (SELECT unnest($1::bigint[]) job_id, unnest($2::smallint[]) AS version, unnest($3::text[]) game, unnest($4::smallint[]) players,
				unnest($5::bigint[]) cells, unnest($6::bigint[]) moves, unnest($7::boolean[]) misere, unnest($8::smallint[]) winners, unnest($9::json[]) result) r
			ON CONFLICT (job_id) DO UPDATE SET solver_version = excluded.solver_version, winners = excluded.winners, result = excluded.result
				WHERE results.solver_version < excluded.solver_version
			RETURNING solved_at
		)
		SELECT count(*), min(solved_at), max(solved_at) FROM stored`,
		ids,
		column(results, func(r NewResult) int16 { return int16(r.Version) }),
		column(results, func(r NewResult) string { return r.Traits.Game }),
		column(results, func(r NewResult) int16 { return int16(r.Traits.Players) }),
		column(results, func(r NewResult) int64 { return r.Traits.Cells }),
		column(results, func(r NewResult) int64 { return movesKey(r.Traits.Moves) }),
		column(results, func(r NewResult) bool { return r.Traits.Misere }),
		column(results, func(r NewResult) int16 { return winnerBits(r.Result.Winners...) }),
		documents).Scan(&stored, &s.oldest, &s.newest)
	if err == nil && stored < len(results)+len(known) {
		err = tx.QueryRow(ctx, `SELECT min(solved_at), max(solved_at) FROM (SELECT solved_at FROM results WHERE job_id = ANY($1) OFFSET 0) r`,
			append(ids, known...)).Scan(&s.oldest, &s.newest)
	}
	return s, err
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
