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
	mergeStep = 1000
)

// The index of these sums is on the volume, the key's text, the key itself, and then the span.
var keyColumn, truthColumn = model.KeyTrait.Column, model.KeyTrait.With.Column

// rowsIn is a FROM and a WHERE clause for the rows r of a volume v that have some time in a period, and the filter's key if it names one.
func (q *search) rowsIn(f model.Filter, p period) string {
	rows := `sums_by_key r WHERE volume = v.id AND ` + q.fill("r.last_at >= %s AND r.solved_at < %s", p.from, p.to)
	if key, hasKey := f.Traits.Key(); hasKey {
		rows += q.fill(` AND key_text = %s AND `+keyColumn+` = %s`, key.Text, key.Least)
	}
	return rows
}

// rowsOfKey is the same for all volumes that match. The rows have the columns of their group too.
func (q *search) rowsOfKey(f model.Filter, p period) string {
	return `(SELECT * FROM (` + q.volumes(f, p) + `) v, LATERAL (SELECT * FROM ` + q.rowsIn(f, p) + ` OFFSET 0) r) r WHERE ` + q.all()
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

// MergeSums joins the rows of some keys until each is full, drops those that cancel out, and revises their volumes.
// It reports whether there may be more to do. It changes no sum, so a query need not wait for it.
//
// Rows whose spans overlap make a chain, which is never divided: so a negative row always meets
// the row that it corrects. Chains join by how many results of their volume and day came before them.
func (s *Store) MergeSums(ctx context.Context) (more bool, err error) {
	if ready, err := s.fullyMigrated(ctx); err != nil || !ready {
		return false, err
	}
	key := `volume, key_text, ` + keyColumn
	var volumes []int64
	var statements pgx.Batch
	statements.Queue(holdKeySums)
	statements.Queue(`
		WITH marked AS (
			SELECT volume, key_text FROM sums_by_key WHERE to_merge ORDER BY 1, 2 LIMIT $1
		), chained AS (
			SELECT ctid AS place, `+key+`, day, solved_at, results, to_merge,
				CASE WHEN solved_at > max(last_at) OVER earlier THEN sum(results) OVER earlier END AS before_chain
			FROM (SELECT DISTINCT * FROM marked) m (of_volume, text), LATERAL (
				SELECT ctid, *, date_bin('1 day', solved_at, 'epoch') AS day FROM sums_by_key WHERE (volume, key_text) = (of_volume, text) OFFSET 0
			) r
			WINDOW earlier AS (PARTITION BY `+key+`, day ORDER BY solved_at ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
		), joined AS (
			SELECT `+key+`, array_agg(place) places
			FROM (SELECT *, div(coalesce(max(before_chain) OVER (PARTITION BY `+key+`, day ORDER BY solved_at), 0), $2) AS part FROM chained) c
			GROUP BY `+key+`, day, part HAVING count(*) > 1 OR bool_or(to_merge)
		), removed AS (
			DELETE FROM sums_by_key WHERE ctid = ANY(ARRAY(SELECT unnest(places) FROM joined))
		), added AS (
			INSERT INTO sums_by_key (`+key+`, to_merge, solved_at, last_at, results, job_ids, times)
			SELECT `+key+`, false, list.* FROM joined, LATERAL (
				SELECT min(solved_at), max(solved_at), count(*), array_agg(job_id), array_agg(solved_at)
				FROM (`+listedIn(`sums_by_key WHERE ctid = ANY(places)`)+`) r HAVING count(*) > 0
			) list
		)
		SELECT count(*) = $1, array_agg(DISTINCT volume) FROM marked`, mergeStep, spanResults,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&more, &volumes) })
	if err := send(ctx, s.pool, &statements); err != nil || len(volumes) == 0 {
		return false, err
	}
	return more, s.reviseVolumes(ctx, volumes)
}
