package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"cairn/internal/postgres"
	"cairn/model"
)

var errBlobExpired = model.Errorf(model.UploadIdle, "a large game stalled for over an hour; send it again")

// NewBlob starts an empty blob.
func (s *Store) NewBlob(ctx context.Context) (int64, error) {
	return postgres.Value[int64](ctx, s.DB, sql("add_blob"), nil)
}

// AddPiece appends to a blob. Pieces count from zero.
func (s *Store) AddPiece(ctx context.Context, blobID int64, number int, data []byte) error {
	added, err := postgres.Exec(ctx, s.DB, sql("add_piece"), args{"blob": blobID, "number": number, "data": data})
	if err == nil && added == 0 {
		return errBlobExpired
	}
	return err
}

// Piece reads a piece of a blob into a buffer.
func (s *Store) Piece(ctx context.Context, blobID int64, number int, buffer []byte) ([]byte, error) {
	intoBuffer := func(row pgx.CollectableRow) ([]byte, error) {
		var data pgtype.DriverBytes
		err := row.Scan(&data)
		return append(buffer[:0], data...), err
	}
	piece, err := postgres.One(ctx, s.DB, intoBuffer, sql("piece"), args{"blob": blobID, "number": number})
	return piece, orNotFound(err, "the job's input has been pruned")
}

// DiscardBlobs has those of the blobs that no job took expire at once.
func (s *Store) DiscardBlobs(ctx context.Context, ids []int64) error {
	_, err := postgres.Exec(ctx, s.DB, sql("discard_blobs"), args{"blobs": ids})
	return err
}

// RemoveExpiredBlob deletes one expired blob, and reports whether there was one.
func (s *Store) RemoveExpiredBlob(ctx context.Context) (bool, error) {
	removed, err := postgres.Exec(ctx, s.DB, sql("drop_expired_blob"), nil)
	return removed > 0, err
}

// keepBlobs stops the blobs of new jobs from expiring. An id of zero stands for none.
func keepBlobs(ctx context.Context, tx *postgres.Tx, ids []int64) error {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return id == 0 })
	if len(ids) == 0 {
		return nil
	}
	kept, err := postgres.Exec(ctx, tx, sql("keep_blobs"), args{"blobs": ids})
	if err == nil && kept < int64(len(ids)) {
		return errBlobExpired
	}
	return err
}
