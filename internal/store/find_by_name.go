package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

const (
	// fewItems are quicker to list and sort than to seek in their order.
	fewItems = 1200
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

// findByName lists all the items of a rare name. For a common one it seeks only
// the first runs, in ever slower ways, and lists them all only if those leave the page short.
func (s *Store) findByName(ctx context.Context, asked itemsQuery) (p model.Page[model.Item], err error) {
	if indexed, err := s.fullyMigrated(ctx); err != nil {
		return p, err
	} else if !indexed {
		return s.itemsPage(ctx, asked, asked.walk(nil))
	}
	h, lookups := nameQuery{itemsQuery: asked}, askName(asked.Name).lookups()
	shortest, skippable, err := s.survey(ctx, h, lookups, fewItems)
	if err != nil {
		return p, err
	} else if shortest != nil {
		return s.itemsPage(ctx, asked, h.inRuns(h.allRuns(shortest)))
	}
	if p, err = s.itemsPage(ctx, asked, h.glance()); err != nil || p.Next != nil {
		return p, err
	}
	if err := s.narrowToBatches(ctx, &h); err != nil {
		return p, err
	}
	for _, l := range skippable {
		if p, err = s.pageByKeys(ctx, h, l); err != nil || p.Next != nil {
			return p, err
		}
	}
	if shortest, err = s.shortestOf(ctx, h, lookups); err != nil {
		return p, err
	}
	return s.firstFullPage(ctx, asked, h.inRuns(h.firstRunsBySample(shortest)), h.inRuns(h.allRuns(shortest)))
}

// survey returns a lookup that leads to no more than so many items, or else those whose first keys have many entries each.
func (s *Store) survey(ctx context.Context, h nameQuery, lookups []lookup, most int64) (short lookup, skippable []lookup, err error) {
	for _, l := range lookups {
		q := &search{}
		found, err := run(ctx, s, q, `SELECT coalesce(sum(items), 0), count(*), count(DISTINCT key) FROM (`+unionOf(l, func(r keyRange) string {
			condition := r.holds(q)
			if r.isOneKey() { // only then can the index seek to the page
				condition += ` AND ` + h.reaches(q, r.namePart)
			}
			return `SELECT ` + r.key + ` AS key, ` + r.run + ` AS items` + r.entries(condition) + ` ORDER BY 1, -batch_id LIMIT ` + q.arg(most+1)
		})+`) r`, pgx.RowToStructByPos[struct{ Items, Entries, Keys int64 }])
		if err != nil || found[0].Items <= most {
			return l, nil, err
		}
		if found[0].Keys*skipCost <= max(found[0].Entries, fewItems) {
			skippable = append(skippable, l)
		}
	}
	return nil, skippable, nil
}

// shortestOf counts further and further until one lookup ends, and so takes not much longer than that one will.
func (s *Store) shortestOf(ctx context.Context, h nameQuery, lookups []lookup) (shortest lookup, err error) {
	if len(lookups) == 1 {
		return lookups[0], nil
	}
	for most := int64(4 * fewItems); shortest == nil && err == nil; most *= 4 {
		shortest, _, err = s.survey(ctx, h, lookups, most)
	}
	return shortest, err
}

// narrowToBatches keeps the search between the newest and the oldest batch that pass, where those are quickly found.
func (s *Store) narrowToBatches(ctx context.Context, h *nameQuery) error {
	if !h.pick.isNarrow() && !h.unusualState() {
		return nil
	}
	q := h.search()
	ends, err := run(ctx, s, q, `SELECT coalesce(min(id), 0), coalesce(max(id), 0) FROM `+h.batches(q), pgx.RowToStructByPos[struct{ Oldest, Newest int64 }])
	if err != nil {
		return err
	}
	if h.oldestBatch = ends[0].Oldest; ends[0].Newest < h.fromBatch {
		h.fromBatch, h.fromIndex = ends[0].Newest, 0
	}
	return nil
}

// pageByKeys returns what the first runs of a lookup hold of the page, or nothing if its keys turn out to be many.
func (s *Store) pageByKeys(ctx context.Context, h nameQuery, l lookup) (p model.Page[model.Item], err error) {
	q := &search{}
	keys, err := run(ctx, s, q, unionOf(l, func(r keyRange) string { return r.keys(q) })+` LIMIT `+q.arg(mostSkips+1), pgx.RowTo[string])
	if err != nil || len(keys) > mostSkips {
		return p, err
	}
	slices.Sort(keys)
	return s.itemsPage(ctx, h.itemsQuery, h.inRuns(h.firstRunsOf(slices.Compact(keys))))
}
