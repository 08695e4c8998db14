package store

import (
	"context"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// Receiver is where events go.
type Receiver struct {
	ID     int64
	Name   string
	URL    string
	Secret string
	Labels []string // a batch must have them all
}

// AddReceiver adds a webhook, which gets the events of the endings from now on.
func (s *Store) AddReceiver(ctx context.Context, r Receiver) error {
	if err := repeat(ctx, s.AnnounceEndings); err != nil {
		return err
	}
	_, err := postgres.Exec(ctx, s.DB, sql("add_receiver"),
		args{"name": r.Name, "url": r.URL, "secret": r.Secret, "labels": r.Labels})
	if postgres.SQLState(err) == pgerrcode.UniqueViolation {
		return model.Errorf(model.Conflict,
			"a webhook named %q exists; remove it first, or choose another name", r.Name)
	}
	return err
}

const noSuchReceiver = "no webhook is named %q"

// RemoveReceiver removes a webhook, and its backlog.
func (s *Store) RemoveReceiver(ctx context.Context, name string) error {
	_, err := postgres.Value[int64](ctx, s.DB, sql("drop_receiver"), args{"name": name})
	return orNotFound(err, noSuchReceiver, name)
}

// Receiver returns a webhook.
func (s *Store) Receiver(ctx context.Context, name string) (Receiver, error) {
	r, err := postgres.One(ctx, s.DB, pgx.RowToStructByPos[Receiver], sql("receiver"), args{"name": name})
	return r, orNotFound(err, noSuchReceiver, name)
}

// ReceiverStatus is a webhook, and how it has fared.
type ReceiverStatus struct {
	Receiver
	Backlog     int64
	LastError   *string
	LastErrorAt *time.Time
}

// Receivers returns every webhook, by name.
func (s *Store) Receivers(ctx context.Context) ([]ReceiverStatus, error) {
	return postgres.All(ctx, s.DB, pgx.RowToStructByPos[ReceiverStatus], sql("receivers"), nil)
}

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
	for _, b := range batches {
		if !b.Finished() {
			continue
		}
		event, err := endingOf(ctx, tx, b)
		if err != nil {
			return err
		}
		tx.Queue(sql("add_event"), args{"batch": b.BatchID, "labels": b.Labels, "event": event.ID, "body": event.Body})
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
	Attempts int // this one included
	Age      time.Duration
}

// ClaimDeliveries leases events that are due: so many for each receiver, less one for each time that its id is in busy.
func (s *Store) ClaimDeliveries(ctx context.Context, each int, busy []int64, term time.Duration) ([]Delivery, error) {
	return postgres.All(ctx, s.DB, pgx.RowToStructByPos[Delivery], sql("claim_deliveries"),
		args{"each": each, "busy": busy, "term": term})
}

// EndDelivery records a call. One that failed is due again after a delay, unless that is zero.
func (s *Store) EndDelivery(ctx context.Context, d Delivery, failure string, delay time.Duration) error {
	arguments := args{"receiver": d.Receiver.ID, "event": d.Event.ID, "error": model.CleanText(failure), "delay": delay}
	return s.Transact(ctx, func(tx *postgres.Tx) error {
		if failure != "" {
			tx.Queue(sql("record_receiver_error"), arguments)
		}
		if delay > 0 {
			tx.Queue(sql("postpone_delivery"), arguments)
		} else {
			tx.Queue(sql("drop_delivery"), arguments)
		}
		return nil
	})
}
