package store

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

const (
	// someItems can all be tested, or sorted, in the time of a few pages.
	someItems = 8000
	// fewKeys of a bookcase are quicker to sort than to seek on its shelves.
	fewKeys = 200
	// listedBatches take about as long to list as a page does.
	listedBatches = 300
)

// shelfQuery is an itemsQuery for a name, or for a hash in some state.
type shelfQuery struct {
	itemsQuery
	among    []int64 // the batches that pass, ascending; nil if they may be any between the pick's ends
	unlisted int64   // those below this one may pass too
	recent   lookup  // for the items that are not yet shelved; nil to look at each of those
}

// findOnShelves walks the items that the other filters leave, if that is quicker. Otherwise it asks the items' own indexes, and then the shelves.
func (s *Store) findOnShelves(ctx context.Context, h shelfQuery) (p model.Page[model.Item], err error) {
	var small bool
	if h.pick.source != nil {
		small, err = s.listBatches(ctx, &h)
	}
	if err == nil && !small && h.Name != "" {
		h.recent, err = s.rareAmongUnshelved(ctx, h)
	}
	switch {
	case err != nil:
		return p, err
	case small:
		return s.itemsPage(ctx, h.itemsQuery, h.byBatch())
	case h.Hash != nil:
		return s.itemsPage(ctx, h.itemsQuery, h.withUntagged)
	}
	return s.itemsPage(ctx, h.itemsQuery, h.byKey)
}

// byKey picks the items that are not yet shelved, and then those that have a key on a shelf.
func (h shelfQuery) byKey(q *search) string {
	return `SELECT * FROM ((` + h.inRuns(q, h.unshelved(q)) + ` OFFSET 0) UNION ALL (` + h.shelved(q) + ` OFFSET 0)) i`
}

// withUntagged is byKey with the hash's first items, which may have no key.
func (h shelfQuery) withUntagged(q *search) string {
	first := `SELECT *, 1 AS items FROM (` + itemsOfJob(h.jobOfHash(q)) + ` LIMIT ` + untagged + `) i`
	return `SELECT DISTINCT ON (batch_id, index) * FROM ((` + h.byKey(q) + ` LIMIT ` + q.arg(h.Limit+1) + `) UNION ALL (` + h.inRuns(q, first) + ` OFFSET 0)) i
		ORDER BY batch_id DESC, index`
}

// listBatches notes those that pass, and reports whether they have only someItems in the state.
// Without a label they may be any share of the history, so then it stops after the newest.
func (s *Store) listBatches(ctx context.Context, h *shelfQuery) (small bool, err error) {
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

// rareAmongUnshelved returns a lookup that finds only someItems there, if there are more in all. Otherwise it returns nil.
func (s *Store) rareAmongUnshelved(ctx context.Context, h shelfQuery) (lookup, error) {
	q := &search{}
	unshelved, err := run(ctx, s, q, `
		SELECT index + (SELECT count(*) FROM (SELECT FROM items WHERE batch_id > s.batch_id ORDER BY batch_id LIMIT `+q.arg(someItems+1)+`) i)
		FROM (`+firstShelved+`) s`, pgx.RowTo[int64])
	if err != nil || unshelved[0] <= someItems {
		return nil, err
	}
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
func (h shelfQuery) indexed(q *search, l lookup) string {
	return blocks(itemsBlockBits, `id >= s.batch_id AND `+h.pick.holds(q, "id"), true) + `, LATERAL (` +
		unionOf(l, func(r keyRange) string {
			return `SELECT batch_id, index, name, ` + r.run + ` AS items FROM items
				WHERE batch_id >> ` + itemsBlockBits + ` = block AND ` + r.exists + ` AND ` + r.run + ` > 0 AND ` + r.holds(q) + ` ORDER BY ` + r.key
		}) + `) r`
}

// unshelved selects runs for the items that are not yet shelved: those of the lookup, or else whole batches.
func (h shelfQuery) unshelved(q *search) string {
	const clipped = `SELECT r.batch_id, r.index, CASE r.batch_id WHEN s.batch_id THEN least(items, s.index - r.index) ELSE items END AS items FROM (` + firstShelved + `) s, `
	if h.recent == nil {
		return clipped + `LATERAL (SELECT id AS batch_id, 0 AS index, ` + q.arg(beyondAnyIndex) + `::bigint AS items
			FROM batches WHERE id >= s.batch_id AND ` + h.pick.holds(q, "id") + ` OFFSET 0) r`
	}
	return clipped + h.indexed(q, h.recent) + ` WHERE r.batch_id >= s.batch_id AND (items > 1 OR ` + askName(h.Name).matches(q, "name") + `)`
}

// bookcases is a FROM clause for each bookcase, newest first.
const bookcases = `generate_series((SELECT max(id) FROM shelves)` + toBookcase + `, (SELECT min(id) FROM shelves)` + toBookcase + `, -1) bookcase`

// stateTags returns the letters of the states under which the bookcase may have a match.
func (h shelfQuery) stateTags(q *search) string {
	if h.State == "" {
		return anyStateTag
	}
	return `CASE WHEN bookcase = ANY(ARRAY(SELECT DISTINCT id` + toBookcase + ` FROM (` + staleShelves + `) s)) THEN ` + anyStateTag + ` ELSE ARRAY[` + stateTag(q.arg(h.State)) + `] END`
}

// keysIn selects the rows in some place of the bookcase whose key, as that place's index spells it, may match.
func (h shelfQuery) keysIn(q *search, place, key string) string {
	tag, name := `letter`, askName(cmp.Or(h.Name, "*"))
	if h.Hash != nil {
		tag = h.jobOfHash(q) + ` || letter`
	}
	return `SELECT k.* FROM unnest(letters) letter, LATERAL (` + unionOf(name.inOneKey(), func(r keyRange) string {
		return `SELECT * FROM shelf_keys WHERE ` + place + ` AND ` + key + ` BETWEEN ` + tag + ` || ` + q.keyOf(r.least) + ` AND ` + tag + ` || ` + q.keyOf(r.most) + ` ORDER BY ` + key
	}) + `) k`
}

// shelved selects the shelved items. A bookcase with only fewKeys gives them at once, and another gives them shelf by shelf.
func (h shelfQuery) shelved(q *search) string {
	few, shelves := q.arg(fewKeys)+`::int`, h.shelvesInBookcase(q)
	return `SELECT i.* FROM (
			SELECT bookcase, letters, ARRAY(SELECT k::shelf_keys FROM (` + h.keysIn(q, `shelf`+toBookcase+` = bookcase`, `key || ''`) + `) k LIMIT ` + few + ` + 1) found
			FROM (SELECT bookcase, ` + h.stateTags(q) + ` AS letters FROM ` + bookcases + ` WHERE EXISTS (` + shelves + ` OFFSET 0) OFFSET 0) c OFFSET 0
		) c, LATERAL (
			SELECT NULL WHERE cardinality(found) BETWEEN 1 AND ` + few + ` UNION ALL (` + shelves + ` AND cardinality(found) > ` + few + ` ORDER BY id DESC OFFSET 0)
		) s (id), LATERAL (` + h.inRuns(q, `SELECT * FROM unnest(found) WHERE s.id IS NULL UNION ALL `+h.keysIn(q, `shelf = s.id`, `key`)) + ` OFFSET 0) i`
}

// shelvesInBookcase selects those that are not before the page, and have a part of some batch that may pass.
func (h shelfQuery) shelvesInBookcase(q *search) string {
	shelves := `SELECT id FROM shelves WHERE id >= bookcase` + toShelf + ` AND id < (bookcase + 1)` + toShelf +
		q.fill(` AND batch_id >= %s AND end_batch <= %s AND (-end_batch, end_index) > (%s, %s)`, h.pick.oldest, h.pick.newest, -h.fromBatch, h.fromIndex)
	if h.among != nil {
		shelves += q.fill(` AND (end_batch < %[2]s OR width_bucket(batch_id, %[1]s::bigint[]) > width_bucket(end_batch - 1, %[1]s::bigint[]))`, h.among, h.unlisted)
	}
	return shelves
}

// inRuns looks through the runs that a query selects in any order, each as a batch_id, an index and a number of items.
// Runs may overlap. Only those of the page are fetched.
func (h shelfQuery) inRuns(q *search, runs string) string {
	mayPass := h.pick.holds(q, "batch_id")
	if h.among != nil {
		mayPass += q.fill(` AND (batch_id < %s OR batch_id = ANY(%s))`, h.unlisted, h.among)
	}
	return `SELECT i.* FROM (
			SELECT batch_id, greatest(index, max(index + items) OVER earlier) AS start, index + items AS stop
			FROM (SELECT * FROM (` + runs + `) r OFFSET 0) r WHERE ` + mayPass + q.fill(` AND (-batch_id, index + items) > (%s, %s)`, -h.fromBatch, h.fromIndex) + `
			WINDOW earlier AS (PARTITION BY -batch_id ORDER BY index ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) ORDER BY -batch_id, index OFFSET 0
		) run, ` + passing(q, "run.batch_id") + `,
		LATERAL (` + h.inBatch(q) + ` AND index >= start AND index < stop ORDER BY index OFFSET 0) i
		WHERE ` + h.wanted(q)
}
