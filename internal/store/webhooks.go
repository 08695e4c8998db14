package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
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
	_, err := exec(ctx, s.pool, `INSERT INTO webhooks (name, url, secret, labels) VALUES ($1, $2, $3, coalesce($4::text[], '{}'))`, r.Name, r.URL, r.Secret, r.Labels)
	if sqlState(err) == uniqueViolation {
		return model.Errorf(model.Conflict, "a webhook named %q exists; remove it first, or choose another name", r.Name)
	}
	return err
}

const noSuchReceiver = "no webhook is named %q"

// RemoveReceiver removes a webhook, and its backlog.
func (s *Store) RemoveReceiver(ctx context.Context, name string) error {
	_, err := one[int64](ctx, s.pool, `DELETE FROM webhooks WHERE name = $1 RETURNING id`, name)
	return orNotFound(err, noSuchReceiver, name)
}

const receiverColumns = `w.id, w.name, w.url, w.secret, w.labels`

// Receiver returns a webhook.
func (s *Store) Receiver(ctx context.Context, name string) (Receiver, error) {
	rows, _ := s.pool.Query(ctx, `SELECT `+receiverColumns+` FROM webhooks w WHERE name = $1`, name)
	r, err := pgx.CollectExactlyOneRow(rows, pgx.RowToStructByPos[Receiver])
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
	return all(ctx, s.pool, pgx.RowToStructByPos[ReceiverStatus], `
		SELECT `+receiverColumns+`, (SELECT count(*) FROM deliveries WHERE webhook_id = w.id), last_error, last_error_at FROM webhooks w ORDER BY name`)
}

const (
	unannounced  = `NOT b.announced AND ` + shownID + ` IS NOT NULL AND b.state <> 'receiving' AND ` + hasPending + ` IS NULL`
	announceStep = 200
)

// AnnounceEndings puts an event in the outbox for some batches that have ended, and reports whether there may be more.
func (s *Store) AnnounceEndings(ctx context.Context) (more bool, err error) {
	ids, err := all(ctx, s.pool, pgx.RowTo[int64], `SELECT id FROM batches b WHERE `+unannounced+` LIMIT $1`, announceStep)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	return len(ids) == announceStep, s.transact(ctx, func(tx pgx.Tx) error { return announce(ctx, tx, ids) })
}

// announce is that for some batches. Each ending is announced in one transaction with its event, and so exactly once.
func announce(ctx context.Context, tx pgx.Tx, ids []int64) error {
	// The look comes after the locks, and so sees any retry that held one.
	const ended = `WHERE b.id = ANY($1) AND (` + unannounced + `) IS TRUE`
	var batches []Batch
	var sweeps []Sweep
	var statements pgx.Batch
	statements.Queue(`SELECT FROM batches WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE`, ids)
	collect(statements.Queue(selectBatches+ended+` AND b.question_id IS NULL`, ids), &batches, scanBatch)
	collect(statements.Queue(selectSweeps+ended, ids), &sweeps, scanSweep)
	err := send(ctx, tx, &statements)
	statements = pgx.Batch{}
	add := func(b Batch, newEvent func() (model.Event, error)) {
		if err != nil || !b.Finished() {
			return
		}
		var event model.Event
		event, err = newEvent()
		statements.Queue(`UPDATE batches SET announced = true WHERE id = $1`, b.Key)
		statements.Queue(`INSERT INTO deliveries (webhook_id, event_id, body) SELECT id, $1, $2 FROM webhooks WHERE labels <@ $3 FOR KEY SHARE`, event.ID, event.Body, b.Labels)
	}
	for _, b := range batches {
		add(b, b.Ended)
	}
	for _, s := range sweeps {
		add(s.Batch, s.Model().Ended)
	}
	if err != nil {
		return err
	}
	return send(ctx, tx, &statements)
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
	return all(ctx, s.pool, pgx.RowToStructByPos[Delivery], `
		WITH claimed AS (
			UPDATE deliveries SET attempts = attempts + 1, due_at = now() + $3::interval
			WHERE ctid = ANY(ARRAY(
				SELECT d.ctid FROM webhooks w, LATERAL (
					SELECT ctid FROM deliveries WHERE webhook_id = w.id AND due_at <= now()
					ORDER BY due_at LIMIT $1 - coalesce(cardinality(array_positions($2::bigint[], w.id)), 0) FOR UPDATE SKIP LOCKED
				) d))
			RETURNING *
		)
		SELECT `+receiverColumns+`, event_id, body, attempts, now() - created_at FROM claimed JOIN webhooks w ON w.id = webhook_id`, each, busy, term)
}

// EndDelivery records a call. One that failed is due again after a delay, unless that is zero.
func (s *Store) EndDelivery(ctx context.Context, d Delivery, failure string, delay time.Duration) error {
	var statements pgx.Batch
	if failure != "" {
		statements.Queue(`UPDATE webhooks SET last_error = $2, last_error_at = now() WHERE id = $1`, d.Receiver.ID, model.CleanText(failure))
	}
	const this = ` WHERE webhook_id = $1 AND event_id = $2`
	if delay > 0 {
		statements.Queue(`UPDATE deliveries SET due_at = now() + $3::interval`+this, d.Receiver.ID, d.Event.ID, delay)
	} else {
		statements.Queue(`DELETE FROM deliveries`+this, d.Receiver.ID, d.Event.ID)
	}
	return send(ctx, s.pool, &statements)
}
