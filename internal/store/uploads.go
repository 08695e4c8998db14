package store

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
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
	SubmittedBy    string // the name of the API key, to which the idempotency key belongs; empty without keys
}

// args returns the arguments with which the batch is stored under a public id.
func (b NewBatch) args(publicID string) args {
	arguments := batchNameArgs(b.Name)
	arguments["public_id"] = publicID
	arguments["labels"] = b.Labels
	arguments["priority"] = b.Priority
	arguments["idempotency_key"] = orNull(b.IdempotencyKey)
	arguments["submitted_by"] = b.SubmittedBy
	return arguments
}

// Upload is a batch that is being received, or one that an earlier upload with the same idempotency key completed.
type Upload struct {
	BatchID     int64
	ID          string
	Fingerprint []byte   // set if it is complete
	Labels      []string // set then too
}

func newPublicID() string { return strings.ToLower(rand.Text()[:12]) }

// BeginUpload creates a batch under a lease, unless its idempotency key is taken.
func (s *Store) BeginUpload(ctx context.Context, b NewBatch, term time.Duration) (upload Upload, err error) {
	upload.ID = newPublicID()
	arguments := b.args(upload.ID)
	arguments["term"] = term
	upload.BatchID, err = postgres.Value[int64](ctx, s.DB, sql("begin_upload"), arguments)
	if !errors.Is(err, pgx.ErrNoRows) {
		return upload, err
	}
	upload, err = postgres.One(ctx, s.DB, pgx.RowToStructByPos[Upload], sql("completed_upload"), arguments)
	if errors.Is(err, pgx.ErrNoRows) {
		return upload, errUploading
	}
	return upload, err
}

func stillReceiving(rows int64, err error) error {
	if err == nil && rows == 0 {
		return errUploadEnded
	}
	return err
}

// RenewUpload extends an upload's lease.
func (s *Store) RenewUpload(ctx context.Context, id int64, term time.Duration) error {
	return stillReceiving(postgres.Exec(ctx, s.DB, sql("renew_upload"), args{"batch": id, "term": term}))
}

// CompleteUpload records that every item of a batch is stored.
func (s *Store) CompleteUpload(ctx context.Context, id int64, fingerprint []byte, warnings []model.Warning) error {
	arguments := args{"batch": id, "fingerprint": fingerprint, "warnings": warnings}
	return stillReceiving(postgres.Exec(ctx, s.DB, sql("complete_upload"), arguments))
}

// AbortUpload cancels an incomplete upload's pending items, and frees its idempotency key.
// It does nothing to a batch that is not receiving.
func (s *Store) AbortUpload(ctx context.Context, id int64) error {
	return s.control(ctx, id, func(tx *postgres.Tx) error {
		aborted, err := postgres.Exec(ctx, tx, sql("abort_upload"), args{"batch": id})
		if aborted > 0 {
			tx.Queue(sql("cancel_slices"), args{"batch": id})
		}
		return err
	})
}

// LapsedUploads returns the uploads whose API has stopped renewing their lease.
func (s *Store) LapsedUploads(ctx context.Context, grace time.Duration) ([]int64, error) {
	return postgres.All(ctx, s.DB, pgx.RowTo[int64], sql("lapsed_uploads"), args{"grace": grace})
}
