-- Each resumption raises a batch's upload_generation, which fences out whoever was receiving it before.

-- name: begin_upload
-- An idempotency key belongs to its sender. An earlier release recorded no sender, so its keys are taken for everyone.
INSERT INTO batches (
    public_id, name, folded_name, folded_last_part, labels, priority, idempotency_key, submitted_by, state, lease_until
)
SELECT @public_id, @name, @folded_name, @folded_last_part, coalesce(@labels::text[], '{}'), @priority,
    @idempotency_key, @submitted_by, 'receiving', now() + @term::interval
WHERE NOT EXISTS (SELECT FROM batches WHERE idempotency_key = @idempotency_key AND submitted_by IS NULL)
    AND NOT EXISTS (SELECT FROM batches WHERE sweep_id = @public_id)
ON CONFLICT DO NOTHING
RETURNING id;

-- name: find_upload
-- The batch of an id, or else the batch or sweep that a sender's idempotency key belongs to.
SELECT id, upload_generation, coalesce(public_id, sweep_id), state, fingerprint, labels, coalesce(submitted_by, ''),
    (SELECT coalesce(sum(size), 0) FROM slices WHERE batch_id = b.id), warnings
FROM batches b
WHERE public_id = @public_id
    OR idempotency_key = @idempotency_key AND (submitted_by = @submitted_by OR submitted_by IS NULL);

-- name: batch_is_receiving
SELECT EXISTS (SELECT FROM batches WHERE id = @batch AND upload_generation = @generation AND state = 'receiving');

-- name: renew_upload
UPDATE batches SET lease_until = now() + @term::interval
WHERE id = @batch AND upload_generation = @generation AND state = 'receiving';

-- name: save_warnings
UPDATE batches SET warnings = @warnings::jsonb
WHERE id = @batch AND upload_generation = @generation AND state = 'receiving';

-- name: complete_upload
UPDATE batches
SET state = 'running', fingerprint = @fingerprint, warnings = coalesce(@warnings::jsonb, '[]'),
    lease_until = NULL, changed_at = now(), announced = false
WHERE id = @batch AND upload_generation = @generation AND state = 'receiving';

-- name: abort_upload
UPDATE batches
SET state = 'aborted', lease_until = NULL, changed_at = now(), announced = false
WHERE id = @batch AND upload_generation = @generation AND state = 'receiving';

-- name: drop_upload
DELETE FROM batches WHERE id = @batch AND upload_generation = @generation AND state = 'receiving';

-- name: lapsed_uploads
-- Nobody could renew a lease before Postgres started, so each gets some grace after that.
SELECT id AS batch_id, upload_generation AS generation FROM batches
WHERE state = 'receiving' AND lease_until < now() AND pg_postmaster_start_time() < now() - @grace::interval;

-- name: item_summaries
-- The items between two indexes, in no order. A batch that has been deleted has none, since its jobs may be gone.
SELECT item.index, coalesce(item.name, ''), coalesce(item.file, -1), coalesce(item.job_id, 0), item.error
FROM items i, unnest(i.indexes, i.job_ids, i.files, i.names, i.errors) AS item (index, job_id, file, name, error)
WHERE i.batch_id = @batch AND i.index_block BETWEEN @from_index::bigint >> 10 AND @to_index::bigint >> 10
    AND item.index BETWEEN @from_index AND @to_index
    AND EXISTS (SELECT FROM batches WHERE id = @batch AND public_id IS NOT NULL);

-- name: hashes_in_ranges
SELECT j.id, j.hash
FROM unnest(@firsts::bigint[], @lasts::bigint[]) AS wanted (first_job, last_job)
JOIN jobs j ON j.id BETWEEN wanted.first_job AND wanted.last_job;

-- name: resume_upload
UPDATE batches
SET state = 'receiving', upload_generation = upload_generation + 1, lease_until = now() + @term::interval,
    changed_at = now(), announced = false
WHERE id = @batch AND upload_generation = @generation AND state = 'aborted';

-- name: free_key
UPDATE batches SET idempotency_key = NULL WHERE id = @batch AND upload_generation = @generation AND state = 'aborted';

-- name: jobs_of_hashes
SELECT id, hash, game FROM jobs WHERE hash = ANY(@hashes::bytea[]);
