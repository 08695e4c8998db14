package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
)

// Retention is a standing prune.
type Retention struct {
	AgeAsGiven   string
	Age          time.Duration
	ExceptLabels []string
	SetAt        time.Time

	// These describe the last prune since it was set, and are nil before the first.
	PrunedAt   *time.Time
	SincePrune *time.Duration
	LastError  *string
}

// Retention returns the standing prune, or nil if there is none.
func (s *Store) Retention(ctx context.Context) (*Retention, error) {
	found, err := postgres.One(ctx, s.DB, pgx.RowToAddrOfStructByPos[Retention], sql("retention"), nil)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return found, err
}

// SetRetention sets the standing prune. If it is given no labels, those that were spared before are still spared.
func (s *Store) SetRetention(ctx context.Context, ageAsGiven string, age time.Duration, exceptLabels []string) error {
	_, err := postgres.Exec(ctx, s.DB, sql("set_retention"),
		args{"age_as_given": ageAsGiven, "age": age, "except_labels": exceptLabels})
	return err
}

// EndRetention turns the standing prune off.
func (s *Store) EndRetention(ctx context.Context) error {
	_, err := postgres.Exec(ctx, s.DB, sql("end_retention"), nil)
	return err
}

var errRetentionChanged = errors.New("the retention has changed")

// Retain carries out a standing prune once, and records how that went.
// It stops after the step under way if the retention is changed or turned off.
func (s *Store) Retain(ctx context.Context, r *Retention) (Pruned, error) {
	stopIfChanged := func(Pruned) error {
		now, err := s.Retention(ctx)
		if err == nil && (now == nil || !now.SetAt.Equal(r.SetAt)) {
			return errRetentionChanged
		}
		return err
	}
	pruned, err := s.Prune(ctx, Pruning{Age: r.Age, ExceptLabels: r.ExceptLabels, AfterStep: stopIfChanged})
	if errors.Is(err, errRetentionChanged) {
		return pruned, nil
	}
	outcome := args{"set_at": r.SetAt, "error": nil}
	if err != nil {
		outcome["error"] = err.Error()
	}
	_, notRecorded := postgres.Exec(ctx, s.DB, sql("record_retention"), outcome)
	if err == nil {
		err = notRecorded
	}
	return pruned, err
}
