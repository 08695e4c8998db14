-- name: hide_batch
-- Makes a batch vanish at once. Its rows go later, in small steps, and its jobs with them if it is purging.
-- Whoever purges it counts those jobs. So it gets a lease, which keeps the background loop away.
UPDATE batches
SET state = 'deleted', purging = @purging, public_id = NULL, idempotency_key = NULL, announced = true,
    lease_until = CASE WHEN @purging THEN now() + @term::interval END
WHERE id = @batch;

-- name: renew_purge
UPDATE batches SET lease_until = now() + @term::interval WHERE id = @batch;

-- name: items_with_jobs
SELECT coalesce(sum(size), 0) FROM slices WHERE batch_id = @batch AND state <> 'invalid';

-- name: a_deleted_batch
SELECT id FROM batches WHERE state = 'deleted' AND (NOT purging OR lease_until IS NULL OR lease_until < now()) LIMIT 1;

-- name: lock_deleted_batch
SELECT purging FROM batches WHERE id = @batch FOR UPDATE;

-- name: drop_slices_of_batch
-- Removes a batch's first slices with their items. It returns a row for each run of those.
WITH dropped AS (
    DELETE FROM slices
    WHERE id = ANY(ARRAY(SELECT id FROM slices WHERE batch_id = @batch ORDER BY last_index LIMIT @limit))
    RETURNING id
)
DELETE FROM items WHERE slice_id = ANY(ARRAY(SELECT id FROM dropped))
RETURNING CASE WHEN @return_jobs THEN array_remove(job_ids, NULL) END;

-- name: drop_names_of_batch
DELETE FROM names
WHERE batch_id = @batch AND first_index <= (
    SELECT max(first_index)
    FROM (SELECT first_index FROM names WHERE batch_id = @batch ORDER BY first_index LIMIT @limit) first
);

-- name: drop_batch
DELETE FROM batches WHERE id = @batch;

-- name: unreferenced_jobs
-- Those of some jobs that nothing keeps. A job is kept by a batch that people can see, unless that is one of
-- those leaving; by a single submission that is pending or recent; and by a recent result.
SELECT unnest(@jobs::bigint[])
EXCEPT
SELECT unnest(i.job_ids)
FROM items i
WHERE i.job_block = ANY(@blocks::bigint[]) AND CASE i.batch_id
    WHEN 0 THEN (SELECT state = 'pending' OR changed_at >= @submitted_since FROM slices WHERE id = i.slice_id)
    ELSE (SELECT public_id IS NOT NULL FROM batches WHERE id = i.batch_id) AND i.batch_id <> ALL(@leaving::bigint[])
END
EXCEPT
SELECT job_id FROM cache_hits WHERE job_id = ANY(@jobs) AND hit_at >= @submitted_since
EXCEPT
SELECT unnest(job_ids) FROM results WHERE block = ANY(@blocks) AND solved_at >= @solved_since;

-- name: jobs_in_batches
-- Those of some jobs that any of some batches has.
SELECT unnest(@jobs::bigint[])
INTERSECT
SELECT unnest(job_ids) FROM items WHERE job_block = ANY(@blocks::bigint[]) AND batch_id = ANY(@leaving::bigint[]);

-- name: drop_jobs
-- Returns how many there were.
WITH dropped AS (
    DELETE FROM jobs WHERE id = ANY(@jobs::bigint[]) RETURNING blob_id
), expired AS (
    UPDATE blobs SET expires_at = now() WHERE id = ANY(ARRAY(SELECT blob_id FROM dropped WHERE blob_id IS NOT NULL))
)
SELECT count(*) FROM dropped;

-- name: prune_cutoff
SELECT now() - @age::interval;

-- name: finished_batches
-- The batches and sweeps that finished before a time: all of them, or only one if it is given.
-- Each has all of some labels, and none of some others.
SELECT id, sweep_id IS NOT NULL
FROM batches b
WHERE (@batch::bigint IS NULL OR id = @batch)
    AND coalesce(public_id, sweep_id) IS NOT NULL AND state <> 'receiving' AND changed_at < @cutoff
    AND labels @> coalesce(@labels::text[], '{}') AND NOT labels && coalesce(@except_labels::text[], '{}')
    AND NOT EXISTS (SELECT FROM slices WHERE batch_id = b.id AND (state = 'pending' OR changed_at >= @cutoff))
ORDER BY id;

-- name: drop_old_single_slices
WITH dropped AS (
    DELETE FROM slices
    WHERE id = ANY(ARRAY(
        SELECT id FROM slices WHERE batch_id = 0 AND state <> 'pending' AND changed_at < @cutoff LIMIT @limit
    ))
    RETURNING id
)
DELETE FROM items WHERE slice_id = ANY(ARRAY(SELECT id FROM dropped));

-- name: drop_old_cache_hits
-- A hit that is being renewed is locked, and stays.
DELETE FROM cache_hits
WHERE job_id = ANY(ARRAY(SELECT job_id FROM cache_hits WHERE hit_at < @cutoff LIMIT @limit FOR UPDATE SKIP LOCKED));

-- name: old_jobs_after
-- Looks at the next so many jobs. It returns the last id among them, or null, and those that are old.
SELECT max(id), array_agg(id) FILTER (WHERE created_at < @cutoff)
FROM (SELECT id, created_at FROM jobs WHERE id > @after ORDER BY id LIMIT @limit) next;

-- name: bytes_of_jobs
-- An estimate, with their results. In this and the next, a constant is what a row takes beyond its long values.
SELECT (
    SELECT coalesce(sum(
        190 + pg_column_size(tail) + pg_column_size(input)
        + coalesce((SELECT sum(pg_column_size(data)) FROM blob_pieces WHERE blob_id = j.blob_id), 0)
    ), 0)
    FROM jobs j WHERE id = ANY(@jobs::bigint[])
)::bigint + (
    SELECT coalesce(sum((250 + pg_column_size(r.job_ids) + pg_column_size(r.cells) + pg_column_size(r.documents))
        / r.count::float8), 0)
    FROM results r, unnest(r.job_ids) AS job_id
    WHERE r.block = ANY(@blocks::bigint[]) AND job_id = ANY(@jobs)
)::bigint;

-- name: bytes_of_batches
-- An estimate for some batches and sweeps, and for the single submissions before a time, if one is given.
SELECT (
    SELECT coalesce(sum(200 + pg_column_size(indexes) + pg_column_size(job_ids) + pg_column_size(files)
        + pg_column_size(names) + pg_column_size(errors)), 0)
    FROM items WHERE batch_id = ANY(@batches::bigint[])
)::bigint + (
    SELECT coalesce(sum(200 + 2 * length(whole) + 2 * length(last_part)), 0) FROM names WHERE batch_id = ANY(@batches)
)::bigint + (
    SELECT 600 * count(*) FROM slices WHERE batch_id = 0 AND state <> 'pending' AND changed_at < @cutoff
) + (
    SELECT coalesce(sum(
        pg_column_size(subject) + (SELECT coalesce(sum(80 + length(data)), 0) FROM sweep_rows WHERE question_id = q.id)
    ), 0)
    FROM sweep_questions q WHERE ARRAY(SELECT id FROM batches WHERE question_id = q.id) <@ @batches
)::bigint;

-- name: unused_labels
SELECT label FROM unnest(@labels::text[]) label WHERE NOT EXISTS (SELECT FROM batches WHERE labels @> ARRAY[label]);
