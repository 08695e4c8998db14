package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// Backlog is a batch's pending items of one need.
type Backlog struct {
	BatchID int64
	Need
	Items         int64
	Unleased      int64 // of those items
	Retried       int64 // of those items: the ones being tried again after an error
	OldestSeconds float64
}

func selectBacklog(condition string) string {
	return `
		SELECT batch_id, needs, ` + trackColumns + `, sum(size),
			coalesce(sum(size) FILTER (WHERE lease_until IS NULL), 0), coalesce(sum(size) FILTER (WHERE errors > 0), 0),
			greatest(extract(epoch FROM now() - min(changed_at)), 0)::float8
		FROM slices WHERE state = 'pending' AND ` + condition + ` GROUP BY batch_id, needs, class, overstayed`
}

// Demand is pending work, and the workers that there are for it.
type Demand struct {
	Backlog []Backlog
	Workers []Worker
}

// OldestSeconds returns the age of the oldest pending item.
func (d *Demand) OldestSeconds() (oldest float64) {
	for _, b := range d.Backlog {
		oldest = max(oldest, b.OldestSeconds)
	}
	return oldest
}

func (d *Demand) queue(statements *pgx.Batch, condition string, args ...any) {
	collect(statements.Queue(selectBacklog(condition), args...), &d.Backlog, pgx.RowToStructByPos[Backlog])
	collect(statements.Queue(selectWorkers), &d.Workers, scanWorker)
}

// DemandOf returns the demand of some batches.
func (s *Store) DemandOf(ctx context.Context, batchIDs []int64) (d Demand, err error) {
	var statements pgx.Batch
	d.queue(&statements, `batch_id = ANY($1)`, batchIDs)
	err = send(ctx, s.pool, &statements)
	return d, err
}

// Overview is the state of the whole service.
type Overview struct {
	Demand
	Running   []model.Running
	DiskBytes int64
}

// Overview returns the state of the whole service. The workers of schema 3 do not say what they run.
func (s *Store) Overview(ctx context.Context) (o Overview, err error) {
	var statements pgx.Batch
	o.queue(&statements, `true`)
	o.Running = []model.Running{}
	collect(statements.Queue(`
		SELECT worker, (SELECT public_id FROM batches WHERE id = batch_id), (SELECT sweep_id FROM batches WHERE id = batch_id), size,
			round(greatest(extract(epoch FROM now() - leased_at), 0), 3)::float8, `+onlyHash+`
		FROM slices WHERE state = 'pending' AND lease_until IS NOT NULL AND worker = ANY(ARRAY(SELECT id FROM workers WHERE `+workerIsLive+`))
		ORDER BY leased_at`), &o.Running, pgx.RowToStructByPos[model.Running])
	statements.Queue(`SELECT pg_database_size(current_database())`).QueryRow(func(row pgx.Row) error { return row.Scan(&o.DiskBytes) })
	err = send(ctx, s.pool, &statements)
	return o, err
}
