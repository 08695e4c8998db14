package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Keys, such as rules, can be as many as the results. So their sums have no row for each width of time.
// A row of sums_by_key lists its results instead, over a span within a day that is as long as it takes to fill it.

const (
	// spanResults fill a row. Larger ones make fewer rows to add, and longer lists to open. A migration has this number too.
	spanResults = 2500
	// markEvery is how many rows a key gains, on average, before they are merged. So has the trigger.
	markEvery = 64
	// mergeStep is how many marked rows one transaction follows.
	mergeStep   = 1000
	eitherTruth = `'{false, true}'::boolean[]`
)

// The index of these sums is on the key's truth, its text, the key itself, and then the span.
var keyColumn, truthColumn = model.KeyTrait.Column, model.KeyTrait.With.Column

// rowsWithText is a FROM and a WHERE clause for the rows r whose key_text passes a test.
func rowsWithText(test string) string {
	return `sums_by_key r WHERE ` + truthColumn + ` = ANY(` + eitherTruth + `) AND key_text ` + test
}

// rowsOfKey is a FROM and a WHERE clause for the rows r of one key that match, and have some time in a period.
func (q *search) rowsOfKey(key model.Span, p period) string {
	return rowsWithText(`= `+q.arg(key.Text)) + ` AND ` + q.overlapping(p) + ` AND ` + q.all()
}

// overlapping returns the condition that the span of r has some time in a period.
func (q *search) overlapping(p period) string {
	return q.fill("r.last_at >= %s AND r.solved_at < %s", p.from, p.to)
}

// listedDuring returns how many results such a row r has in the period. A negative row has only one time, and so is never cut.
func (q *search) listedDuring(p period) string {
	return q.fill(`CASE WHEN r.solved_at >= %[1]s AND r.last_at < %[2]s THEN r.results
		ELSE (SELECT count(*) FROM unnest(r.times) t WHERE t >= %[1]s AND t < %[2]s) END`, p.from, p.to)
}

// listedIn selects the results that some rows list, and do not take back.
func listedIn(rows string) string {
	return `
		SELECT job_id, coalesce(at, solved_at) AS solved_at FROM (SELECT unnest(job_ids) job_id, unnest(times) at, solved_at, results FROM ` + rows + `) l
		GROUP BY 1, 2 HAVING sum(CASE WHEN results < 0 THEN -1 ELSE 1 END) > 0`
}

// MergeSums joins the rows of some keys until each is full, and drops those that cancel out.
// It reports whether there may be more to do. It changes no sum, so a query need not wait for it.
//
// Rows whose spans overlap make a chain, which is never divided: so a negative row always meets
// the row that it corrects. Chains join by how many results of their group and day came before them.
func (s *Store) MergeSums(ctx context.Context) (more bool, err error) {
	if ready, err := s.fullyMigrated(ctx); err != nil || !ready {
		return false, err
	}
	group := groupColumns + `, key_text`
	var statements pgx.Batch
	statements.Queue(holdKeySums)
	statements.Queue(`
		WITH marked AS (
			SELECT key_text FROM sums_by_key WHERE to_merge ORDER BY key_text LIMIT $1
		), chained AS (
			SELECT ctid AS place, `+group+`, day, solved_at, results, to_merge,
				CASE WHEN solved_at > max(last_at) OVER earlier THEN sum(results) OVER earlier END AS before_chain
			FROM (SELECT ctid, *, date_bin('1 day', solved_at, 'epoch') AS day FROM `+rowsWithText(`= ANY(ARRAY(SELECT * FROM marked))`)+`) r
			WINDOW earlier AS (PARTITION BY `+group+`, day ORDER BY solved_at ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
		), joined AS (
			SELECT `+group+`, array_agg(place) places
			FROM (SELECT *, div(coalesce(max(before_chain) OVER (PARTITION BY `+group+`, day ORDER BY solved_at), 0), $2) AS part FROM chained) c
			GROUP BY `+group+`, day, part HAVING count(*) > 1 OR bool_or(to_merge)
		), removed AS (
			DELETE FROM sums_by_key WHERE ctid = ANY(ARRAY(SELECT unnest(places) FROM joined))
		), added AS (
			INSERT INTO sums_by_key (`+group+`, to_merge, solved_at, last_at, results, job_ids, times)
			SELECT `+group+`, false, list.* FROM joined, LATERAL (
				SELECT min(solved_at), max(solved_at), count(*), array_agg(job_id), array_agg(solved_at)
				FROM (`+listedIn(`sums_by_key WHERE ctid = ANY(places)`)+`) r HAVING count(*) > 0
			) list
		)
		SELECT count(*) = $1 FROM marked`, mergeStep, spanResults,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&more) })
	err = send(ctx, s.pool, &statements)
	return more, err
}
