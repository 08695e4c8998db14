package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// control changes a batch while nobody adds slices to it.
func (s *Store) control(ctx context.Context, id int64, change func(*postgres.Tx) error) error {
	return s.Transact(ctx, func(tx *postgres.Tx) error {
		tx.Queue(sql("hold_batch"), args{"batch": id})
		return change(tx)
	})
}

// Cancel stops what is pending in a batch, and its upload if that is under way. A finished batch stays as it is.
func (s *Store) Cancel(ctx context.Context, id int64) error {
	return s.control(ctx, id, func(tx *postgres.Tx) error { return cancel(ctx, tx, id) })
}

func cancel(ctx context.Context, tx *postgres.Tx, id int64) error {
	cancelled, err := postgres.Exec(ctx, tx, sql("cancel_slices"), args{"batch": id})
	if err != nil {
		return err
	}
	tx.Queue(sql("cancel_batch"), args{"batch": id, "had_pending_items": cancelled > 0})
	return nil
}

var errUploadIncomplete = model.Errorf(model.Conflict,
	"the batch's upload did not complete, so it cannot be retried; "+
		"resume it if it is aborted, or else submit it again, and what was solved comes back cached")

// Retry makes a batch's failed and cancelled items pending again, and returns the needs of their slices.
func (s *Store) Retry(ctx context.Context, id int64) (pending []Need, err error) {
	err = s.control(ctx, id, func(tx *postgres.Tx) error {
		complete, err := postgres.Value[bool](ctx, tx, sql("upload_is_complete"), args{"batch": id})
		if err != nil {
			return orNotFound(err, "it has been deleted")
		}
		if !complete {
			return errUploadIncomplete
		}
		pending, err = reviveSlices(ctx, tx, id, model.Failed, model.Cancelled)
		if len(pending) > 0 {
			tx.Queue(sql("reopen_batch"), args{"batch": id})
		}
		return err
	})
	return pending, err
}

func reviveSlices(ctx context.Context, tx *postgres.Tx, batchID int64, states ...model.State) ([]Need, error) {
	arguments := args{"batch": batchID, "states": states}
	return postgres.All(ctx, tx, pgx.RowToStructByPos[Need], sql("revive_slices"), arguments)
}
