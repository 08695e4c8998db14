package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// Migrate brings the schema up to date. If there is data to upgrade, it tells a function of its progress.
func (s *Store) Migrate(ctx context.Context, progress func(message string)) error {
	return s.DB.Migrate(ctx, postgres.Migration{Before: beforeMigration, Progress: progress})
}

// The first schemas that had certain things.
const (
	firstWithProcesses = 2
	firstWithKeys      = 3
	firstWithWebhooks  = 5
	firstWithRuns      = 9
	firstWithPauses    = 12
)

// beforeMigration does what SQL cannot, ahead of the migration that follows a version.
func beforeMigration(ctx context.Context, version int, session *postgres.Session) error {
	switch {
	case version == firstWithRuns: // This schema is only a step on the way, and no process runs on it.
		return upgrade{session}.copyIntoRuns(ctx)
	case version >= firstWithProcesses:
		return refuseBesideOldProcesses(ctx, session, version)
	}
	return nil
}

// ErrStillRunning is the refusal to migrate while an earlier release is at work.
var ErrStillRunning = errors.New(
	"an API or a worker of an earlier release is running on this database; stop them all, and try again")

func refuseBesideOldProcesses(ctx context.Context, session *postgres.Session, version int) error {
	running, err := isRunning(ctx, session, version)
	if running {
		return ErrStillRunning
	}
	return err
}

// isRunning reports whether an API or a worker gives a sign of life on a schema of some version. One that has only
// just stopped has left a recent sign too, so then it waits to see whether another follows.
func isRunning(ctx context.Context, session *postgres.Session, version int) (bool, error) {
	const patience = 3 * time.Second
	lastSign := sql("last_heartbeat")
	if version < firstWithRuns {
		lastSign = sql("last_sign_of_life")
	}
	type sign struct{ Last, Now time.Time }
	look := func() (found sign, err error) {
		err = session.Transact(ctx, func(tx *postgres.Tx) error {
			found, err = postgres.One(ctx, tx, pgx.RowToStructByPos[sign], lastSign, nil)
			return err
		})
		return found, err
	}
	first, err := look()
	for latest := first; err == nil && latest.Now.Sub(latest.Last).Abs() <= patience; {
		select {
		case <-time.After(patience / 10):
		case <-ctx.Done():
			return false, ctx.Err()
		}
		if latest, err = look(); latest.Last.After(first.Last) {
			return true, nil
		}
	}
	return false, err
}

// upgrade copies the rows of schema 8 into runs. Each step is a transaction, and each stage finds out from
// the new tables how far it has come. So after a kill it goes on from its last step.
type upgrade struct{ *postgres.Session }

// rowsAtOnce is how many results or items one step copies.
const rowsAtOnce = 32 << 10

func (u upgrade) copyIntoRuns(ctx context.Context) error {
	var needed bool
	err := u.Transact(ctx, func(tx *postgres.Tx) (err error) {
		needed, err = postgres.Value[bool](ctx, tx, sql("has_old_tables"), nil)
		return err
	})
	if err != nil || !needed {
		return err
	}
	stages := []func(context.Context) error{u.copyResults, u.copyItems, u.countTallies, u.foldBatches, u.composeLabels}
	for _, stage := range stages {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return nil
}

// inSteps takes steps until one does nothing, and reports each twentieth of the rows that there are to do.
func (u upgrade) inSteps(
	ctx context.Context, what string, total int64, step func(*postgres.Tx) (rows int64, err error),
) error {
	for done := int64(0); done < total; {
		u.Report("%s: %d%% of %s", what, done*20/total*5, humanize.Comma(total))
		var rows int64
		err := u.Transact(ctx, func(tx *postgres.Tx) (err error) {
			rows, err = step(tx)
			return err
		})
		if err != nil || rows == 0 {
			return err
		}
		done += rows
	}
	return nil
}

func (u upgrade) copyResults(ctx context.Context) error {
	var after, left int64
	err := u.Transact(ctx, func(tx *postgres.Tx) error {
		tx.Queue(sql("results_left_to_copy"), nil).QueryRow(func(row pgx.Row) error { return row.Scan(&after, &left) })
		return nil
	})
	if err != nil {
		return err
	}
	return u.inSteps(ctx, "copying results", left, func(tx *postgres.Tx) (rows int64, err error) {
		tx.Queue(sql("copy_results"), args{"after": after, "limit": rowsAtOnce, "run_bytes": runBytes}).
			QueryRow(func(row pgx.Row) error { return row.Scan(&rows, &after) })
		err = tx.Flush(ctx)
		return rows, err
	})
}

func (u upgrade) copyItems(ctx context.Context) error {
	type oldItem struct {
		BatchID, Index int64
		Name           string
	}
	var after oldItem
	var left int64
	err := u.Transact(ctx, func(tx *postgres.Tx) error {
		tx.Queue(sql("items_left_to_copy"), nil).
			QueryRow(func(row pgx.Row) error { return row.Scan(&after.BatchID, &after.Index, &left) })
		return nil
	})
	if err != nil {
		return err
	}
	return u.inSteps(ctx, "copying items", left, func(tx *postgres.Tx) (int64, error) {
		arguments := args{"after_batch": after.BatchID, "after_index": after.Index, "limit": rowsAtOnce}
		items, err := postgres.All(ctx, tx, pgx.RowToStructByPos[oldItem], sql("next_old_items"), arguments)
		if err != nil || len(items) == 0 {
			return 0, err
		}
		var names nameRows
		for _, item := range items {
			names.add(item.BatchID, item.Index, item.Name)
		}
		tx.Queue(sql("copy_items"), arguments)
		after = items[len(items)-1]
		return int64(len(items)), names.store(ctx, tx)
	})
}

func (u upgrade) countTallies(ctx context.Context) error {
	var sliceIDs []int64
	err := u.Transact(ctx, func(tx *postgres.Tx) (err error) {
		sliceIDs, err = postgres.All(ctx, tx, pgx.RowTo[int64], sql("slices_without_tally"), nil)
		return err
	})
	if err != nil {
		return err
	}
	return u.inSteps(ctx, "counting the winners of slices", int64(len(sliceIDs)), func(tx *postgres.Tx) (int64, error) {
		some := sliceIDs[:min(len(sliceIDs), 200)]
		sliceIDs = sliceIDs[len(some):]
		tx.Queue(sql("count_old_tallies"), args{"slices": some})
		return int64(len(some)), nil
	})
}

// labelled is a batch or a webhook's receiver.
type labelled struct {
	ID     int64
	Name   string
	Labels []string
}

// foldBatches makes the names of batches searchable, and gives their labels the form that filters now have.
func (u upgrade) foldBatches(ctx context.Context) error {
	var after int64
	return repeat(ctx, func(ctx context.Context) (more bool, err error) {
		err = u.Transact(ctx, func(tx *postgres.Tx) error {
			batches, err := postgres.All(ctx, tx, pgx.RowToStructByPos[labelled], sql("next_names_and_labels"),
				args{"after": after, "limit": 1000})
			for _, b := range batches {
				arguments := batchNameArgs(b.Name)
				arguments["batch"] = b.ID
				arguments["labels"] = append([]string{}, model.NormalLabels(b.Labels)...)
				tx.Queue(sql("fold_batch"), arguments)
				after = b.ID
			}
			more = len(batches) > 0
			return err
		})
		return more, err
	})
}

// composeLabels does the same for the labels that receivers ask for.
func (u upgrade) composeLabels(ctx context.Context) error {
	return u.Transact(ctx, func(tx *postgres.Tx) error {
		receivers, err := postgres.All(ctx, tx, pgx.RowToStructByPos[labelled], sql("labels_of_receivers"), nil)
		for _, r := range receivers {
			if labels := model.NormalLabels(r.Labels); !slices.Equal(labels, r.Labels) {
				tx.Queue(sql("set_labels_of_receiver"), args{"receiver": r.ID, "labels": labels})
			}
		}
		return err
	})
}
