package store

import (
	"context"
	"math"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

const (
	// fewItems are quicker to list and sort than to seek in their order.
	fewItems = 2000
	// fewKeys are quicker to visit one by one than to list with all their items.
	fewKeys = 2000
)

// nameQuery is an itemsQuery, and where its name is looked up.
type nameQuery struct {
	itemsQuery
	lookup      lookup
	oldestBatch int64 // that can pass
}

// findByName lists all the items of a rare name. For a common one it glances at the first
// items, and then merges the first runs of each key. It lists them all only if neither fills the page.
func (s *Store) findByName(ctx context.Context, asked itemsQuery) (p model.Page[model.Item], err error) {
	if indexed, err := s.fullyMigrated(ctx); err != nil {
		return p, err
	} else if !indexed {
		return s.itemsPage(ctx, asked, asked.walk(nil))
	}
	h := nameQuery{itemsQuery: asked}
	var few bool
	if h.lookup, few, err = s.shortestLookup(ctx, askName(h.Name)); err != nil {
		return p, err
	}
	if few {
		return s.itemsPage(ctx, asked, h.inRuns(h.allRuns))
	}
	if p, err = s.itemsPage(ctx, asked, h.walk(new(glanceAt(h.Limit)))); err != nil || p.Next != nil {
		return p, err
	}
	if err := s.narrowToBatches(ctx, &h); err != nil {
		return p, err
	}
	keys, err := s.keysOf(ctx, h.lookup)
	switch {
	case err != nil:
		return p, err
	case keys == nil:
		return s.itemsPage(ctx, asked, h.inRuns(h.allRuns))
	}
	return s.firstFullPage(ctx, asked, h.inRuns(h.firstRuns(keys)), h.inRuns(h.allRuns))
}

// shortestLookup returns the way to a name that seems to lead to the fewest items, and whether those are few.
func (s *Store) shortestLookup(ctx context.Context, name askedName) (shortest lookup, few bool, err error) {
	least := int64(math.MaxInt64)
	for _, l := range name.lookups() {
		q := &search{}
		items, err := run(ctx, s, q, `SELECT coalesce(sum(items), 0) FROM (`+unionOf(l, func(r keyRange) string {
			return r.runs(r.holds(q)) + ` ORDER BY ` + r.key + `, -batch_id LIMIT ` + q.arg(fewItems+1)
		})+`) r`, pgx.RowTo[int64])
		if err != nil || items[0] <= fewItems {
			return l, true, err
		}
		if items[0] < least {
			shortest, least = l, items[0]
		}
	}
	return shortest, false, nil
}

// narrowToBatches keeps the search between the newest and the oldest batch that pass, where those are quickly found.
func (s *Store) narrowToBatches(ctx context.Context, h *nameQuery) error {
	if !h.pick.isNarrow() && !h.unusualState() {
		return nil
	}
	q := h.search()
	ends, err := run(ctx, s, q, `SELECT ARRAY[coalesce(max(id), 0), coalesce(min(id), 0)] FROM `+h.batches(q), pgx.RowTo[[2]int64])
	if err != nil {
		return err
	}
	if h.oldestBatch = ends[0][1]; ends[0][0] < h.fromBatch {
		h.fromBatch, h.fromIndex = ends[0][0], 0
	}
	return nil
}

// partKeys is some keys of one index.
type partKeys struct {
	namePart
	keys []string
}

// keysOf returns the keys that a lookup has, by skipping from each to the next; nil if they are many.
func (s *Store) keysOf(ctx context.Context, l lookup) (found []partKeys, err error) {
	for _, r := range l {
		q := &search{}
		next := func(beyond string) string {
			return `(SELECT ` + r.key + r.entries(r.key+beyond+` AND `+r.key+` <= `+q.keyOf(r.most)) + ` ORDER BY 1 LIMIT 1)`
		}
		keys, err := run(ctx, s, q, `
			WITH RECURSIVE keys (key) AS (SELECT `+next(` >= `+q.keyOf(r.least))+` UNION ALL SELECT `+next(` > key`)+` FROM keys WHERE key IS NOT NULL)
			SELECT key FROM keys WHERE key IS NOT NULL LIMIT `+q.arg(fewKeys+1), pgx.RowTo[string])
		if err != nil || len(keys) > fewKeys {
			return nil, err
		}
		found = append(found, partKeys{r.namePart, keys})
	}
	return found, nil
}

// entries is a FROM and a WHERE clause for the items that are in the part's index, and meet a condition.
func (p namePart) entries(condition string) string {
	return ` FROM items WHERE ` + p.exists + ` AND ` + p.run + ` > 0 AND ` + condition
}

// runs selects those entries for [itemsQuery.inRuns].
func (p namePart) runs(condition string) string {
	return `SELECT batch_id, index, ` + p.run + ` AS items` + p.entries(condition)
}

// reaching returns the condition that a run has items on the page or after it. The index can tell nearly all of that.
func (h nameQuery) reaching(q *search, p namePart) string {
	return q.fill(`(-batch_id, index) > (%[1]s::bigint, %[2]s::bigint) AND -batch_id <= %[3]s AND (-batch_id > %[1]s OR index + `+p.run+` > %[4]s)`,
		-h.fromBatch, h.fromIndex-longestRun, -h.oldestBatch, h.fromIndex)
}

func (h nameQuery) allRuns(q *search) string {
	return unionOf(h.lookup, func(r keyRange) string { return r.runs(r.holds(q) + ` AND ` + h.reaching(q, r.namePart)) })
}

// firstRuns selects a page's worth of runs. Only the keys whose own first runs come first can have any of them.
func (h nameQuery) firstRuns(keys []partKeys) func(*search) string {
	return func(q *search) string {
		const inOrder = ` ORDER BY -batch_id, index LIMIT `
		n := q.arg(h.Limit+1) + `::int`
		return `SELECT * FROM (` + unionOf(keys, func(p partKeys) string {
			ofKey := p.runs(p.key+` = k.key AND `+h.reaching(q, p.namePart)) + inOrder
			return `SELECT r.* FROM (SELECT key FROM unnest(` + q.arg(p.keys) + `::text[]) k (key), LATERAL (` + ofKey + `1) head` + inOrder + n + `) k,
				LATERAL (` + ofKey + n + `) r`
		}) + `) r` + inOrder + n
	}
}
