package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// ErrUploading refuses an upload while another has its batch.
var ErrUploading = model.Errorf(model.UploadInProgress, "another upload of this batch is under way")

// ErrUploadEnded refuses an upload that no longer has its batch.
var ErrUploadEnded = model.Errorf(model.Conflict, "the batch was cancelled or deleted during its upload")

// NewBatch is what a submitter says of a batch.
type NewBatch struct {
	ID             string // empty for one that the store makes up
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

// Upload is the upload of a batch, as it stood when it was begun or looked up.
type Upload struct {
	BatchID     int64
	Generation  int // how often it has been resumed; what an earlier generation writes is refused
	ID          string
	State       model.BatchState
	Fingerprint []byte // set if it is complete
	Labels      []string
	SubmittedBy string
	Items       int64
	Warnings    []model.Warning
}

func (u Upload) args() args { return args{"batch": u.BatchID, "generation": u.Generation} }

func newPublicID() string { return strings.ToLower(rand.Text()[:12]) }

// BeginUpload creates a batch under a lease. If its idempotency key is taken, it returns instead the upload that has
// the key, which is complete or aborted.
func (s *Store) BeginUpload(ctx context.Context, b NewBatch, term time.Duration) (upload Upload, err error) {
	upload = Upload{ID: cmp.Or(b.ID, newPublicID()), State: model.BatchReceiving}
	arguments := b.args(upload.ID)
	arguments["term"] = term
	upload.BatchID, err = postgres.Value[int64](ctx, s.DB, sql("begin_upload"), arguments)
	if !errors.Is(err, pgx.ErrNoRows) {
		return upload, err
	}
	upload, err = uploadUnderKey(ctx, s.DB, b)
	if errors.Is(err, pgx.ErrNoRows) && b.ID != "" {
		return upload, model.Errorf(model.Conflict, "another batch or sweep has the id %s", b.ID)
	}
	if errors.Is(err, pgx.ErrNoRows) || upload.State == model.BatchReceiving {
		return upload, ErrUploading
	}
	return upload, err
}

func uploadUnderKey(ctx context.Context, q postgres.Querier, b NewBatch) (Upload, error) {
	arguments := args{"public_id": nil, "idempotency_key": orNull(b.IdempotencyKey), "submitted_by": b.SubmittedBy}
	return postgres.One(ctx, q, pgx.RowToStructByPos[Upload], sql("find_upload"), arguments)
}

// Upload returns the upload of a batch.
func (s *Store) Upload(ctx context.Context, publicID string) (Upload, error) {
	arguments := args{"public_id": model.CleanText(publicID), "idempotency_key": nil, "submitted_by": nil}
	upload, err := postgres.One(ctx, s.DB, pgx.RowToStructByPos[Upload], sql("find_upload"), arguments)
	return upload, orNotFound(err, noSuchBatch, publicID)
}

// whileReceiving runs a statement that changes a batch only if an upload still has it.
func (s *Store) whileReceiving(ctx context.Context, u Upload, change postgres.Statement, arguments args) error {
	maps.Copy(arguments, u.args())
	rows, err := postgres.Exec(ctx, s.DB, change, arguments)
	if err == nil && rows == 0 {
		return ErrUploadEnded
	}
	return err
}

// RenewUpload extends an upload's lease.
func (s *Store) RenewUpload(ctx context.Context, u Upload, term time.Duration) error {
	return s.whileReceiving(ctx, u, sql("renew_upload"), args{"term": term})
}

// SaveWarnings records an upload's warnings so far.
func (s *Store) SaveWarnings(ctx context.Context, u Upload, warnings []model.Warning) error {
	return s.whileReceiving(ctx, u, sql("save_warnings"), args{"warnings": warnings})
}

// CompleteUpload records that every item of a batch is stored.
func (s *Store) CompleteUpload(ctx context.Context, u Upload, fingerprint []byte, warnings []model.Warning) error {
	return s.whileReceiving(ctx, u, sql("complete_upload"), args{"fingerprint": fingerprint, "warnings": warnings})
}

// AbortUpload cancels an incomplete upload's pending items. It does nothing to a batch that the upload no longer has.
func (s *Store) AbortUpload(ctx context.Context, u Upload) error {
	return s.control(ctx, u.BatchID, func(tx *postgres.Tx) error {
		aborted, err := postgres.Exec(ctx, tx, sql("abort_upload"), u.args())
		if aborted > 0 {
			tx.Queue(sql("cancel_slices"), u.args())
		}
		return err
	})
}

// DropUpload removes a batch to which its upload has added no item.
func (s *Store) DropUpload(ctx context.Context, u Upload) error {
	_, err := postgres.Exec(ctx, s.DB, sql("drop_upload"), u.args())
	return err
}

// LapsedUploads returns the uploads whose API has stopped renewing their lease, with only what it takes to abort them.
func (s *Store) LapsedUploads(ctx context.Context, grace time.Duration) ([]Upload, error) {
	return postgres.All(ctx, s.DB, pgx.RowToStructByNameLax[Upload], sql("lapsed_uploads"), args{"grace": grace})
}
