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

// FindItems returns a page of the items of all batches: the newest batch first, and each in upload order.
//
// It walks the batches, but only glances at them for a name, a hash or an unusual state. Where too
// few of the first items match, it starts from an index of the items, or else from their slices.
func (s *Store) FindItems(ctx context.Context, f ItemSearch) (p model.Page[model.Item], err error) {
	h := itemsQuery{ItemSearch: f, fromBatch: math.MaxInt64}
	if f.Cursor != "" {
		if h.fromBatch, h.fromIndex, err = parseCursor(f.Cursor); err != nil {
			return p, err
		}
	}
	if h.pick, err = s.pickBatches(ctx, f.Batches); err != nil {
		return p, err
	}
	var rare func(*search) string
	switch {
	case f.Name != "" || f.Hash != nil:
		rare = h.byIndex
	case h.unusualState():
		rare = h.bySlice
	default:
		return s.itemsPage(ctx, h, h.walk(nil))
	}
	// A name takes longer to test than a trait.
	if p, err = s.itemsPage(ctx, h, h.walk(new(glanceAt(f.Limit)/5))); err != nil || p.Next != nil {
		return p, err
	}
	return s.itemsPage(ctx, h, rare)
}

// itemsPage makes a page of the items that a query picks, in their order.
func (s *Store) itemsPage(ctx context.Context, h itemsQuery, pick func(*search) string) (model.Page[model.Item], error) {
	q := h.pick.search()
	q.where("b.id <= %s", h.fromBatch)
	picked := pick(q) + ` LIMIT ` + q.arg(h.Limit+1)
	var weight pageWeight
	rows, err := run(ctx, s, q, selectItems(picked, "i.batch_id DESC, i.index"), weight.scanItem)
	return page(rows, weight.limit(h.Limit), itemRow.item, func(r itemRow) string { return formatCursor(r.batchID, r.Index+1) }), err
}

func (h itemsQuery) unusualState() bool { return h.State != "" && h.State != model.Solved }

// batches selects the batches b that pass, newest first. Those with an unusual state are found by their slices.
func (h itemsQuery) batches(q *search) string {
	if !h.unusualState() || h.pick.isNarrow() {
		q.whereIf(h.State != "", "(SELECT true FROM slices WHERE batch_id = b.id AND state = %s LIMIT 1)", h.State)
		return `(SELECT id FROM batches b WHERE ` + q.all() + ` ORDER BY id DESC) b`
	}
	return `(
		SELECT b.id FROM (` + q.fill(`SELECT DISTINCT batch_id FROM slices WHERE state = %s AND batch_id BETWEEN 1 AND %s`, h.State, h.fromBatch) + ` ORDER BY 1 DESC) s,
			LATERAL (SELECT id FROM batches b WHERE id = s.batch_id AND ` + q.all() + ` OFFSET 0) b) b`
}

// beyond is the condition that the item i of the batch b is not before the page.
func (h itemsQuery) beyond(q *search) string {
	return q.fill(`i.index >= CASE b.id WHEN %s THEN %s::bigint ELSE 0 END`, h.fromBatch, h.fromIndex)
}

// wanted is the conditions on the item i.
func (h itemsQuery) wanted(q *search) string {
	wanted := "true"
	if h.Name != "" {
		wanted = q.askedName(h.Name).matches("i.name")
	}
	if h.Hash != nil {
		wanted += ` AND ` + h.hasHash(q)
	}
	if h.State != "" {
		wanted += q.fill(" AND "+itemState+" = %s", h.State)
	}
	return wanted
}

func (h itemsQuery) hasHash(q *search) string {
	return q.fill("i.job_id = (SELECT id FROM jobs WHERE hash = %s)", h.Hash[:])
}

// walk goes through the items in their order: all of them, or so many.
func (h itemsQuery) walk(most *int64) func(*search) string {
	return func(q *search) string {
		return `SELECT * FROM (
			SELECT i.* FROM ` + h.batches(q) + `, LATERAL (SELECT * FROM items i WHERE batch_id = b.id AND ` + h.beyond(q) + ` ORDER BY index) i
			LIMIT ` + q.arg(most) + `) i WHERE ` + h.wanted(q)
	}
}

// byIndex lists the places of all items of a hash or a name. Only those of the page's own batches are sorted and fetched.
func (h itemsQuery) byIndex(q *search) string {
	var places string
	if h.Hash != nil {
		places = `SELECT batch_id, index FROM items i WHERE ` + h.hasHash(q)
	} else {
		places = q.askedName(h.Name).candidates(func(r nameIndex) string { return `SELECT batch_id, index FROM items WHERE ` + r.covers })
	}
	return `SELECT i.* FROM (SELECT batch_id, array_agg(index) indexes FROM (SELECT * FROM (` + places + `) i OFFSET 0) i GROUP BY 1 ORDER BY batch_id + 0 DESC) found,
		LATERAL (SELECT id FROM batches b WHERE id = found.batch_id AND ` + q.all() + ` OFFSET 0) b,
		LATERAL (SELECT DISTINCT ON (index) index FROM (SELECT unnest(indexes) AS index) i WHERE ` + h.beyond(q) + ` ORDER BY 1) place,
		LATERAL (SELECT * FROM (SELECT * FROM items WHERE batch_id = b.id AND index = place.index OFFSET 0) i WHERE ` + h.wanted(q) + `) i`
}

// bySlice takes the items of each batch's slices in the state.
func (h itemsQuery) bySlice(q *search) string {
	return `SELECT i.* FROM ` + h.batches(q) + `, LATERAL (
		SELECT i.* FROM slices s, LATERAL (SELECT * FROM items WHERE ` + ofSlice + ` OFFSET 0) i
		WHERE s.batch_id = b.id AND s.state = ` + q.arg(h.State) + ` AND ` + h.beyond(q) + ` ORDER BY i.index) i`
}
