package store

import (
	"context"
	"encoding/json"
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
	// groupColumns are those that a filter can ask for.
	groupColumns  = "winners, game, " + strings.Join(column(model.AllTraits, func(t *model.Trait) string { return t.Column }), ", ")
	resultColumns = "job_id, solver_version, result, " + groupColumns
)

// copyGroup writes the groupColumns, but for one trait if it is given.
func (r resultRow) copyGroup(rows *copier, but *model.Trait) {
	rows.number(smallint, int64(winnerBits(r.Result.Winners...)))
	rows.text(r.Game)
	for _, trait := range model.AllTraits {
		if trait != but {
			value, has := r.Traits.Value(trait)
			rows.numberIf(has, trait.Bytes, value)
		}
	}
}

// arrayOf casts numbers to the type of a column of so many bytes.
var arrayOf = map[int]string{boolean: "::int[]::boolean[]", smallint: "::smallint[]", integer: "::int[]", bigint: "::bigint[]"}

// groupArrays returns an array for each of the groupColumns.
func (q *search) groupArrays(results []resultRow) string {
	arrays := q.fill(`%s::smallint[], %s::text[]`,
		column(results, func(r resultRow) int16 { return winnerBits(r.Result.Winners...) }), column(results, func(r resultRow) string { return r.Game }))
	for _, trait := range model.AllTraits {
		arrays += ", " + q.arg(column(results, func(r resultRow) *int64 {
			if value, has := r.Traits.Value(trait); has {
				return &value
			}
			return nil
		})) + arrayOf[trait.Bytes]
	}
	return arrays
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
		r.copyGroup(rows, nil)
	}
	if err := rows.send(ctx, tx); err != nil {
		return err
	}
	return listByKey(ctx, tx, results)
}

// listByKey adds a row to sums_by_key for each key in each group of results.
func listByKey(ctx context.Context, tx pgx.Tx, results []resultRow) error {
	type heading struct{ group, key int64 }
	type list struct {
		heading
		text   string
		jobIDs []int64
	}
	var group copier
	var samples []resultRow // one of each group
	groups, places, lists := map[string]int64{}, make(map[heading]int, len(results)), make([]list, 0, len(results))
	for _, r := range results {
		key, hasKey := r.Traits.Key()
		if !hasKey {
			continue
		}
		group.data = group.data[:0]
		r.copyGroup(&group, model.KeyTrait)
		if _, known := groups[string(group.data)]; !known {
			groups[string(group.data)], samples = int64(len(samples)), append(samples, r)
		}
		h := heading{groups[string(group.data)], key.Least}
		if place, known := places[h]; known {
			lists[place].jobIDs = append(lists[place].jobIDs, r.JobID)
		} else {
			places[h], lists = len(lists), append(lists, list{h, key.Text, []int64{r.JobID}})
		}
	}
	if len(lists) == 0 {
		return nil
	}
	volumes, err := volumesNow(ctx, tx, samples)
	if err != nil {
		return err
	}
	rows := newCopier("sums_by_key", "volume, key_text, "+keyColumn+", results, job_ids, to_merge")
	for _, l := range lists {
		rows.row()
		rows.number(bigint, volumes[l.group])
		rows.text(l.text)
		rows.number(bigint, l.key)
		rows.number(bigint, int64(len(l.jobIDs)))
		rows.bigints(l.jobIDs)
		rows.truth(rand.IntN(markEvery) <= len(l.jobIDs)/resultsAsRow)
	}
	return rows.send(ctx, tx)
}

// insertResults stores results that must all be new, unless mayExist is set: then it replaces
// only those of an older solver. That is the rare case, and fires three triggers for one.
func insertResults(statements *pgx.Batch, results []resultRow, mayExist bool) {
	var q search
	arrays := q.fill(`%s::bigint[], %s::smallint[], %s::text[]::json[], `,
		column(results, func(r resultRow) int64 { return r.JobID }),
		column(results, func(r resultRow) int16 { return int16(r.Version) }),
		column(results, func(r resultRow) string { return string(r.document) })) + q.groupArrays(results)
	sql := `INSERT INTO results (` + resultColumns + `) SELECT * FROM unnest(` + arrays + `)`
	if mayExist {
		sql += ` ON CONFLICT (job_id) DO UPDATE SET solver_version = excluded.solver_version, winners = excluded.winners, result = excluded.result
			WHERE results.solver_version < excluded.solver_version`
	}
	statements.Queue(sql, q.args...)
}

func winnerBits(players ...int) (bits int16) {
	for _, player := range players {
		bits |= 1 << (player - 1)
	}
	return bits
}
