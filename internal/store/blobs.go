package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"cairn/internal/model"
)

// blobExpiry is how long after its last piece a blob waits for a job to take it.
const blobExpiry = `now() + interval '1 hour'`

var errBlobExpired = model.Errorf(model.UploadIdle, "a large game stalled for over an hour; send it again")

// NewBlob starts an empty blob.
func (s *Store) NewBlob(ctx context.Context) (int64, error) {
	return one[int64](ctx, s.pool, `INSERT INTO blobs (expires_at) VALUES (`+blobExpiry+`) RETURNING id`)
}

// AddPiece appends to a blob. Pieces count from zero.
func (s *Store) AddPiece(ctx context.Context, blobID int64, number int, data []byte) error {
	n, err := exec(ctx, s.pool, `
		WITH blob AS (UPDATE blobs SET expires_at = `+blobExpiry+` WHERE id = $1 RETURNING id)
		INSERT INTO blob_pieces (blob_id, number, data) SELECT id, $2, $3 FROM blob`, blobID, number, data)
	if err == nil && n == 0 {
		return errBlobExpired
	}
	return err
}

// RenewBlob gives a job all of blobExpiry to take a blob.
func (s *Store) RenewBlob(ctx context.Context, id int64) error {
	n, err := exec(ctx, s.pool, `UPDATE blobs SET expires_at = `+blobExpiry+` WHERE id = $1`, id)
	if err == nil && n == 0 {
		return errBlobExpired
	}
	return err
}

// Piece reads a piece of a blob into buf.
func (s *Store) Piece(ctx context.Context, blobID int64, number int, buf []byte) ([]byte, error) {
	rows, _ := s.pool.Query(ctx, `SELECT data FROM blob_pieces WHERE blob_id = $1 AND number = $2`, blobID, number)
	piece, err := pgx.CollectExactlyOneRow(rows, func(row pgx.CollectableRow) ([]byte, error) {
		var data pgtype.DriverBytes
		err := row.Scan(&data)
		return append(buf[:0], data...), err
	})
	return piece, orNotFound(err, "the job's input has been pruned")
}

// DiscardBlobs has those of the blobs that no job took expire at once.
func (s *Store) DiscardBlobs(ctx context.Context, ids []int64) error {
	_, err := exec(ctx, s.pool, `UPDATE blobs SET expires_at = now() WHERE id = ANY($1) AND expires_at IS NOT NULL`, ids)
	return err
}

// RemoveExpiredBlob deletes one expired blob, and reports whether there was one.
func (s *Store) RemoveExpiredBlob(ctx context.Context) (bool, error) {
	n, err := exec(ctx, s.pool, `
		DELETE FROM blobs WHERE id = (SELECT id FROM blobs WHERE expires_at <= now() LIMIT 1 FOR UPDATE SKIP LOCKED)`)
	return n > 0, err
}

func keepBlobs(ctx context.Context, tx pgx.Tx, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	n, err := exec(ctx, tx, `UPDATE blobs SET expires_at = NULL WHERE id = ANY($1)`, ids)
	if err == nil && n < int64(len(ids)) {
		return errBlobExpired
	}
	return err
}
