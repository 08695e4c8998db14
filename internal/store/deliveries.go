package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// KeptEvents is how many events a paused receiver keeps. They are its newest.
const KeptEvents = 100_000

// AnnounceEndings puts an event in the outbox for some batches that have ended, and reports whether there may be more.
func (s *Store) AnnounceEndings(ctx context.Context) (more bool, err error) {
	const step = 200
	ids, err := postgres.All(ctx, s.DB, pgx.RowTo[int64], sql("unannounced_endings"), args{"limit": step})
	if err != nil || len(ids) == 0 {
		return false, err
	}
	return len(ids) == step, s.Transact(ctx, func(tx *postgres.Tx) error { return announce(ctx, tx, ids) })
}

// announce is that for some batches. Each ending is announced in one transaction with its event, and so exactly once.
func announce(ctx context.Context, tx *postgres.Tx, ids []int64) error {
	// The look comes after the locks, and so sees any retry that held one.
	tx.Queue(sql("lock_batches"), args{"batches": ids})
	batches, err := postgres.All(ctx, tx, scanBatch, sql("unannounced_batches"), args{"batches": ids})
	if err != nil {
		return err
	}
	batches = slices.DeleteFunc(batches, func(b Batch) bool { return !b.Finished() })
	slices.SortStableFunc(batches, func(a, b Batch) int { return a.FinishedAt.Compare(*b.FinishedAt) })
	for _, b := range batches {
		event, err := endingOf(ctx, tx, b)
		if err != nil {
			return err
		}
		tx.Queue(sql("add_event"), args{"batch": b.BatchID, "labels": b.Labels, "event": event.ID, "body": event.Body})
	}
	if len(batches) > 0 {
		tx.Queue(sql("drop_oldest_events"), args{"kept": KeptEvents})
	}
	return nil
}

// endingOf returns the event of a batch or a sweep that has finished.
func endingOf(ctx context.Context, tx *postgres.Tx, b Batch) (model.Event, error) {
	if !b.isSweep {
		return b.Ended()
	}
	sweeps, err := withQuestions(ctx, tx, []Batch{b})
	if err != nil {
		return model.Event{}, err
	}
	return sweeps[0].Model().Ended()
}

// Delivery is an event on its way to a receiver.
type Delivery struct {
	Receiver
	model.Event
	Attempts   int           // this one included
	FailingFor time.Duration // the receiver's
}

// ClaimDeliveries leases events that are due: so many for each receiver, less one for each time that its id is in busy.
// A receiver that was resumed gets one at a time until it has all that it missed, so that they arrive in order.
func (s *Store) ClaimDeliveries(ctx context.Context, each int, busy []int64, term time.Duration) ([]Delivery, error) {
	return postgres.All(ctx, s.DB, pgx.RowToStructByPos[Delivery], sql("claim_deliveries"),
		args{"each": each, "busy": busy, "term": term})
}

func (d Delivery) args() args { return args{"receiver": d.Receiver.ID, "event": d.Event.ID} }

// CompleteDelivery records that a receiver has taken an event.
func (s *Store) CompleteDelivery(ctx context.Context, d Delivery) error {
	return s.Transact(ctx, func(tx *postgres.Tx) error {
		tx.Queue(sql("record_receiver_success"), d.args())
		tx.Queue(sql("drop_delivery"), d.args())
		return nil
	})
}

// ReleaseDelivery makes an event due again at once, in its old place. Its call counts as no failure.
func (s *Store) ReleaseDelivery(ctx context.Context, d Delivery) error {
	_, err := postgres.Exec(ctx, s.DB, sql("release_delivery"), d.args())
	return err
}

// FailedCall is why a receiver did not take an event, and what is to follow.
type FailedCall struct {
	Error      string
	Delay      time.Duration // until this event is due again
	RetryAfter time.Duration // until the receiver may be called with any event
	Pause      PausedReason  // empty unless the receiver is to be paused
}

// FailDelivery records a call that failed. The event is kept.
func (s *Store) FailDelivery(ctx context.Context, d Delivery, f FailedCall) error {
	arguments := d.args()
	arguments["error"] = model.CleanText(f.Error)
	arguments["delay"] = f.Delay
	arguments["retry_after"] = f.RetryAfter
	arguments["pause"] = string(f.Pause)
	return s.Transact(ctx, func(tx *postgres.Tx) error {
		tx.Queue(sql("record_receiver_failure"), arguments)
		tx.Queue(sql("postpone_delivery"), arguments)
		return nil
	})
}

// AddFailingTime adds to the time for which each failing receiver has failed.
func (s *Store) AddFailingTime(ctx context.Context, passed time.Duration) error {
	_, err := postgres.Exec(ctx, s.DB, sql("add_failing_time"), args{"passed": passed})
	return err
}
