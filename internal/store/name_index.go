package store

import "strings"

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

// allRuns selects all of a lookup's runs that lie in the asked folder, if there is one.
func (h nameQuery) allRuns(l lookup) func(*search) string {
	folder, _ := splitName(askName(h.Name).text)
	return func(q *search) string {
		return unionOf(l, func(r keyRange) string {
			return h.runs(q, r.namePart, r.holds(q)+` AND starts_with(name_key(name), `+q.keyOf(folder)+`)`)
		})
	}
}

// firstInList ends a query, but for a number.
const firstInList = ` ORDER BY -batch_id, index LIMIT `

// firstRunsOf selects a page's worth of the runs of some keys. With the keys placed by their own
// first runs, each has as many runs before it as keys, and can have only the rest of the page.
func (h nameQuery) firstRunsOf(keys []string) func(*search) string {
	keysOf := map[namePart][]string{}
	for _, key := range keys {
		part := lastPart
		if strings.HasSuffix(key, "/") {
			part = folderPart
		}
		keysOf[part] = append(keysOf[part], key)
	}
	return func(q *search) string {
		n := q.arg(h.Limit+1) + `::int`
		return `SELECT * FROM (` + unionOf([]namePart{folderPart, lastPart}, func(p namePart) string {
			ofKey := h.runs(q, p, p.key+` = k.key`) + firstInList
			return `
				SELECT r.* FROM (
					SELECT key, row_number() OVER (ORDER BY -batch_id, index) place
					FROM (SELECT DISTINCT unnest(` + q.arg(keysOf[p]) + `::text[]) AS key) k, LATERAL (` + ofKey + `1) head ORDER BY place LIMIT ` + n + `
				) k, LATERAL (` + ofKey + n + ` + 1 - k.place) r`
		}) + `) r` + firstInList + n
	}
}

// firstRunsBySample selects a page's worth of runs, however many the keys. The page ends no later than
// that of a sample, five pages from each end of each range, and the index passes over later entries without fetching them.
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
