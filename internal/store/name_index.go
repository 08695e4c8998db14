package store

import (
	"slices"
	"strings"
)

// The queries of the items' indexes of names. All but keys select runs, for [itemsQuery.inRuns].

// entries is a FROM and a WHERE clause for the items that are in the part's index, and meet a condition.
func (p namePart) entries(condition string) string {
	return ` FROM items WHERE ` + p.exists + ` AND ` + p.run + ` > 0 AND ` + condition
}

// keys selects the keys in the range, by skipping from each to the next.
func (r keyRange) keys(q *search) string {
	next := func(beyond string) string {
		return `(SELECT ` + r.key + r.entries(r.key+beyond+` AND `+r.key+` <= `+q.keyOf(r.most)) + ` ORDER BY 1 LIMIT 1)`
	}
	return `
		WITH RECURSIVE keys (key) AS (SELECT ` + next(` >= `+q.keyOf(r.least)) + ` UNION ALL SELECT ` + next(` > key`) + ` FROM keys WHERE key IS NOT NULL)
		SELECT key FROM keys WHERE key IS NOT NULL`
}

// reaches returns the condition that a run has items on the page or after it, and in batches that can pass.
func (h nameQuery) reaches(q *search, p namePart) string {
	return q.fill(`(-batch_id, index) > (%[1]s::bigint, %[2]s::bigint) AND -batch_id <= %[3]s AND (-batch_id > %[1]s OR index + `+p.run+` > %[4]s)`,
		-h.fromBatch, h.fromIndex-longestRun, -h.oldestBatch, h.fromIndex)
}

// runs selects those of them whose keys meet a condition.
func (h nameQuery) runs(q *search, p namePart, condition string) string {
	return `SELECT batch_id, index, ` + p.run + ` AS items` + p.entries(condition+` AND `+h.reaches(q, p))
}

func (h nameQuery) allRuns(l lookup) func(*search) string {
	return func(q *search) string {
		return unionOf(l, func(r keyRange) string { return h.runs(q, r.namePart, r.holds(q)) })
	}
}

// firstInList ends a query, but for a number.
const firstInList = ` ORDER BY -batch_id, index LIMIT `

// firstRunsOf selects a page's worth of the runs of some keys. Only the keys whose own first runs come first can have any of them.
func (h nameQuery) firstRunsOf(keys []string) func(*search) string {
	return func(q *search) string {
		n := q.arg(h.Limit+1) + `::int`
		return `SELECT * FROM (` + unionOf([]namePart{folderPart, lastPart}, func(p namePart) string {
			own := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return strings.HasSuffix(key, "/") != (p == folderPart) })
			ofKey := h.runs(q, p, p.key+` = k.key`) + firstInList
			return `
				SELECT r.* FROM (
					SELECT key, row_number() OVER (ORDER BY -batch_id, index) place
					FROM unnest(` + q.arg(own) + `::text[]) k (key), LATERAL (` + ofKey + `1) head ORDER BY place LIMIT ` + n + `
				) k, LATERAL (` + ofKey + n + ` + 1 - k.place) r`
		}) + `) r` + firstInList + n
	}
}

// firstRunsBySample selects a page's worth of runs, however many the keys. The page ends no later than
// that of a sample from both ends of each range, and the index passes over later entries without fetching them.
func (h nameQuery) firstRunsBySample(l lookup) func(*search) string {
	return func(q *search) string {
		n := q.arg(h.Limit+1) + `::int`
		sample := unionOf(l, func(r keyRange) string {
			return unionOf([]string{` ASC`, ` DESC`}, func(end string) string {
				return h.runs(q, r.namePart, r.holds(q)) + ` ORDER BY ` + r.key + end + `, -batch_id` + end + ` LIMIT 5 * ` + n
			})
		})
		return `
			SELECT r.* FROM (SELECT -batch_id, index FROM (SELECT * FROM (` + sample + `) s` + firstInList + n + `) s ORDER BY 1 DESC, 2 DESC LIMIT 1) last (batch, index),
				LATERAL (SELECT * FROM (` + h.allRuns(l)(q) + `) r WHERE (-batch_id, index) <= (last.batch, last.index)` + firstInList + n + `) r`
	}
}
