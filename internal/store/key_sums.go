package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Keys, such as rules, can be as many as the results. So their sums have no row for each width of
// time. A row of sums_by_key has a span within a day instead, which is as long as it takes to fill it.

const (
	// keyTextBytes is how much of a key's text the sums keep, and order by. The migrations have this number and the next too.
	keyTextBytes = "256"
	// spanResults fill a row. Larger ones make fewer rows to add, and more results to count where a period cuts through one.
	spanResults = 2500
	// mergeStep is how many marked rows one transaction follows.
	mergeStep = 1000
)

// keyedGrouping is for the results of one key, whose sums are found by the start of its text.
func keyedGrouping(t *model.Trait, keyText string) grouping {
	table := `(SELECT * FROM sums_by_key WHERE key_text = ` + keyText + `)`
	return grouping{key: "(" + resultGroup + " # r." + t.Column + ")", sums: sums{table, []time.Duration{day}}, spans: true}
}

// overlapping returns the condition that the span of r has some time in a period.
func (q *search) overlapping(p period) string {
	return q.fill("r.last_at >= %s AND r.solved_at < %s", p.from, p.to)
}

// countsInSpans is [search.counts] for a part of a day. Where the period cuts
// through a span, or through a chain of spans that overlap, it counts the results themselves.
func (q *search) countsInSpans(g grouping, p period, columns string) string {
	return `(
		WITH spans AS (
			SELECT *, ` + g.key + ` AS group_key FROM ` + g.sums.table + ` r WHERE ` + q.overlapping(p) + ` AND ` + q.all() + `
		), cut AS (
			SELECT * FROM (SELECT group_key, unnest(range_agg(tstzrange(solved_at, last_at, '[]'))) chain FROM spans GROUP BY 1) c
			WHERE NOT chain <@ ` + q.fill(`tstzrange(%s, %s)`, p.from, p.to) + `
		)
		SELECT ` + columns + `, results FROM spans r WHERE NOT EXISTS (SELECT FROM cut WHERE group_key = r.group_key AND chain @> r.solved_at)
		UNION ALL
		SELECT ` + columns + `, 1 FROM cut, LATERAL (
			SELECT * FROM results r WHERE ` + g.key + ` = group_key AND ` + groupTime + ` BETWEEN lower(chain) AND upper(chain)
				AND ` + q.inGroupsDuring(p) + ` AND ` + q.all() + ` OFFSET 0
		) r)`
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
	const group = `moves_key, cells, winners, players, misere, game, key_text`
	var statements pgx.Batch
	statements.Queue(holdKeySums)
	statements.Queue(`
		WITH marked AS (
			SELECT key_text FROM sums_by_key WHERE to_merge ORDER BY key_text LIMIT $1
		), chained AS (
			SELECT ctid AS place, *, CASE WHEN solved_at > max(last_at) OVER earlier THEN sum(results) OVER earlier END AS before_chain
			FROM sums_by_key, date_bin('1 day', solved_at, 'epoch') AS day WHERE key_text = ANY(ARRAY(SELECT * FROM marked))
			WINDOW earlier AS (PARTITION BY `+group+`, day ORDER BY solved_at ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
		), joined AS (
			SELECT `+group+`, min(solved_at) solved_at, max(last_at) last_at, sum(results) results, array_agg(place) places
			FROM (SELECT *, div(coalesce(max(before_chain) OVER (PARTITION BY `+group+`, day ORDER BY solved_at), 0), $2) AS part FROM chained) c
			GROUP BY `+group+`, day, part HAVING count(*) > 1 OR bool_or(to_merge)
		), removed AS (
			DELETE FROM sums_by_key WHERE ctid = ANY(ARRAY(SELECT unnest(places) FROM joined))
		), added AS (
			INSERT INTO sums_by_key (`+group+`, solved_at, last_at, results, to_merge)
			SELECT `+group+`, solved_at, last_at, results, false FROM joined WHERE results <> 0
		)
		SELECT count(*) = $1 FROM marked`, mergeStep, spanResults,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&more) })
	err = send(ctx, s.pool, &statements)
	return more, err
}
