-- name: add_items
-- Groups some items of one slice into runs. A null slice means the one that this session has just added.
-- An invalid item has the job 0, a file that has no place is -1, and an absent text is empty.
INSERT INTO items (
    slice_id, batch_id, index_block, job_block, first_index, last_index, first_job, last_job,
    indexes, job_ids, files, names, errors
)
SELECT coalesce(@slice, currval('slices_id_seq')), @batch, index >> 10, job_id >> 10,
    min(index), max(index), min(job_id), max(job_id),
    array_agg(index), array_agg(job_id), array_agg(nullif(file, -1)),
    array_agg(nullif(name, '')), array_agg(nullif(error, ''))
FROM (
    SELECT unnest(@indexes::bigint[]), nullif(unnest(@jobs::bigint[]), 0), unnest(@files::int[]),
        unnest(@names::text[]), unnest(@errors::text[])
) AS item (index, job_id, file, name, error)
GROUP BY index >> 10, job_id >> 10;

-- name: take_items
-- Removes a slice's items, and returns them as add_items takes them.
WITH taken AS (
    DELETE FROM items WHERE slice_id = @slice RETURNING *
)
SELECT index, job_id, coalesce(file, -1), coalesce(name, ''), ''
FROM taken, unnest(indexes, job_ids, files, names) AS item (index, job_id, file, name)
ORDER BY index;

-- name: job_ids_of_slice
SELECT job_ids FROM items WHERE slice_id = @slice;

-- name: awaited_single_jobs
-- Those of some jobs that a single submission awaits, each with the slice in which it does.
SELECT wanted.id, s.id, s.needs
FROM unnest(@jobs::bigint[]) AS wanted (id)
JOIN items i ON i.job_block = wanted.id >> 10
    AND wanted.id BETWEEN i.first_job AND i.last_job AND wanted.id = ANY(i.job_ids)
JOIN slices s ON s.id = i.slice_id
WHERE i.batch_id = 0 AND s.state = 'pending';

-- name: items_of_batch
SELECT batch_id, '', 0, index, job_id, name, file, state, error, cached
FROM item_rows
WHERE batch_id = @batch AND index_block >= @from_index::bigint >> 10 AND index >= @from_index
    AND (@state::text IS NULL OR state = @state)
ORDER BY index_block, index
LIMIT @limit;

-- name: find_items
-- Lists the items of all batches, from an index of one batch on. A filter that is null lets everything pass.
SELECT i.batch_id, b.public_id, 0, i.index, i.job_id, i.name, i.file, i.state, i.error, i.cached
FROM item_rows i
JOIN batches b ON b.id = i.batch_id
WHERE b.public_id IS NOT NULL
    AND (@labels::text[] IS NULL OR b.labels @> @labels)
    AND (@since::timestamptz IS NULL OR b.created_at >= @since)
    AND (@until::timestamptz IS NULL OR b.created_at < @until)
    AND (@state::text IS NULL OR i.state = @state)
    AND (@job::bigint IS NULL
        OR i.job_block = @job >> 10 AND @job BETWEEN i.first_job AND i.last_job AND @job = ANY(i.job_ids)
            AND i.job_id = @job)
    AND i.batch_id <= @from_batch
    AND (i.batch_id < @from_batch OR i.index_block >= @from_index::bigint >> 10)
    AND (i.batch_id < @from_batch OR i.index >= @from_index)
ORDER BY i.batch_id DESC, i.index_block, i.index
LIMIT @limit;

-- name: find_items_by_name
-- The same, for a name. names.go says what its arguments mean.
WITH named AS (
    SELECT n.batch_id, n.index_block,
        range_agg(int8range(n.first_index, n.last_index, '[]')) FILTER (WHERE match.every_game) AS every_game,
        range_agg(int8range(n.first_index, n.last_index, '[]')) FILTER (WHERE match.some_games) AS some_games
    FROM names n
    CROSS JOIN LATERAL (
        SELECT n.whole = @whole OR n.last_part = @last_part
            OR n.whole >= @prefix AND n.whole < @beyond_prefix
            OR n.last_part >= @prefix AND n.last_part < @beyond_prefix,
            (n.whole = @file_whole OR n.last_part = @file_last_part)
            AND (@number::bigint IS NULL OR @number BETWEEN n.least_number AND n.most_number)
    ) AS match (every_game, some_games)
    WHERE (match.every_game OR match.some_games)
        AND n.batch_id <= @from_batch
        AND (n.batch_id < @from_batch OR n.index_block >= @from_index::bigint >> 10)
    GROUP BY n.batch_id, n.index_block
    ORDER BY n.batch_id DESC, n.index_block
)
SELECT n.batch_id, b.public_id, 0, i.index, i.job_id, i.name, i.file, i.state, i.error, i.cached
FROM named n
JOIN batches b ON b.id = n.batch_id
JOIN item_rows i ON i.batch_id = n.batch_id AND i.index_block = n.index_block
WHERE (n.every_game @> i.index OR n.some_games @> i.index AND i.name ~ @number_pattern)
    AND b.public_id IS NOT NULL
    AND (@labels::text[] IS NULL OR b.labels @> @labels)
    AND (@since::timestamptz IS NULL OR b.created_at >= @since)
    AND (@until::timestamptz IS NULL OR b.created_at < @until)
    AND (@state::text IS NULL OR i.state = @state)
    AND (@job::bigint IS NULL
        OR i.job_block = @job >> 10 AND @job BETWEEN i.first_job AND i.last_job AND @job = ANY(i.job_ids)
            AND i.job_id = @job)
    AND (n.batch_id < @from_batch OR i.index >= @from_index)
ORDER BY n.batch_id DESC, n.index_block, i.index
LIMIT @limit;
