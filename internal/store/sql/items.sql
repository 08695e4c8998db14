-- name: add_items
-- Groups some items of one slice into runs. A null slice means the one that this session has just added.
-- An invalid item has the job 0, a file that has no place is -1, and an absent text is empty.
INSERT INTO items (
    slice_id, batch_id, index_block, job_block, first_index, last_index, first_job, last_job, count,
    indexes, job_ids, files, names, errors
)
SELECT coalesce(@slice, currval('slices_id_seq')), @batch, index >> 10, job_id >> 10,
    min(index), max(index), min(job_id), max(job_id), count(*),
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
-- The test of the state is spelt so that no kept plan goes through the index of all pending slices.
SELECT wanted.id, s.id, s.needs
FROM unnest(@jobs::bigint[]) AS wanted (id)
JOIN items i ON i.job_block = wanted.id >> 10
    AND wanted.id BETWEEN i.first_job AND i.last_job AND wanted.id = ANY(i.job_ids)
JOIN slices s ON s.id = i.slice_id
WHERE i.batch_id = 0 AND (s.state = 'pending') IS TRUE;
