package store

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

var (
	errUploadEnded = model.Errorf(model.Conflict, "the batch was cancelled, deleted or aborted during its upload")
	errUploading   = model.Errorf(model.UploadInProgress, "an upload with this Idempotency-Key is under way")
)

// NewBatch is what a submitter says of a batch.
type NewBatch struct {
	Name           string
	Labels         []string // as model.TidyLabels gives them
	Priority       model.Priority
	IdempotencyKey string
}

// Upload is a batch that is being received, or one that an earlier upload
// with the same idempotency key completed.
type Upload struct {
	Key         int64
	ID          string
	Fingerprint []byte   // set if it is complete
	Labels      []string // set then too
}

func newPublicID() string { return strings.ToLower(rand.Text()[:12]) }

// BeginUpload creates a batch under a lease, unless its idempotency key is taken.
func (s *Store) BeginUpload(ctx context.Context, b NewBatch, term time.Duration) (Upload, error) {
	u := Upload{ID: newPublicID()}
	err := s.pool.QueryRow(ctx, `
		INSERT INTO batches (public_id, name, priority, state, idempotency_key, lease_until, labels)
		VALUES ($1, $2, $3, 'receiving', $4, now() + $5::interval, coalesce($6::text[], '{}'))
		ON CONFLICT (idempotency_key) DO NOTHING RETURNING id`,
		u.ID, model.Optional(b.Name), b.Priority, model.Optional(b.IdempotencyKey), term, b.Labels).Scan(&u.Key)
	if !errors.Is(err, pgx.ErrNoRows) {
		return u, translate(err)
	}
	err = s.pool.QueryRow(ctx, `SELECT id, public_id, fingerprint, labels FROM batches WHERE idempotency_key = $1 AND fingerprint IS NOT NULL`, b.IdempotencyKey).
		Scan(&u.Key, &u.ID, &u.Fingerprint, &u.Labels)
	if errors.Is(err, pgx.ErrNoRows) {
		return u, errUploading
	}
	return u, translate(err)
}

func stillReceiving(rows int64, err error) error {
	if err == nil && rows == 0 {
		return errUploadEnded
	}
	return err
}

// RenewUpload extends an upload's lease.
func (s *Store) RenewUpload(ctx context.Context, key int64, term time.Duration) error {
	return stillReceiving(exec(ctx, s.pool, `UPDATE batches SET lease_until = now() + $2::interval WHERE id = $1 AND state = 'receiving'`, key, term))
}

// CompleteUpload records that every item of a batch is stored.
func (s *Store) CompleteUpload(ctx context.Context, key int64, fingerprint []byte, warnings []model.Warning) error {
	return stillReceiving(exec(ctx, s.pool, `
		UPDATE batches SET state = 'running', fingerprint = $2, warnings = coalesce($3::jsonb, '[]'), lease_until = NULL, changed_at = now()
		WHERE id = $1 AND state = 'receiving'`, key, fingerprint, warnings))
}

// AbortUpload cancels an incomplete upload's pending items and frees its
// idempotency key. It does nothing to a batch that is not receiving.
func (s *Store) AbortUpload(ctx context.Context, key int64) error {
	return s.control(ctx, key, func(tx pgx.Tx) error {
		n, err := exec(ctx, tx, `
			UPDATE batches SET state = 'aborted', idempotency_key = NULL, lease_until = NULL, changed_at = now()
			WHERE id = $1 AND state = 'receiving'`, key)
		if err == nil && n > 0 {
			_, err = cancelSlices(ctx, tx, key)
		}
		return err
	})
}

// LapsedUploads returns the uploads whose API has stopped renewing their lease.
func (s *Store) LapsedUploads(ctx context.Context, grace time.Duration) ([]int64, error) {
	return all(ctx, s.pool, pgx.RowTo[int64], `SELECT id FROM batches WHERE state = 'receiving' AND lease_until < now() AND `+upFor("$1"), grace)
}
