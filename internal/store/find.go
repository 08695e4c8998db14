package store

import (
	"context"
	"math"

	"cairn/internal/model"
)

// ItemSearch picks a page of the items of all batches.
type ItemSearch struct {
	Batches model.BatchFilter
	Name    string
	Hash    *Hash
	State   model.State
	Cursor  string
	Limit   int
}

// itemsQuery asks for a page of items, from a batch downwards and from an index of that batch on.
type itemsQuery struct {
	ItemSearch
	pick                 batchPick
	fromBatch, fromIndex int64
}

// picker selects items in the order of the answer: all that match, or only some of the first.
type picker func(*search) string

// FindItems returns a page of the items of all batches: the newest batch first, and each in upload order.
func (s *Store) FindItems(ctx context.Context, f ItemSearch) (p model.Page[model.Item], err error) {
	h := itemsQuery{ItemSearch: f, fromBatch: math.MaxInt64}
	if f.Cursor != "" {
		if h.fromBatch, h.fromIndex, err = itemsCursor.parse(f.Cursor); err != nil {
			return p, err
		}
	}
	indexed, err := s.fullyMigrated(ctx)
	if err != nil {
		return p, err
	}
	onShelves := indexed && (f.Name != "" || f.Hash != nil && f.State != "")
	var sources []source
	if f.State != "" {
		sources = append(sources, batchesWithSlices(f.State))
	}
	if f.Hash != nil && !onShelves {
		sources = append(sources, h.batchesWithHash)
	}
	switch h.pick, err = s.pickBatches(ctx, f.Batches, h.fromBatch, sources...); {
	case err != nil:
		return p, err
	case onShelves:
		return s.findOnShelves(ctx, shelfQuery{itemsQuery: h})
	case f.State == "" || f.State == model.Solved:
		return s.itemsPage(ctx, h, h.walk(nil))
	}
	// A slice's items are not in order, so a batch's must all be sorted. Where there are many, a glance finds them sooner.
	if p, err = s.itemsPage(ctx, h, h.walk(new(glanceAt(h.Limit)/5))); err != nil || p.Next != nil {
		return p, err
	}
	return s.itemsPage(ctx, h, h.byBatch())
}

// itemsPage makes a page of the items that a query picks, in their order.
func (s *Store) itemsPage(ctx context.Context, h itemsQuery, pick picker) (model.Page[model.Item], error) {
	q := h.search()
	picked := pick(q) + ` LIMIT ` + q.arg(h.Limit+1)
	var weight pageWeight
	rows, err := run(ctx, s, q, selectItems(picked, "i.batch_id DESC, i.index"), weight.scanItem)
	return page(rows, weight.limit(h.Limit), itemRow.item, func(r itemRow) string { return itemsCursor.format(r.batchID, r.Index+1) }), err
}

// search starts with the conditions on the batch b.
func (h itemsQuery) search() *search {
	q := h.pick.search(isBatch)
	q.whereIf(h.State != "", "(SELECT true FROM slices WHERE batch_id = b.id AND state = %s LIMIT 1)", h.State)
	return q
}

// beyond is the condition that the item i of the batch b is not before the page.
func (h itemsQuery) beyond(q *search) string {
	return q.fill(`i.index >= CASE b.id WHEN %s THEN %s::bigint ELSE 0 END`, h.fromBatch, h.fromIndex)
}

// inBatch selects the items i of the batch b, or those of the hash, that are not before the page.
func (h itemsQuery) inBatch(q *search) string {
	where := `batch_id = b.id`
	if h.Hash != nil {
		where = indexedBatch + ` = b.id AND job_id = ` + h.jobOfHash(q)
	}
	return `SELECT * FROM items i WHERE ` + where + ` AND ` + h.beyond(q)
}

// wanted is the conditions on the name and state of the item i.
func (h itemsQuery) wanted(q *search) string {
	wanted := "true"
	if h.Name != "" {
		wanted = askName(h.Name).matches(q, "i.name")
	}
	if h.State != "" {
		wanted += q.fill(" AND "+itemState+" = %s", h.State)
	}
	return wanted
}

// byBatch is the picker that looks at the fewest items, of those that use no index of names.
func (h itemsQuery) byBatch() picker {
	if h.State != "" && h.Hash == nil {
		return h.bySlice
	}
	return h.walk(nil)
}

// indexedBatch is the batch of an item or a slice, as their indexes by job and by state spell it.
const indexedBatch = `batch_id + 0`

func (h itemsQuery) jobOfHash(q *search) string {
	return q.fill("(SELECT id FROM jobs WHERE hash = %s)", h.Hash[:])
}

func (h itemsQuery) batchesWithHash(q *search, p batchPick) string {
	return `SELECT ` + indexedBatch + ` FROM items WHERE job_id = ` + h.jobOfHash(q) + ` AND ` + p.holds(q, indexedBatch) + ` ORDER BY 1 DESC`
}

// walk goes through the items in their order, or through those of the hash: all of them, or so many.
func (h itemsQuery) walk(most *int64) picker {
	return func(q *search) string {
		return `SELECT * FROM (
			SELECT i.* FROM ` + h.pick.batches(q) + `, LATERAL (` + h.inBatch(q) + ` ORDER BY index) i LIMIT ` + q.arg(most) + `
		) i WHERE ` + h.wanted(q)
	}
}

// bySlice takes the items of each batch's slices in the state.
func (h itemsQuery) bySlice(q *search) string {
	return `SELECT i.* FROM ` + h.pick.batches(q) + `, LATERAL (
		SELECT i.* FROM slices s, LATERAL (SELECT * FROM items WHERE ` + ofSlice + ` OFFSET 0) i
		WHERE s.batch_id = b.id AND s.state = ` + q.arg(h.State) + ` AND ` + h.beyond(q) + ` ORDER BY i.index) i WHERE ` + h.wanted(q)
}
