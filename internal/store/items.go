package store

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// ItemQuery picks a page of a batch's items.
type ItemQuery struct {
	State  model.State // empty for all
	From   int64       // the least index
	Cursor string      // overrides From
	Limit  int
}

// stride is how many indexes one query looks through for items in some state.
const stride = 4000

// Items returns a page of a batch's items, in upload order.
func (s *Store) Items(ctx context.Context, publicID string, q ItemQuery) (model.Page[model.Item], error) {
	id, err := s.batchID(ctx, publicID)
	if err != nil {
		return model.Page[model.Item]{}, err
	}
	if q.Cursor != "" {
		from, err := strconv.ParseUint(q.Cursor, 10, 62)
		if err != nil {
			return model.Page[model.Item]{}, errBadCursor
		}
		q.From = int64(from)
	}
	var items []model.Item
	var weight pageWeight
	for from := &q.From; from != nil && len(items) <= weight.limit(q.Limit); {
		found, err := s.itemsFrom(ctx, id, q.State, *from, q.Limit+1-len(items), &weight)
		if items, from = append(items, found...), new(*from+stride); err == nil && len(found) == 0 {
			// The slices say where the next item in that state can be, however rare it is.
			from, err = one[*int64](ctx, s.pool, `
				SELECT min(greatest(first_index, $3)) FROM slices WHERE batch_id = $1 AND last_index >= $3 AND $2 IN ('', state)`, id, q.State, *from)
		}
		if err != nil {
			return model.Page[model.Item]{}, err
		}
	}
	// A batch deleted meanwhile must not read as a short one.
	if _, err := s.batchID(ctx, publicID); err != nil {
		return model.Page[model.Item]{}, err
	}
	return page(items, weight.limit(q.Limit), func(item model.Item) model.Item { return item },
		func(item model.Item) string { return strconv.FormatInt(item.Index+1, 10) }), nil
}

func (s *Store) itemsFrom(ctx context.Context, batchID int64, state model.State, from int64, limit int, weight *pageWeight) ([]model.Item, error) {
	return all(ctx, s.pool, func(row pgx.CollectableRow) (item model.Item, err error) {
		err = weight.scan(row, &item.Job, &item.Index, &item.Name, &item.File, &item.Cached)
		return item, err
	}, `
		SELECT `+jobColumns+`, i.state, i.error, i.index, i.name, i.file, i.cached
		FROM (
			SELECT i.index, i.name, i.file, i.job_id, s.state, s.cached, coalesce(i.error, s.error::json) error
			FROM items i, LATERAL (SELECT state, cached, error FROM slices WHERE id = i.slice_id OFFSET 0) s
			WHERE i.batch_id = $1 AND i.index >= $2 AND i.index < $3 AND $4 IN ('', s.state)
			ORDER BY i.index LIMIT $5
		) i
		LEFT JOIN LATERAL (SELECT * FROM jobs WHERE id = i.job_id OFFSET 0) j ON true
		LEFT JOIN LATERAL (SELECT * FROM results WHERE job_id = i.job_id AND i.state = 'solved' OFFSET 0) r ON true
		ORDER BY i.index`, batchID, from, from+stride, state, limit)
}
