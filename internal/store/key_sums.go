package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Keys, such as rules, can be as many as the results. So their sums have no row for each width of time.
// A row of sums_by_key lists its results instead, in order of time, over a span that is as long as it takes to fill it.

const (
	// spanResults fill a row. Larger ones make fewer rows to add, and longer lists to open. A migration has this number too.
	spanResults = 2500
	// markEvery is how many rows a key gains, on average, before they are merged. Each resultsAsRow of a row
	// count as another, so that a common key does not leave dozens of part-filled rows in a volume. The trigger has both too.
	markEvery, resultsAsRow = 64, 16
	// mergeStep is how many marked rows one transaction follows.
	mergeStep = 1000
)

// The index of these sums is on the volume, the key's text and the key itself. It has the span too, but in no order.
var keyColumn, truthColumn = model.KeyTrait.Column, model.KeyTrait.With.Column

// rowsIn is a FROM and a WHERE clause for the rows r of a volume v that have some time in a period, and the filter's key if it names one.
func (q *search) rowsIn(f model.Filter, p period) string {
	rows := `sums_by_key r WHERE volume = v.id AND ` + q.fill("r.last_at >= %[1]s AND r.solved_at < %[2]s AND %[1]s < %[2]s", p.from, p.to)
	if key, hasKey := f.Traits.Key(); hasKey {
		rows += q.fill(` AND key_text = %s AND `+keyColumn+` = %s`, key.Text, key.Least)
	}
	return rows
}

// rowsOfKey is the same for all volumes that match. The rows have the columns of their group too.
func (q *search) rowsOfKey(f model.Filter, p period) string {
	return `(SELECT * FROM (` + q.volumes(f, p) + `) v, LATERAL (SELECT * FROM ` + q.rowsIn(f, p) + ` OFFSET 0) r) r WHERE ` + q.all()
}

// listedBefore returns how many of a row's times are before some time, or null if it has no list of them.
func listedBefore(t string) string {
	return `width_bucket(` + t + ` - interval '1 microsecond', times)`
}

// listedBetween returns how many results a row r has from one time up to a later one. A negative row has only one time, and so is never cut.
func listedBetween(from, to string) string {
	before := func(t string) string {
		return `CASE WHEN r.last_at < ` + t + ` THEN r.results WHEN r.solved_at >= ` + t + ` THEN 0 ELSE ` + listedBefore(t) + ` END`
	}
	return before(to) + ` - ` + before(from)
}

func (q *search) listedDuring(p period) string {
	return listedBetween(q.arg(p.from), q.arg(p.to))
}

// listedIn selects the results that some rows list, and do not take back.
func listedIn(rows string) string {
	return `
		SELECT job_id, coalesce(at, solved_at) AS solved_at FROM (SELECT unnest(job_ids) job_id, unnest(times) at, solved_at, results FROM ` + rows + `) l
		GROUP BY 1, 2 HAVING sum(CASE WHEN results < 0 THEN -1 ELSE 1 END) > 0`
}

// MergeSums joins the rows of some keys until each is full, drops those that cancel out, and revises their volumes.
// It reports whether there may be more to do. It changes no sum, so a query need not wait for it.
//
// Rows whose spans overlap make a chain, which is never divided: so a negative row always meets
// the row that it corrects. Chains join by how many results of their key and volume came before them.
func (s *Store) MergeSums(ctx context.Context) (more bool, err error) {
	if ready, err := s.fullyMigrated(ctx); err != nil || !ready {
		return false, err
	}
	key := `volume, key_text, ` + keyColumn
	var changes []volumeChange
	var statements pgx.Batch
	statements.Queue(holdKeySums)
	collect(statements.Queue(`
		WITH marked AS (
			SELECT volume, key_text, count(*) marks FROM (SELECT * FROM sums_by_key WHERE to_merge ORDER BY volume, key_text LIMIT $1) r GROUP BY 1, 2
		), chained AS (
			SELECT place, `+key+`, solved_at, results, to_merge, CASE WHEN solved_at > max(last_at) OVER earlier THEN sum(results) OVER earlier END AS before_chain
			FROM marked m (of_volume, text), LATERAL (SELECT ctid AS place, * FROM sums_by_key WHERE (volume, key_text) = (of_volume, text) OFFSET 0) r
			WINDOW earlier AS (PARTITION BY `+key+` ORDER BY solved_at ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
		), joined AS (
			SELECT `+key+`, array_agg(place) places
			FROM (SELECT *, div(coalesce(max(before_chain) OVER (PARTITION BY `+key+` ORDER BY solved_at), 0), $2) AS part FROM chained) c
			GROUP BY `+key+`, part HAVING count(*) > 1 OR bool_or(to_merge)
		), removed AS (
			DELETE FROM sums_by_key WHERE ctid = ANY(ARRAY(SELECT unnest(places) FROM joined))
		), added AS (
			INSERT INTO sums_by_key (`+key+`, to_merge, solved_at, last_at, results, job_ids, times)
			SELECT `+key+`, false, list.* FROM joined, LATERAL (
				SELECT min(solved_at), max(solved_at), count(*), array_agg(job_id), array_agg(solved_at)
				FROM (`+listedIn(`sums_by_key WHERE ctid = ANY(places)`)+` ORDER BY 2) r HAVING count(*) > 0
			) list
		)
		SELECT volume, avg(is_new::int)::float, (SELECT sum(marks) = $1 FROM marked)
		FROM (SELECT volume, count(*) = 1 AS is_new FROM chained GROUP BY `+key+`) k GROUP BY 1`, mergeStep, spanResults,
	), &changes, func(row pgx.CollectableRow) (c volumeChange, err error) {
		err = row.Scan(&c.id, &c.newKeys, &more)
		return c, err
	})
	if err := send(ctx, s.pool, &statements); err != nil || len(changes) == 0 {
		return false, err
	}
	return more, s.reviseVolumes(ctx, changes)
}
