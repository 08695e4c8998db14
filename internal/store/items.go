package store

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"strconv"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// itemRow is an item without its job, as each list of items picks it.
type itemRow struct {
	BatchID    int64
	Batch      string // its public id, in the lists that cover several batches
	FeedNumber int64  // in the feed
	Index      int64
	JobID      *int64
	Name       *string
	File       *int
	State      model.State
	Error      []byte
	Cached     bool
}

// itemsPage makes a page of the items that a statement picks. That takes the argument "limit".
func itemsPage(
	ctx context.Context, tx *postgres.Tx, pick postgres.Statement, arguments args, limit int,
	cursorAfter func(itemRow) string,
) (page model.Page[model.Item], err error) {
	arguments["limit"] = limit + 1
	rows, err := postgres.All(ctx, tx, pgx.RowToStructByPos[itemRow], pick, arguments)
	if err != nil {
		return page, err
	}
	jobs, err := loadPage(ctx, tx, column(rows[:min(len(rows), limit)], itemRow.entry))
	if err != nil {
		return page, err
	}
	page.Data = make([]model.Item, len(jobs))
	for i, job := range jobs {
		row := rows[i]
		if row.Error != nil {
			if err := json.Unmarshal(row.Error, &job.Error); err != nil {
				return page, err
			}
		}
		page.Data[i] = model.Item{
			Batch: row.Batch, Index: row.Index, Name: row.Name, File: row.File, Job: job, Cached: row.Cached,
		}
	}
	page.Next = nextCursor(rows, len(jobs), cursorAfter)
	return page, nil
}

func (r itemRow) entry() entry {
	if r.JobID == nil {
		return entry{state: r.State}
	}
	return entry{*r.JobID, r.State}
}

// itemsByName returns the statement that finds the items of a name, or of any name if that is empty. It adds the
// name's arguments to the others. The name is the only filter if there is none by state or by job.
func itemsByName(name string, isOnlyFilter bool, arguments args) postgres.Statement {
	if name == "" {
		return sql("find_items")
	}
	maps.Copy(arguments, nameSearchArgs(name))
	arguments["all_sure"] = isOnlyFilter && arguments["number_pattern"] == nil
	return sql("find_items_by_name")
}

// ItemQuery picks a page of a batch's items.
type ItemQuery struct {
	Name   string      // empty for all
	State  model.State // empty for all
	From   int64       // the least index
	Cursor string      // overrides From
	Limit  int
}

// Items returns a page of a batch's items, in upload order.
func (s *Store) Items(ctx context.Context, publicID string, q ItemQuery) (page model.Page[model.Item], err error) {
	if q.Cursor != "" {
		from, err := strconv.ParseUint(q.Cursor, 10, 62)
		if err != nil {
			return page, errBadCursor
		}
		q.From = int64(from)
	}
	cursorAfter := func(r itemRow) string { return strconv.FormatInt(r.Index+1, 10) }
	err = s.search(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		id, err := batchID(ctx, tx, publicID)
		if err != nil {
			return err
		}
		arguments := args{
			"one_batch":  true,
			"from_batch": id,
			"from_index": q.From,
			"state":      orNull(q.State),
			"job":        nil,
		}
		maps.Copy(arguments, batchFilterArgs(BatchFilter{}))
		pick := itemsByName(q.Name, q.State == "", arguments)
		page, err = itemsPage(ctx, tx, pick, arguments, q.Limit, cursorAfter)
		return err
	})
	return page, err
}

// ItemSearch picks a page of the items of all batches.
type ItemSearch struct {
	Batches BatchFilter // its labels and times count
	Name    string
	Hash    *Hash
	State   model.State
	Cursor  string
	Limit   int
}

// FindItems returns a page of the items of all batches: the newest batch first, and each in upload order.
func (s *Store) FindItems(ctx context.Context, f ItemSearch) (page model.Page[model.Item], err error) {
	var fromBatch, fromIndex int64 = math.MaxInt64, 0
	if f.Cursor != "" {
		if fromBatch, fromIndex, err = itemsCursor.parse(f.Cursor); err != nil {
			return page, err
		}
	}
	arguments := args{
		"one_batch": false, "from_batch": fromBatch, "from_index": fromIndex, "state": orNull(f.State), "job": nil,
	}
	maps.Copy(arguments, batchFilterArgs(f.Batches))
	pick := itemsByName(f.Name, f.State == "" && f.Hash == nil, arguments)
	cursorAfter := func(r itemRow) string { return itemsCursor.format(r.BatchID, r.Index+1) }
	err = s.search(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		if f.Hash != nil {
			ids, err := postgres.All(ctx, tx, pgx.RowTo[int64], sql("job_id"), args{"hash": f.Hash[:]})
			if err != nil || len(ids) == 0 {
				page.Data = []model.Item{}
				return err
			}
			arguments["job"] = ids[0]
		}
		page, err = itemsPage(ctx, tx, pick, arguments, f.Limit, cursorAfter)
		return err
	})
	return page, err
}
