-- These statements run on older schemas, in the course of a migration. See upgrade.go.

-- name: last_sign_of_life
-- On schemas 2 to 8, each API and worker moves one of these times about once a second.
SELECT greatest(reconciled_at, (SELECT max(seen_at) FROM workers), 'epoch'), now() FROM deployment;

-- name: last_heartbeat
-- From schema 9 on, one of these times moves about once a second while any API or worker runs.
SELECT greatest((SELECT max(renewed_at) FROM maintenance), (SELECT max(heartbeat_at) FROM workers), 'epoch'), now();

-- name: has_old_tables
-- This and all below are for schema 9.
SELECT to_regclass(quote_ident(current_schema()) || '.old_results') IS NOT NULL;

-- name: results_left_to_copy
-- Gives the last job whose result is copied, and how many results are left.
SELECT copied.last_job, (SELECT count(*) FROM old_results WHERE job_id > copied.last_job)
FROM (SELECT coalesce(max(last_job), -1) FROM results) AS copied (last_job);

-- name: copy_results
-- Copies so many results after some job. It returns how many there were, and the last job.
WITH next AS (
    SELECT *, job_id >> 10 AS block FROM old_results WHERE job_id > @after ORDER BY job_id LIMIT @limit
), runs AS (
    SELECT block, solved_at, solver_version, game, winners, players, misere, moves_key,
        min(job_id) AS first_job, max(job_id) AS last_job, count(*) AS count,
        min(cells) AS least_cells, max(cells) AS most_cells,
        array_agg(job_id) AS job_ids, array_agg(cells) AS cells, array_agg(result::text) AS documents
    FROM (
        SELECT *, sum(octet_length(result::text)) OVER (PARTITION BY block ORDER BY job_id) / @run_bytes AS part
        FROM next
    ) parted
    GROUP BY block, part, solved_at, solver_version, game, winners, players, misere, moves_key
), copied AS (
    INSERT INTO results (
        block, solved_at, version, game, winners, players, misere, moves_hash,
        first_job, last_job, count, least_cells, most_cells, job_ids, cells, documents, moves
    )
    SELECT *, (
        SELECT left(coalesce(translate(input ->> 'moves', '[] ', ''), 'any'), 256)
        FROM jobs WHERE id = first_job AND moves_key IS NOT NULL
    )
    FROM runs
    ORDER BY block, solved_at
    RETURNING count, last_job
)
SELECT coalesce(sum(count), 0), coalesce(max(last_job), 0) FROM copied;

-- name: items_left_to_copy
-- Gives the batch and index of the last item that is copied, and how many items are left.
SELECT batch_id, index, (SELECT count(*) FROM old_items i WHERE (i.batch_id, i.index) > (copied.batch_id, copied.index))
FROM (
    SELECT batch_id, last_index AS index FROM items
    UNION ALL SELECT -1, 0
    ORDER BY batch_id DESC, index DESC
    LIMIT 1
) copied;

-- name: next_old_items
SELECT batch_id, index, coalesce(name, '')
FROM old_items
WHERE (batch_id, index) > (@after_batch::bigint, @after_index::bigint)
ORDER BY batch_id, index
LIMIT @limit;

-- name: copy_items
-- Copies the same items.
INSERT INTO items (
    slice_id, batch_id, index_block, job_block, first_index, last_index, first_job, last_job, count,
    indexes, job_ids, files, names, errors
)
SELECT slice_id, batch_id, index >> 10, job_id >> 10, min(index), max(index), min(job_id), max(job_id), count(*),
    array_agg(index), array_agg(job_id), array_agg(file), array_agg(name), array_agg(error::text)
FROM (
    SELECT * FROM old_items
    WHERE (batch_id, index) > (@after_batch::bigint, @after_index::bigint)
    ORDER BY batch_id, index
    LIMIT @limit
) next
GROUP BY batch_id, index >> 10, slice_id, job_id >> 10
ORDER BY batch_id, index >> 10;

-- name: slices_without_tally
-- The workers of schema 3 left none.
SELECT s.id
FROM slices s
JOIN batches b ON b.id = s.batch_id
WHERE s.state = 'solved' AND s.tally IS NULL AND b.public_id IS NOT NULL
ORDER BY s.id;

-- name: count_old_tallies
UPDATE slices s SET tally = (
    SELECT ARRAY[
        count(*) FILTER (WHERE winners = 1), count(*) FILTER (WHERE winners = 2),
        count(*) FILTER (WHERE winners = 4), count(*) FILTER (WHERE winners = 8),
        count(*) FILTER (WHERE winners = 16), count(*) FILTER (WHERE winners = 32),
        count(*) FILTER (WHERE winners = 64), count(*) FILTER (WHERE winners = 128),
        count(*) FILTER (WHERE winners = 256), count(*) FILTER (WHERE winners & (winners - 1) <> 0)
    ]
    FROM old_items i
    JOIN old_results r ON r.job_id = i.job_id
    WHERE i.batch_id = s.batch_id AND i.index BETWEEN s.first_index AND s.last_index AND i.slice_id = s.id
)
WHERE s.id = ANY(@slices::bigint[]);

-- name: next_names_and_labels
SELECT id, coalesce(name, ''), labels
FROM batches
WHERE id > @after AND (name IS NOT NULL OR cardinality(labels) > 0)
ORDER BY id
LIMIT @limit;

-- name: fold_batch
UPDATE batches SET folded_name = @folded_name, folded_last_part = @folded_last_part, labels = @labels
WHERE id = @batch;

-- name: labels_of_receivers
SELECT id, '', labels FROM webhooks WHERE cardinality(labels) > 0;

-- name: set_labels_of_receiver
UPDATE webhooks SET labels = @labels WHERE id = @receiver;
