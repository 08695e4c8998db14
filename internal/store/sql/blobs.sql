-- A blob waits for an hour after its last piece for a job to take it.

-- name: add_blob
INSERT INTO blobs (expires_at) VALUES (now() + interval '1 hour') RETURNING id;

-- name: add_piece
WITH renewed AS (
    UPDATE blobs SET expires_at = now() + interval '1 hour' WHERE id = @blob RETURNING id
)
INSERT INTO blob_pieces (blob_id, number, data) SELECT id, @number, @data FROM renewed;

-- name: piece
SELECT data FROM blob_pieces WHERE blob_id = @blob AND number = @number;

-- name: keep_blobs
UPDATE blobs SET expires_at = NULL WHERE id = ANY(@blobs::bigint[]);

-- name: discard_blobs
UPDATE blobs SET expires_at = now() WHERE id = ANY(@blobs::bigint[]) AND expires_at IS NOT NULL;

-- name: drop_expired_blob
DELETE FROM blobs WHERE id = (SELECT id FROM blobs WHERE expires_at <= now() LIMIT 1 FOR UPDATE SKIP LOCKED);
