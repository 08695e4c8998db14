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
//
// It walks the batches, but only glances at them for a hash or an unusual state. Where too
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
	switch {
	case f.Hash != nil:
		return s.firstFullPage(ctx, h, h.glance(), h.inRuns(h.ofHash))
	case f.Name != "":
		return s.findByName(ctx, nameQuery{itemsQuery: h})
	case h.unusualState():
		return s.firstFullPage(ctx, h, h.glance(), h.bySlice)
	}
	return s.itemsPage(ctx, h, h.walk(nil))
}

// firstFullPage tries some pickers in turn. The last must miss nothing.
func (s *Store) firstFullPage(ctx context.Context, h itemsQuery, pickers ...picker) (p model.Page[model.Item], err error) {
	for _, pick := range pickers {
		if p, err = s.itemsPage(ctx, h, pick); err != nil || p.Next != nil {
			break
		}
	}
	return p, err
}

// itemsPage makes a page of the items that a query picks, in their order.
func (s *Store) itemsPage(ctx context.Context, h itemsQuery, pick picker) (model.Page[model.Item], error) {
	q := h.search()
	picked := pick(q) + ` LIMIT ` + q.arg(h.Limit+1)
	var weight pageWeight
	rows, err := run(ctx, s, q, selectItems(picked, "i.batch_id DESC, i.index"), weight.scanItem)
	return page(rows, weight.limit(h.Limit), itemRow.item, func(r itemRow) string { return formatCursor(r.batchID, r.Index+1) }), err
}

// search starts with the conditions on the batch b.
func (h itemsQuery) search() *search {
	q := h.pick.search()
	q.where("b.id <= %s", h.fromBatch)
	return q
}

func (h itemsQuery) unusualState() bool { return h.State != "" && h.State != model.Solved }

// hasSliceIn is the condition that the batch b has items in some state.
const hasSliceIn = "(SELECT true FROM slices WHERE batch_id = b.id AND state = %s LIMIT 1)"

// batches selects the batches b that pass, newest first. Those with an unusual state are found by their slices.
func (h itemsQuery) batches(q *search) string {
	if !h.unusualState() || h.pick.isNarrow() {
		q.whereIf(h.State != "", hasSliceIn, h.State)
		return `(SELECT id FROM batches b WHERE ` + q.all() + ` ORDER BY id DESC) b`
	}
	return `(
		SELECT b.id FROM (` + q.fill(`SELECT DISTINCT batch_id FROM slices WHERE state = %s AND batch_id BETWEEN 1 AND %s`, h.State, h.fromBatch) + ` ORDER BY 1 DESC) s,
			` + passing(q, "s.batch_id") + `) b`
}

// passing joins the batch b of some id, if it passes.
func passing(q *search, id string) string {
	return `LATERAL (SELECT id FROM (SELECT * FROM batches WHERE id = ` + id + ` OFFSET 0) b WHERE ` + q.all() + ` OFFSET 0) b`
}

// beyond is the condition that the item i of the batch b is not before the page.
func (h itemsQuery) beyond(q *search) string {
	return q.fill(`i.index >= CASE b.id WHEN %s THEN %s::bigint ELSE 0 END`, h.fromBatch, h.fromIndex)
}

// wanted is the conditions on the item i.
func (h itemsQuery) wanted(q *search) string {
	wanted := "true"
	if h.Name != "" {
		wanted = askName(h.Name).matches(q, "i.name")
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
func (h itemsQuery) walk(most *int64) picker {
	return func(q *search) string {
		return `SELECT * FROM (
			SELECT i.* FROM ` + h.batches(q) + `, LATERAL (SELECT * FROM items i WHERE batch_id = b.id AND ` + h.beyond(q) + ` ORDER BY index) i
			LIMIT ` + q.arg(most) + `) i WHERE ` + h.wanted(q)
	}
}

// glance walks less far than one at the results, since a name takes longer to test than a trait.
func (h itemsQuery) glance() picker { return h.walk(new(glanceAt(h.Limit) / 5)) }

func (h itemsQuery) ofHash(q *search) string {
	return `SELECT batch_id, index, 1 AS items FROM items i WHERE ` + h.hasHash(q)
}

// inRuns looks through the runs that a query selects in any order, each as a batch_id, an index and a number of items.
// Runs may overlap. Only those of the page are fetched.
func (h itemsQuery) inRuns(runs func(*search) string) picker {
	return func(q *search) string {
		q.whereIf(h.unusualState(), hasSliceIn, h.State)
		return `SELECT i.* FROM (
				SELECT batch_id, greatest(index, max(index + items) OVER earlier) AS start, index + items AS stop
				FROM (SELECT * FROM (` + runs(q) + `) r OFFSET 0) r WHERE ` + q.fill(`(-batch_id, index + items) > (%s, %s)`, -h.fromBatch, h.fromIndex) + `
				WINDOW earlier AS (PARTITION BY -batch_id ORDER BY index ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) ORDER BY -batch_id, index OFFSET 0
			) run, ` + passing(q, "run.batch_id") + `,
			LATERAL (SELECT * FROM items i WHERE batch_id = b.id AND index >= start AND index < stop AND ` + h.beyond(q) + ` ORDER BY index OFFSET 0) i
			WHERE ` + h.wanted(q)
	}
}

// bySlice takes the items of each batch's slices in the state.
func (h itemsQuery) bySlice(q *search) string {
	return `SELECT i.* FROM ` + h.batches(q) + `, LATERAL (
		SELECT i.* FROM slices s, LATERAL (SELECT * FROM items WHERE ` + ofSlice + ` OFFSET 0) i
		WHERE s.batch_id = b.id AND s.state = ` + q.arg(h.State) + ` AND ` + h.beyond(q) + ` ORDER BY i.index) i WHERE ` + h.wanted(q)
}

// byBatch is the quickest picker that misses nothing, and uses no index of names or jobs.
func (h itemsQuery) byBatch() picker {
	if h.unusualState() {
		return h.bySlice
	}
	return h.walk(nil)
}
