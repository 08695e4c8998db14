package store

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

const (
	// fewItems are quicker to list and sort than to seek in their order.
	fewItems = 1200
	// someItems can all be tested in the time of a few pages.
	someItems = 8000
)

// nameQuery is an itemsQuery for a name.
type nameQuery struct {
	itemsQuery
	oldestBatch int64 // that can pass
}

// findByName takes all the items of a rare name from the indexes of names. For a
// common one it walks the batches that pass, if they are small, or else the shelves.
func (s *Store) findByName(ctx context.Context, h nameQuery) (p model.Page[model.Item], err error) {
	if indexed, err := s.fullyMigrated(ctx); err != nil {
		return p, err
	} else if !indexed {
		return s.itemsPage(ctx, h.itemsQuery, h.walk(nil))
	}
	for _, l := range askName(h.Name).lookups() {
		if rare, err := s.isRare(ctx, l); err != nil {
			return p, err
		} else if rare {
			return s.itemsPage(ctx, h.itemsQuery, h.inRuns(l.runs))
		}
	}
	if h.pick.isNarrow() || h.unusualState() {
		var small bool
		if h, small, err = s.narrowed(ctx, h); err != nil {
			return p, err
		} else if small {
			return s.itemsPage(ctx, h.itemsQuery, h.byBatch())
		}
	}
	return s.itemsPage(ctx, h.itemsQuery, h.byShelf)
}

// runs selects those of the range. Their order keeps the scan from starting with a bitmap of them all.
func (r keyRange) runs(q *search) string {
	return `SELECT batch_id, index, ` + r.run + ` AS items FROM items WHERE ` + r.exists + ` AND ` + r.run + ` > 0 AND ` + r.holds(q, r.key) + ` ORDER BY ` + r.key
}

func (l lookup) runs(q *search) string {
	return unionOf(l, func(r keyRange) string { return r.runs(q) })
}

func (s *Store) isRare(ctx context.Context, l lookup) (bool, error) {
	q := &search{}
	items, err := run(ctx, s, q, `SELECT coalesce(sum(items), 0) FROM (SELECT * FROM (`+l.runs(q)+`) r LIMIT `+q.arg(fewItems+1)+`) r`, pgx.RowTo[int64])
	return err == nil && items[0] <= fewItems, err
}

// narrowed keeps a query between the newest and the oldest batch that pass, and reports whether its other filters leave only someItems.
func (s *Store) narrowed(ctx context.Context, h nameQuery) (_ nameQuery, small bool, err error) {
	type extent struct {
		Oldest, Newest int64
		Small          bool
	}
	q := h.search()
	found, err := run(ctx, s, q, `
		WITH b AS (SELECT id FROM `+h.batches(q)+`), counted AS (
			SELECT sum(size) OVER (ROWS UNBOUNDED PRECEDING) so_far
			FROM b, LATERAL (SELECT size FROM slices WHERE batch_id = b.id AND `+q.arg(h.State)+` IN ('', state) OFFSET 0) s
		)
		SELECT coalesce(min(id), 0), coalesce(max(id), 0), NOT EXISTS (SELECT FROM counted WHERE so_far > `+q.arg(someItems)+`) FROM b`, pgx.RowToStructByPos[extent])
	if err != nil {
		return h, false, err
	}
	if h.oldestBatch = found[0].Oldest; found[0].Newest < h.fromBatch {
		h.fromBatch, h.fromIndex = found[0].Newest, 0
	}
	return h, found[0].Small, nil
}

// place is a shelf s or a bookcase, as its index has it and its keys.
type place struct{ holds, key string }

var onShelf, inBookcase = place{`shelf = s.id`, `key`}, place{`shelf` + toBookcase + ` = bookcase`, `key || ''`}

// shelved selects the names of a lookup that are in a place. They are in order for the same reason as runs.
func (l lookup) shelved(q *search, at place) string {
	return `SELECT * FROM (` + unionOf(l.distinct(), func(r keyRange) string {
		return `SELECT * FROM shelved_names WHERE ` + at.holds + ` AND ` + r.holds(q, at.key) + ` ORDER BY ` + at.key
	}) + `) n`
}

// shelves selects those on which every lookup finds something, newest first.
func (h nameQuery) shelves(q *search) string {
	allFind := func(at place) string {
		return strings.Join(column(askName(h.Name).lookups(), func(l lookup) string { return `EXISTS (` + l.shelved(q, at) + ` OFFSET 0)` }), ` AND `)
	}
	return `SELECT s.id FROM (
			SELECT * FROM generate_series((SELECT max(id) FROM shelves)` + toBookcase + `, 0, -1) bookcase WHERE ` + allFind(inBookcase) + ` OFFSET 0
		) c, LATERAL (
			SELECT id FROM shelves s WHERE id >= bookcase` + toShelf + ` AND id < (bookcase + 1)` + toShelf + `
				AND ` + q.fill(`batch_id >= %s AND (-end_batch, end_index) > (%s, %s)`, h.oldestBatch, -h.fromBatch, h.fromIndex) + `
				AND ` + allFind(onShelf) + ` ORDER BY id DESC OFFSET 0
		) s`
}

// byShelf tests all the items that are not yet shelved, and then the runs that the shelves list.
func (h nameQuery) byShelf(q *search) string {
	asked := askName(h.Name)
	folder, _ := splitName(asked.text)
	unshelved := h.inRuns(func(q *search) string {
		return q.fill(`SELECT b.id AS batch_id, 0 AS index, CASE b.id WHEN s.batch_id THEN s.index ELSE %s END AS items
			FROM (`+firstShelved+`) s, LATERAL (SELECT id FROM batches WHERE id BETWEEN greatest(s.batch_id, %s) AND %s OFFSET 0) b`, beyondAnyIndex, h.oldestBatch, h.fromBatch)
	})
	shelved := h.inRuns(func(q *search) string {
		return asked.lookups()[0].shelved(q, onShelf) + ` WHERE starts_with(folder, ` + q.keyOf(folder) + `)`
	})
	return `SELECT * FROM ((` + unshelved(q) + ` OFFSET 0) UNION ALL (
		SELECT i.* FROM (` + h.shelves(q) + ` OFFSET 0) s, LATERAL (` + shelved(q) + ` OFFSET 0) i OFFSET 0)) i`
}
