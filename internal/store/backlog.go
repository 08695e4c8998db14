package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// Backlog is a batch's pending items of one need.
type Backlog struct {
	BatchID int64
	Need
	Priority      model.Priority
	Items         int64
	Unleased      int64 // of those items: the ones that a worker could claim
	Duplicates    int64 // of those items: the ones that wait for another slice to work out the same
	Retried       int64 // of those items: the ones being tried again after an error
	OldestSeconds float64
}

// Line returns the line in which the items wait.
func (b Backlog) Line() Line { return Line{b.Class, b.Length, b.Priority} }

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

// read asks for the demand of some batches, or of all if they are nil.
func (d *Demand) read(tx *postgres.Tx, batchIDs []int64) {
	tx.PlanAfresh()
	postgres.Collect(tx.Queue(sql("backlog"), args{"batches": batchIDs}), &d.Backlog, pgx.RowToStructByPos[Backlog])
	postgres.Collect(tx.Queue(sql("live_workers"), nil), &d.Workers, scanWorker)
}

// DemandOf returns the demand of some batches.
func (s *Store) DemandOf(ctx context.Context, batchIDs []int64) (d Demand, err error) {
	err = s.Snapshot(ctx, func(tx *postgres.Tx) error {
		d.read(tx, batchIDs)
		return nil
	})
	return d, err
}

// Overview is the state of the whole service.
type Overview struct {
	Demand
	Running   []model.Running
	DiskBytes int64
	Receivers []model.Receiver
}

// Overview returns the state of the whole service.
func (s *Store) Overview(ctx context.Context) (o Overview, err error) {
	err = s.Snapshot(ctx, func(tx *postgres.Tx) error {
		o.read(tx, nil)
		tx.Queue(sql("database_bytes"), nil).QueryRow(func(row pgx.Row) error { return row.Scan(&o.DiskBytes) })
		postgres.Collect(tx.Queue(sql("receivers"), args{"name": nil}), &o.Receivers, scanShownReceiver)
		ids, err := postgres.All(ctx, tx, pgx.RowTo[int64], sql("running_slices"), nil)
		if err != nil {
			return err
		}
		running, err := describeSlices(ctx, tx, ids)
		o.Running = column(running, func(r sliceReport) model.Running {
			return model.Running{
				Worker: r.Worker, Batch: r.Batch, Sweep: r.Sweep, Items: r.Items, Seconds: r.Seconds, Hash: r.Hash,
			}
		})
		return err
	})
	return o, err
}
