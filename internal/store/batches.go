package store

import (
	"context"
	"maps"
	"math"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// Batch is a batch or a sweep, and what the queue needs to know of it.
type Batch struct {
	model.Batch
	BatchID int64 // the id by which other rows refer to it
	isSweep bool
}

// Base returns the batch, of whatever type holds it.
func (b Batch) Base() Batch { return b }

// scanBatch reads a row of the view counted_batches.
func scanBatch(row pgx.CollectableRow) (b Batch, err error) {
	var changedAt time.Time
	c := &b.Counts
	err = row.Scan(&b.BatchID, nil, nil, &b.ID, &b.isSweep, &b.Name, &b.Labels, &b.State, &b.Priority, &b.Warnings,
		&b.UploadComplete, &b.CreatedAt, &changedAt,
		&c.Pending, &c.Solved, &c.Failed, &c.Invalid, &c.Cancelled, &c.Cached, &b.SolveSeconds, &b.SubmittedBy)
	c.Total = c.Pending + c.Solved + c.Failed + c.Invalid + c.Cancelled
	if b.State == model.BatchRunning && c.Pending == 0 {
		b.State = model.BatchDone
	}
	if b.Finished() {
		b.FinishedAt = &changedAt
	}
	return b, err
}

const noSuchBatch = "no batch has the id %q"

// Batch returns one batch.
func (s *Store) Batch(ctx context.Context, publicID string) (Batch, error) {
	arguments := args{"public_id": model.CleanText(publicID)}
	b, err := postgres.One(ctx, s.DB, scanBatch, sql("batch_by_public_id"), arguments)
	return b, orNotFound(err, noSuchBatch, publicID)
}

// BatchID returns the id by which other rows refer to a batch.
func (s *Store) BatchID(ctx context.Context, publicID string) (int64, error) {
	return batchID(ctx, s.DB, publicID)
}

func batchID(ctx context.Context, q postgres.Querier, publicID string) (int64, error) {
	id, err := postgres.Value[int64](ctx, q, sql("batch_id"), args{"public_id": model.CleanText(publicID)})
	return id, orNotFound(err, noSuchBatch, publicID)
}

// Unfinished returns those of the batches that are still receiving or running.
func (s *Store) Unfinished(ctx context.Context, ids []int64) ([]int64, error) {
	return postgres.All(ctx, s.DB, pgx.RowTo[int64], sql("unfinished_batches"), args{"batches": ids})
}

// Batches returns a page of batches, newest first.
func (s *Store) Batches(
	ctx context.Context, f BatchFilter, cursor string, limit int,
) (page model.Page[Batch], err error) {
	err = s.search(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		page, err = batchesPage(ctx, tx, false, f, cursor, limit)
		return err
	})
	return page, err
}

// batchesPage lists batches, or else sweeps.
func batchesPage(
	ctx context.Context, tx *postgres.Tx, sweeps bool, f BatchFilter, cursor string, limit int,
) (page model.Page[Batch], err error) {
	var before int64 = math.MaxInt64
	if cursor != "" {
		if before, err = strconv.ParseInt(cursor, 10, 64); err != nil {
			return page, errBadCursor
		}
	}
	arguments := args{
		"sweeps": sweeps, "before": before, "limit": limit + 1,
		"by_name": f.Name != "", "stored_state": orNull(f.State), "has_pending": nil,
		"submitted_by": orNull(model.CleanText(f.SubmittedBy)),
	}
	if f.State == model.BatchRunning || f.State == model.BatchDone {
		arguments["stored_state"] = model.BatchRunning
		arguments["has_pending"] = f.State == model.BatchRunning
	}
	maps.Copy(arguments, batchFilterArgs(f))
	maps.Copy(arguments, nameSearchArgs(f.Name))
	batches, err := postgres.All(ctx, tx, scanBatch, sql("batches_page"), arguments)
	page.Data = batches[:min(len(batches), limit)]
	page.Next = nextCursor(batches, limit, func(b Batch) string { return strconv.FormatInt(b.BatchID, 10) })
	return page, err
}

// batchFilterArgs returns the arguments of a filter's labels and times.
func batchFilterArgs(f BatchFilter) args {
	arguments := args{"labels": model.NormalLabels(f.Labels), "since": nil, "until": nil}
	if !f.Since.IsZero() {
		arguments["since"] = f.Since
	}
	if !f.Until.IsZero() {
		arguments["until"] = f.Until
	}
	return arguments
}
