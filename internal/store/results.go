package store

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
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

var (
	// groupColumns are those that results and their sums share.
	groupColumns  = "winners, game, " + strings.Join(column(model.AllTraits, func(t *model.Trait) string { return t.Column }), ", ")
	resultColumns = "job_id, solver_version, result, " + groupColumns
)

// copyGroup writes the groupColumns.
func (r resultRow) copyGroup(rows *copier) {
	rows.number(smallint, int64(winnerBits(r.Result.Winners...)))
	rows.text(r.Game)
	for _, trait := range model.AllTraits {
		value, has := r.Traits.Value(trait)
		rows.numberIf(has, trait.Bytes, value)
	}
}

// listingKeys tells the trigger that this transaction lists its own results by key. The trigger takes three times as long, since it must fetch each key's text.
const listingKeys = `SELECT set_config('cairn.listing_keys', 'on', true)`

// copyResults stores results that must all be new, in a transaction that is listingKeys.
func copyResults(ctx context.Context, tx pgx.Tx, results []resultRow) error {
	rows := newCopier("results", resultColumns)
	for _, r := range results {
		rows.row()
		rows.number(bigint, r.JobID)
		rows.number(smallint, int64(r.Version))
		rows.bytes(r.document)
		r.copyGroup(rows)
	}
	if err := rows.send(ctx, tx); err != nil {
		return err
	}
	return listByKey(ctx, tx, results)
}

// listByKey adds a row to sums_by_key for each group of results that have a key.
func listByKey(ctx context.Context, tx pgx.Tx, results []resultRow) error {
	firsts, lists := make([]resultRow, 0, len(results)), make([][]int64, 0, len(results))
	var group copier
	places := make(map[string]int, len(results))
	for _, r := range results {
		if _, hasKey := r.Traits.Key(); !hasKey {
			continue
		}
		group.data = group.data[:0]
		r.copyGroup(&group)
		if place, known := places[string(group.data)]; known {
			lists[place] = append(lists[place], r.JobID)
		} else {
			places[string(group.data)], firsts, lists = len(lists), append(firsts, r), append(lists, []int64{r.JobID})
		}
	}
	if len(lists) == 0 {
		return nil
	}
	rows := newCopier("sums_by_key", "key_text, results, job_ids, to_merge, "+groupColumns)
	for i, r := range firsts {
		key, _ := r.Traits.Key()
		rows.row()
		rows.text(key.Text)
		rows.number(bigint, int64(len(lists[i])))
		rows.bigints(lists[i])
		rows.truth(rand.IntN(markEvery) == 0)
		r.copyGroup(rows)
	}
	return rows.send(ctx, tx)
}

// insertResults stores results that must all be new, unless mayExist is set: then it replaces
// only those of an older solver. That is the rare case, and fires three triggers for one.
func insertResults(statements *pgx.Batch, results []resultRow, mayExist bool) {
	arrays := `$1::bigint[], $2::smallint[], $3::text[]::json[], $4::smallint[], $5::text[]`
	args := []any{
		column(results, func(r resultRow) int64 { return r.JobID }),
		column(results, func(r resultRow) int16 { return int16(r.Version) }),
		column(results, func(r resultRow) string { return string(r.document) }),
		column(results, func(r resultRow) int16 { return winnerBits(r.Result.Winners...) }),
		column(results, func(r resultRow) string { return r.Game }),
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
