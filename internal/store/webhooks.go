package store

import (
	"context"
	"fmt"
	"strings"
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

	OldSecret string // after a rotation, the secret that still signs too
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

// PausedReason says why a receiver is paused. It is empty if the receiver is not.
type PausedReason string

// The reasons for a pause.
const (
	PausedGone     PausedReason = "gone"     // it answered 410
	PausedFailing  PausedReason = "failing"  // it failed for three days
	PausedRestored PausedReason = "restored" // the database is a restored copy
)

var pauseCauses = map[PausedReason]string{
	PausedGone:     "it answered 410 Gone",
	PausedFailing:  "its calls failed for three days",
	PausedRestored: "this database was restored from a backup",
}

// ReceiverStatus is a webhook, and how it has fared.
type ReceiverStatus struct {
	Name           string
	URL            string
	Labels         []string
	PausedReason   PausedReason
	FailingFor     *time.Duration // nil unless its last call failed
	Backlog        int64
	OldestAttempts int // how many calls have been made with the oldest event of the backlog
	DroppedEvents  int64
	LastError      *string
	LastErrorAt    *time.Time
}

// attemptsOfAStuckEvent is when one event makes a receiver count as failing, although it takes the others.
const attemptsOfAStuckEvent = 3

// Model returns what any key may know of a receiver.
func (r ReceiverStatus) Model() model.Receiver {
	m := model.Receiver{Name: r.Name, State: model.ReceiverOK, Backlog: r.Backlog, DroppedEvents: r.DroppedEvents}
	switch {
	case r.PausedReason != "":
		m.State = model.ReceiverPaused
		m.Trouble = new("paused, since " + pauseCauses[r.PausedReason])
	case r.FailingFor != nil && *r.FailingFor < time.Minute:
		m.State = model.ReceiverFailing
		m.Trouble = new("failing for less than a minute")
	case r.FailingFor != nil:
		m.State = model.ReceiverFailing
		m.Trouble = new("failing for " + strings.TrimSuffix(r.FailingFor.Truncate(time.Minute).String(), "0s"))
	case r.OldestAttempts >= attemptsOfAStuckEvent:
		m.State = model.ReceiverFailing
		m.Trouble = new(fmt.Sprintf("failing to take its oldest event, after %d calls", r.OldestAttempts))
	}
	return m
}

func scanShownReceiver(row pgx.CollectableRow) (model.Receiver, error) {
	r, err := pgx.RowToStructByPos[ReceiverStatus](row)
	return r.Model(), err
}

// Receivers returns every webhook, by name.
func (s *Store) Receivers(ctx context.Context) ([]ReceiverStatus, error) {
	return postgres.All(ctx, s.DB, pgx.RowToStructByPos[ReceiverStatus], sql("receivers"), args{"name": nil})
}

// ResumeReceiver ends a receiver's pause, or its wait after a failure, and makes all its events due.
// It returns the receiver as it was before.
func (s *Store) ResumeReceiver(ctx context.Context, name string) (r ReceiverStatus, err error) {
	named := args{"name": name}
	err = s.Transact(ctx, func(tx *postgres.Tx) (err error) {
		r, err = postgres.One(ctx, tx, pgx.RowToStructByPos[ReceiverStatus], sql("receivers"), named)
		if err == nil {
			tx.Queue(sql("resume_receiver"), named)
			tx.Queue(sql("analyze_deliveries"), nil)
		}
		return err
	})
	return r, orNotFound(err, noSuchReceiver, name)
}

// RotateSecret gives a receiver a new secret. The one that it had signs too, until the overlap has passed.
func (s *Store) RotateSecret(ctx context.Context, name, secret string, overlap time.Duration) error {
	_, err := postgres.Value[int64](ctx, s.DB, sql("rotate_secret"),
		args{"name": name, "secret": secret, "overlap": overlap})
	return orNotFound(err, noSuchReceiver, name)
}
