package store

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// itemRow is an item, and its place in the lists of all items.
type itemRow struct {
	model.Item
	batchID    int64
	feedNumber *int64
}

// selectItems reads the items that a query picks, in some order. Items are i, and their slices s.
func selectItems(picked, order string) string {
	return `
		SELECT ` + jobColumns + `, s.state, coalesce(i.error, s.error::json), i.index, i.name, i.file, s.cached,
			coalesce((SELECT public_id FROM batches WHERE id = i.batch_id), ''), i.batch_id, s.feed_number
		FROM (` + picked + `) i
		CROSS JOIN LATERAL (SELECT * FROM slices WHERE id = i.slice_id OFFSET 0) s
		LEFT JOIN LATERAL (SELECT * FROM jobs WHERE id = i.job_id OFFSET 0) j ON true
		LEFT JOIN LATERAL (SELECT * FROM results WHERE job_id = i.job_id AND s.state = 'solved' OFFSET 0) r ON true
		ORDER BY ` + order
}

func (w *pageWeight) scanItem(row pgx.CollectableRow) (r itemRow, err error) {
	err = w.scan(row, &r.Job, &r.Index, &r.Name, &r.File, &r.Cached, &r.Batch, &r.batchID, &r.feedNumber)
	return r, err
}

func (r itemRow) item() model.Item { return r.Item }

// itemState is that of the item i.
const itemState = `(SELECT state FROM slices WHERE id = i.slice_id)`

// ItemQuery picks a page of a batch's items.
type ItemQuery struct {
	State  model.State // empty for all
	From   int64       // the least index
	Cursor string      // overrides From
	Limit  int
}

// stride is how many indexes one query looks through for items in some state.
const stride = 4000

var selectStride = selectItems(`
	SELECT * FROM items i WHERE batch_id = $1 AND index >= $2 AND index < $3 AND ($4 = '' OR $4 = `+itemState+`) ORDER BY index LIMIT $5`, "i.index")

// Items returns a page of a batch's items, in upload order.
func (s *Store) Items(ctx context.Context, publicID string, q ItemQuery) (model.Page[model.Item], error) {
	id, err := s.BatchKey(ctx, publicID)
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
	var items []itemRow
	var weight pageWeight
	for from := &q.From; from != nil && len(items) <= weight.limit(q.Limit); {
		found, err := all(ctx, s.pool, weight.scanItem, selectStride, id, *from, *from+stride, q.State, q.Limit+1-len(items))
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
	if _, err := s.BatchKey(ctx, publicID); err != nil {
		return model.Page[model.Item]{}, err
	}
	return page(items, weight.limit(q.Limit), func(r itemRow) model.Item {
		r.Batch = "" // it is the caller's own
		return r.Item
	}, func(r itemRow) string { return strconv.FormatInt(r.Index+1, 10) }), nil
}
