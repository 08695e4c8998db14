-- A running batch with nothing pending reads as done. Whatever changes a batch's state clears "announced",
-- so that its next ending gets an event.

-- name: cancel_batch
-- An upload that is cancelled before it is complete frees its idempotency key.
UPDATE batches
SET state = 'cancelled', changed_at = now(), announced = false,
    idempotency_key = CASE WHEN state = 'running' THEN idempotency_key END
WHERE id = @batch AND (state = 'receiving' OR @had_pending_items);

-- name: upload_is_complete
SELECT fingerprint IS NOT NULL FROM batches WHERE id = @batch AND coalesce(public_id, sweep_id) IS NOT NULL;

-- name: revive_slices
-- Makes the slices in some states pending again, and returns their needs.
-- Each gets a new place in the feed when it ends.
UPDATE slices
SET state = 'pending', lease_generation = lease_generation + 1, changed_at = now(), feed_number = NULL,
    error = NULL, lapses = 0, strikes = 0, errors = 0, retry_at = NULL,
    length = CASE WHEN length = 'suspect' THEN 'long' ELSE length END
WHERE batch_id = @batch AND state = ANY(@states::text[])
RETURNING needs, class, length;

-- name: reopen_batch
UPDATE batches SET state = 'running', changed_at = now(), announced = false WHERE id = @batch;

-- name: batch_id
SELECT id FROM batches WHERE public_id = @public_id;

-- name: batch_by_public_id
SELECT * FROM counted_batches WHERE public_id = @public_id;

-- name: batch_by_sweep_id
SELECT * FROM counted_batches WHERE sweep_id = @sweep_id;

-- name: unfinished_batches
SELECT id FROM batches b
WHERE id = ANY(@batches::bigint[])
    AND (state = 'receiving' OR (SELECT true FROM slices WHERE batch_id = b.id AND state = 'pending' LIMIT 1));

-- name: batches_page
-- Lists batches, or else sweeps. A filter that is null lets everything pass.
-- names.go says what the arguments of a name mean.
WITH page AS (
    SELECT id FROM batches b
    WHERE id < @before
        AND (@sweeps AND sweep_id IS NOT NULL OR NOT @sweeps AND public_id IS NOT NULL)
        AND (@labels::text[] IS NULL OR labels @> @labels)
        AND (@submitted_by::text IS NULL OR submitted_by = @submitted_by)
        AND (@since::timestamptz IS NULL OR created_at >= @since)
        AND (@until::timestamptz IS NULL OR created_at < @until)
        AND (@stored_state::text IS NULL OR state = @stored_state)
        AND (@has_pending::boolean IS NULL
            OR EXISTS (SELECT FROM slices WHERE batch_id = b.id AND state = 'pending') = @has_pending)
        AND (NOT @by_name
            OR folded_name = @whole OR folded_last_part = @last_part
            OR folded_name >= @prefix AND folded_name < @beyond_prefix
            OR folded_last_part >= @prefix AND folded_last_part < @beyond_prefix
            OR (folded_name = @file_whole OR folded_last_part = @file_last_part) AND name ~ @number_pattern)
    ORDER BY id DESC
    LIMIT @limit
)
SELECT * FROM counted_batches WHERE id = ANY(ARRAY(SELECT id FROM page)) ORDER BY id DESC;

-- name: batches_with_labels
-- The batches that have some labels, or only the one of some id if it has them.
SELECT id FROM batches
WHERE public_id IS NOT NULL
    AND (@labels::text[] IS NULL OR labels @> @labels)
    AND (@batch::bigint IS NULL OR id = @batch);
