package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

const (
	// fewItems are quicker to list and sort than to seek in their order.
	fewItems = 1200
	// someItems can all be tested in the time of a few pages.
	someItems = 20_000
	// skipCost is how many entries of an index can be listed in the time of one skip from key to key.
	skipCost = 25
	// mostSkips bounds the time that is lost if the later keys have fewer entries than the first.
	mostSkips = 2500
)

// nameQuery is an itemsQuery for a name.
type nameQuery struct {
	itemsQuery
	oldestBatch int64 // that can pass
}

// findByName lists all the runs of a rare name. For a common one it seeks only the first runs, in ever slower
// ways. Those hold the start of the answer with no gap, so any full page is right; a short one proves nothing.
func (s *Store) findByName(ctx context.Context, h nameQuery) (p model.Page[model.Item], err error) {
	if indexed, err := s.fullyMigrated(ctx); err != nil {
		return p, err
	} else if !indexed {
		return s.itemsPage(ctx, h.itemsQuery, h.walk(nil))
	}
	lookups := askName(h.Name).lookups()
	short, skippable, err := s.survey(ctx, h, lookups, fewItems)
	if err != nil {
		return p, err
	} else if short != nil {
		return s.itemsPage(ctx, h.itemsQuery, h.inRuns(h.allRuns(short)))
	}
	if p, err = s.itemsPage(ctx, h.itemsQuery, h.glance()); err != nil || p.Next != nil {
		return p, err
	}
	if h.pick.isNarrow() || h.unusualState() {
		var items int64
		if h, items, err = s.narrowed(ctx, h); err != nil {
			return p, err
		} else if items <= someItems {
			return s.itemsPage(ctx, h.itemsQuery, h.byBatch())
		}
	}
	for _, l := range skippable {
		if p, err = s.pageByKeys(ctx, h, l); err != nil || p.Next != nil {
			return p, err
		}
	}
	return s.pageByRanges(ctx, h, lookups)
}

// census counts the first entries of a lookup.
type census struct{ Items, Entries, Keys int64 }

func (c census) favoursSkipping() bool { return c.Keys*skipCost <= max(c.Entries, fewItems) }

// survey returns a lookup that leads to no more than so many items, or else those in which to skip from key to key.
func (s *Store) survey(ctx context.Context, h nameQuery, lookups []lookup, most int64) (short lookup, skippable []lookup, err error) {
	for _, l := range lookups {
		q := &search{}
		found, err := run(ctx, s, q, `SELECT coalesce(sum(items), 0), count(*), count(DISTINCT key) FROM (`+unionOf(l, func(r keyRange) string {
			condition := r.holds(q)
			if r.isOneKey() { // only then can the index seek to the page
				condition += ` AND ` + h.reaches(q, r.namePart)
			}
			return `SELECT ` + r.key + ` AS key, ` + r.run + ` AS items` + r.entries(condition) + ` ORDER BY 1, -batch_id LIMIT ` + q.arg(most+1)
		})+`) r`, pgx.RowToStructByPos[census])
		switch {
		case err != nil:
			return nil, nil, err
		case found[0].Items <= most:
			return l, nil, nil
		case found[0].favoursSkipping():
			skippable = append(skippable, l)
		}
	}
	return nil, skippable, nil
}

// narrowed keeps a query between the newest and the oldest batch that pass, and counts the items that its other filters leave.
func (s *Store) narrowed(ctx context.Context, h nameQuery) (_ nameQuery, items int64, err error) {
	q := h.search()
	found, err := run(ctx, s, q, `
		SELECT coalesce(min(id), 0), coalesce(max(id), 0), coalesce(sum(items), 0)::bigint
		FROM `+h.batches(q)+`, LATERAL (SELECT sum(size) items FROM slices WHERE batch_id = b.id AND `+q.arg(h.State)+` IN ('', state)) s`,
		pgx.RowToStructByPos[struct{ Oldest, Newest, Items int64 }])
	if err != nil {
		return h, 0, err
	}
	if h.oldestBatch = found[0].Oldest; found[0].Newest < h.fromBatch {
		h.fromBatch, h.fromIndex = found[0].Newest, 0
	}
	return h, found[0].Items, nil
}

// pageByKeys returns what the first runs of a lookup hold of the page, or nothing if its keys turn out to be many.
func (s *Store) pageByKeys(ctx context.Context, h nameQuery, l lookup) (p model.Page[model.Item], err error) {
	q := &search{}
	keys, err := run(ctx, s, q, unionOf(l, func(r keyRange) string { return r.keys(q) })+` LIMIT `+q.arg(mostSkips+1), pgx.RowTo[string])
	if err != nil || len(keys) > mostSkips {
		return p, err
	}
	return s.itemsPage(ctx, h.itemsQuery, h.inRuns(h.firstRunsOf(keys)))
}

// pageByRanges goes through all the entries of one lookup.
func (s *Store) pageByRanges(ctx context.Context, h nameQuery, lookups []lookup) (p model.Page[model.Item], err error) {
	l := lookups[0]
	if len(lookups) == 1 {
		return s.firstFullPage(ctx, h.itemsQuery, h.inRuns(h.firstRunsBySample(l)), h.inRuns(h.allRuns(l)))
	}
	// If both are long, the first is the quicker: an entry of a last part tells its folder, but a folder's run must be fetched whole.
	if short, _, err := s.survey(ctx, h, lookups[1:], someItems); err != nil {
		return p, err
	} else if short != nil {
		l = short
	}
	return s.itemsPage(ctx, h.itemsQuery, h.inRuns(h.allRuns(l)))
}
