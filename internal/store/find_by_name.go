package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

const (
	// someItems can all be tested, or sorted, in the time of a few pages.
	someItems = 8000
	// fewNames of a bookcase are quicker to sort than to seek on its shelves.
	fewNames = 200
	// listedBatches take about as long to list as a page does.
	listedBatches = 300
)

// nameQuery is an itemsQuery for a name.
type nameQuery struct {
	itemsQuery
	among    []int64 // the batches that pass, ascending; nil if they may be any between the pick's ends
	unlisted int64   // those below this one may pass too
	recent   lookup  // for the items that are not yet shelved; nil if each lookup finds many there
}

// findByName walks the items that the other filters leave, if that is quicker. Otherwise it asks the items' own indexes, and then the shelves.
func (s *Store) findByName(ctx context.Context, h nameQuery) (p model.Page[model.Item], err error) {
	indexed, err := s.fullyMigrated(ctx)
	walk := !indexed
	switch {
	case walk:
	case h.Hash != nil:
		walk, err = s.hashLeads(ctx, h)
	case h.pick.source != nil:
		walk, err = s.listBatches(ctx, &h)
	}
	if err == nil && !walk {
		h.recent, err = s.rareAmongUnshelved(ctx, h)
	}
	if err != nil {
		return p, err
	}
	if walk || h.Hash != nil && h.recent == nil {
		return s.itemsPage(ctx, h.itemsQuery, h.byBatch())
	}
	return s.itemsPage(ctx, h.itemsQuery, func(q *search) string {
		return `SELECT * FROM ((` + h.inRuns(q, h.unshelved(q)) + ` OFFSET 0) UNION ALL (` + h.shelved(q) + ` OFFSET 0)) i`
	})
}

// hashLeads reports whether the hash has few items, or the name has more than a few on the shelves.
func (s *Store) hashLeads(ctx context.Context, h nameQuery) (leads bool, err error) {
	q := &search{}
	few := q.arg(fewNames) + `::int`
	_, err = run(ctx, s, q, `
		SELECT NOT EXISTS (SELECT FROM items WHERE job_id = `+h.jobOfHash(q)+` ORDER BY `+jobBatch+` OFFSET `+few+`) OR `+few+` < (
			SELECT coalesce(sum(items), 0) FROM (SELECT items FROM `+bookcases+`, LATERAL (`+h.inBookcase(q)+`) n LIMIT `+few+` + 1) n)`,
		func(row pgx.CollectableRow) (any, error) { return nil, row.Scan(&leads) })
	return leads, err
}

// listBatches notes those that pass, and reports whether they have only someItems in the state.
// Without a label they may be any share of the history, so then it stops after the newest.
func (s *Store) listBatches(ctx context.Context, h *nameQuery) (small bool, err error) {
	var most *int
	if len(h.Batches.Labels) == 0 {
		most = new(listedBatches)
	}
	q := h.search()
	_, err = run(ctx, s, q, `
		WITH b AS (SELECT id FROM `+h.pick.batches(q)+` LIMIT `+q.arg(most)+`), counted AS (
			SELECT sum(size) OVER (ROWS UNBOUNDED PRECEDING) so_far
			FROM b, LATERAL (SELECT size FROM slices WHERE batch_id = b.id AND `+q.arg(h.State)+` IN ('', state) OFFSET 0) s
		)
		SELECT ARRAY(SELECT id FROM b ORDER BY id), NOT EXISTS (SELECT FROM counted WHERE so_far > `+q.arg(someItems)+`)`,
		func(row pgx.CollectableRow) (any, error) { return nil, row.Scan(&h.among, &small) })
	if most != nil && len(h.among) == *most {
		h.unlisted, small = h.among[0], false
	}
	return small, err
}

// rareAmongUnshelved returns a lookup that finds only someItems there, or nil.
func (s *Store) rareAmongUnshelved(ctx context.Context, h nameQuery) (lookup, error) {
	for _, l := range askName(h.Name).lookups() {
		q := &search{}
		items, err := run(ctx, s, q, `
			SELECT coalesce(sum(items), 0) FROM (SELECT items FROM (`+firstShelved+`) s, `+h.indexed(q, l)+` LIMIT `+q.arg(someItems+1)+`) r`, pgx.RowTo[int64])
		if err != nil || items[0] <= someItems {
			return l, err
		}
	}
	return nil, nil
}

// itemsBlockBits is blockBits for the indexes of items.
const itemsBlockBits = `6`

// indexed is a FROM clause for the runs r of a lookup, in the blocks from that of the first shelved item s on.
// Their order keeps a scan from starting with a bitmap of them all.
func (h nameQuery) indexed(q *search, l lookup) string {
	return blocks(itemsBlockBits, `id >= s.batch_id AND `+h.pick.holds(q, "id"), true) + `, LATERAL (` +
		unionOf(l, func(r keyRange) string {
			return `SELECT batch_id, index, name, ` + r.run + ` AS items FROM items
				WHERE batch_id >> ` + itemsBlockBits + ` = block AND ` + r.exists + ` AND ` + r.run + ` > 0 AND ` + r.holds(q, r.key) + ` ORDER BY ` + r.key
		}) + `) r`
}

// unshelved selects runs for the items that are not yet shelved: those of the lookup, or else whole batches.
func (h nameQuery) unshelved(q *search) string {
	const clipped = `SELECT r.batch_id, r.index, CASE r.batch_id WHEN s.batch_id THEN least(items, s.index - r.index) ELSE items END AS items FROM (` + firstShelved + `) s, `
	if h.recent == nil {
		return clipped + `LATERAL (SELECT id AS batch_id, 0 AS index, ` + q.arg(beyondAnyIndex) + `::bigint AS items
			FROM batches WHERE id >= s.batch_id AND ` + h.pick.holds(q, "id") + ` OFFSET 0) r`
	}
	return clipped + h.indexed(q, h.recent) + ` WHERE r.batch_id >= s.batch_id AND (items > 1 OR ` + askName(h.Name).matches(q, "name") + `)`
}

// bookcases is a FROM clause for each bookcase, newest first.
const bookcases = `generate_series((SELECT max(id) FROM shelves)` + toBookcase + `, (SELECT min(id) FROM shelves)` + toBookcase + `, -1) bookcase`

// shelvedIn selects the shelved names in some place whose key, as that place's index spells it, may match.
func (h nameQuery) shelvedIn(q *search, place, key string) string {
	return unionOf(askName(h.Name).inOneKey(), func(r keyRange) string {
		return `SELECT * FROM shelved_names WHERE ` + place + ` AND ` + r.holds(q, key) + ` ORDER BY ` + key
	})
}

func (h nameQuery) inBookcase(q *search) string {
	return h.shelvedIn(q, `shelf`+toBookcase+` = bookcase`, `key || ''`)
}

// shelved selects the shelved items. A bookcase with only fewNames gives them at once, and another gives them shelf by shelf.
func (h nameQuery) shelved(q *search) string {
	few, shelves := q.arg(fewNames)+`::int`, h.shelvesInBookcase(q)
	return `SELECT i.* FROM (
			SELECT bookcase, ARRAY(SELECT n::shelved_names FROM (` + h.inBookcase(q) + `) n LIMIT ` + few + ` + 1) found
			FROM ` + bookcases + ` WHERE EXISTS (` + shelves + ` OFFSET 0) OFFSET 0
		) c, LATERAL (
			SELECT NULL WHERE cardinality(found) BETWEEN 1 AND ` + few + ` UNION ALL (` + shelves + ` AND cardinality(found) > ` + few + ` ORDER BY id DESC OFFSET 0)
		) s (id), LATERAL (` + h.inRuns(q, `SELECT * FROM unnest(found) WHERE s.id IS NULL UNION ALL `+h.shelvedIn(q, `shelf = s.id`, `key`)) + ` OFFSET 0) i`
}

// shelvesInBookcase selects those that are not before the page, and have a part of some batch that may pass.
func (h nameQuery) shelvesInBookcase(q *search) string {
	shelves := `SELECT id FROM shelves WHERE id >= bookcase` + toShelf + ` AND id < (bookcase + 1)` + toShelf +
		q.fill(` AND batch_id >= %s AND end_batch <= %s AND (-end_batch, end_index) > (%s, %s)`, h.pick.oldest, h.pick.newest, -h.fromBatch, h.fromIndex)
	if h.among != nil {
		shelves += q.fill(` AND (end_batch < %[2]s OR width_bucket(batch_id, %[1]s::bigint[]) > width_bucket(end_batch - 1, %[1]s::bigint[]))`, h.among, h.unlisted)
	}
	return shelves
}

// inRuns looks through the runs that a query selects in any order, each as a batch_id, an index and a number of items.
// Runs may overlap. Only those of the page are fetched.
func (h nameQuery) inRuns(q *search, runs string) string {
	mayPass := h.pick.holds(q, "batch_id")
	if h.among != nil {
		mayPass += q.fill(` AND (batch_id < %s OR batch_id = ANY(%s))`, h.unlisted, h.among)
	}
	return `SELECT i.* FROM (
			SELECT batch_id, greatest(index, max(index + items) OVER earlier) AS start, index + items AS stop
			FROM (SELECT * FROM (` + runs + `) r OFFSET 0) r WHERE ` + mayPass + q.fill(` AND (-batch_id, index + items) > (%s, %s)`, -h.fromBatch, h.fromIndex) + `
			WINDOW earlier AS (PARTITION BY -batch_id ORDER BY index ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) ORDER BY -batch_id, index OFFSET 0
		) run, ` + passing(q, "run.batch_id") + `,
		LATERAL (SELECT * FROM items i WHERE batch_id = b.id AND index >= start AND index < stop AND ` + h.beyond(q) + ` ORDER BY index OFFSET 0) i
		WHERE ` + h.wanted(q)
}
