package store

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// NewResult is a job's result, fresh from a solver.
type NewResult struct {
	Member
	Game    string
	Version int
	Traits  model.Traits
	Result  model.Result
}

// resultRow is a result as it is stored.
type resultRow struct {
	*NewResult
	document []byte
}

func resultRows(results []NewResult) (rows []resultRow, err error) {
	rows = make([]resultRow, len(results))
	for i := range results {
		rows[i].NewResult = &results[i]
		if rows[i].document, err = json.Marshal(results[i].Result.Value); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

var resultColumns = "job_id, solver_version, winners, game, result, " +
	strings.Join(column(model.AllTraits, func(t *model.Trait) string { return t.Column }), ", ")

// copyResults stores results that must all be new.
func copyResults(ctx context.Context, tx pgx.Tx, results []resultRow) error {
	rows := newCopier("results", resultColumns)
	for _, r := range results {
		rows.row()
		rows.number(bigint, r.JobID)
		rows.number(smallint, int64(r.Version))
		rows.number(smallint, int64(winnerBits(r.Result.Winners...)))
		rows.text(r.Game)
		rows.bytes(r.document)
		for _, trait := range model.AllTraits {
			value, has := r.Traits.Value(trait)
			rows.numberIf(has, trait.Bytes, value)
		}
	}
	return rows.send(ctx, tx)
}

// insertResults stores results that must all be new, unless mayExist is set: then it replaces
// only those of an older solver. That is the rare case, and fires three triggers for one.
func insertResults(statements *pgx.Batch, results []resultRow, mayExist bool) {
	arrays := `$1::bigint[], $2::smallint[], $3::smallint[], $4::text[], $5::text[]::json[]`
	args := []any{
		column(results, func(r resultRow) int64 { return r.JobID }),
		column(results, func(r resultRow) int16 { return int16(r.Version) }),
		column(results, func(r resultRow) int16 { return winnerBits(r.Result.Winners...) }),
		column(results, func(r resultRow) string { return r.Game }),
		column(results, func(r resultRow) string { return string(r.document) }),
	}
	for _, trait := range model.AllTraits {
		args = append(args, column(results, func(r resultRow) *int64 {
			if value, has := r.Traits.Value(trait); has {
				return &value
			}
			return nil
		}))
		arrays += ", " + asTrait(trait, fmt.Sprintf("$%d", len(args)), "[]")
	}
	sql := `INSERT INTO results (` + resultColumns + `) SELECT * FROM unnest(` + arrays + `)`
	if mayExist {
		sql += ` ON CONFLICT (job_id) DO UPDATE SET solver_version = excluded.solver_version, winners = excluded.winners, result = excluded.result
			WHERE results.solver_version < excluded.solver_version`
	}
	statements.Queue(sql, args...)
}

// asTrait casts a parameter to a type that fits a trait's column; with brackets, to an array of it.
func asTrait(t *model.Trait, parameter, brackets string) string {
	if t.Bytes == boolean {
		return parameter + "::int" + brackets + "::boolean" + brackets
	}
	return parameter + "::bigint" + brackets
}

func winnerBits(players ...int) (bits int16) {
	for _, player := range players {
		bits |= 1 << (player - 1)
	}
	return bits
}
