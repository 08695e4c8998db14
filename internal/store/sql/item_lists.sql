-- A page of 100 items may lie in one run, or in 100, and the planner cannot see into arrays.
-- So a list of items has three parts, and opens no more runs than it needs whatever the plan:
--
--  1. the next rows that have items for the page, each with how many it is sure to have;
--  2. those of them that have less than a page of sure items before them;
--  3. their items.
--
-- Items are listed from an index of one batch on. A filter that is null lets everything pass.

-- name: find_items
WITH runs AS (
    SELECT i.batch_id, i.index_block,
        CASE WHEN @job::bigint IS NULL AND (i.batch_id < @from_batch OR i.first_index >= @from_index)
            THEN i.count ELSE 1
        END AS sure
    FROM items i
    JOIN batches b ON b.id = i.batch_id
    JOIN slices s ON s.id = i.slice_id
    WHERE b.public_id IS NOT NULL
        AND (@labels::text[] IS NULL OR b.labels @> @labels)
        AND (@since::timestamptz IS NULL OR b.created_at >= @since)
        AND (@until::timestamptz IS NULL OR b.created_at < @until)
        AND (@state::text IS NULL OR s.state = @state)
        AND (@one_batch AND i.batch_id = @from_batch AND i.index_block >= @from_index::bigint >> 10
            OR NOT @one_batch AND i.batch_id <= @from_batch)
        AND (i.batch_id < @from_batch OR i.last_index >= @from_index)
        AND (@job IS NULL
            OR i.job_block = @job >> 10 AND @job BETWEEN i.first_job AND i.last_job AND @job = ANY(i.job_ids)
                AND (i.batch_id < @from_batch OR @job IN (
                    SELECT job_id FROM unnest(i.indexes, i.job_ids) AS item (index, job_id) WHERE index >= @from_index
                )))
    ORDER BY i.batch_id DESC, i.index_block
    LIMIT @limit::int
), needed AS (
    SELECT DISTINCT batch_id, index_block
    FROM (
        SELECT *, sum(sure) OVER (ORDER BY batch_id DESC, index_block ROWS UNBOUNDED PRECEDING) - sure AS before
        FROM runs
    ) counted
    WHERE before < @limit
)
SELECT n.batch_id, CASE WHEN @one_batch THEN '' ELSE (SELECT public_id FROM batches WHERE id = n.batch_id) END, 0,
    i.index, i.job_id, i.name, i.file, i.state, i.error, i.cached
FROM needed n
CROSS JOIN LATERAL (
    SELECT * FROM item_rows
    WHERE batch_id = n.batch_id AND index_block = n.index_block
        AND (n.batch_id < @from_batch OR index >= @from_index)
        AND (@state IS NULL OR state = @state)
        AND (@job IS NULL OR job_block = @job >> 10 AND job_id = @job)
    ORDER BY index
    LIMIT @limit
) i
ORDER BY n.batch_id DESC, n.index_block, i.index
LIMIT @limit;

-- name: find_items_by_name
-- names.go says what the arguments of a name mean. Under a state, a job or a game's number, no item is sure.
WITH named AS (
    SELECT n.batch_id, b.public_id, n.index_block, n.first_index, match.every_game,
        int8range(n.first_index, n.last_index, '[]') AS indexes,
        CASE WHEN @all_sure AND (n.batch_id < @from_batch OR n.first_index >= @from_index)
            THEN n.last_index - n.first_index + 1 ELSE 0
        END AS sure
    FROM names n
    JOIN batches b ON b.id = n.batch_id
    CROSS JOIN LATERAL (
        SELECT n.whole = @whole OR n.last_part = @last_part
            OR n.whole >= @prefix AND n.whole < @beyond_prefix
            OR n.last_part >= @prefix AND n.last_part < @beyond_prefix,
            (n.whole = @file_whole OR n.last_part = @file_last_part)
            AND (@number::bigint IS NULL OR @number BETWEEN n.least_number AND n.most_number)
    ) AS match (every_game, some_games)
    WHERE (match.every_game OR match.some_games)
        AND (@one_batch AND n.batch_id = @from_batch OR NOT @one_batch AND n.batch_id <= @from_batch)
        AND (n.batch_id < @from_batch OR n.last_index >= @from_index)
        AND b.public_id IS NOT NULL
        AND (@labels::text[] IS NULL OR b.labels @> @labels)
        AND (@since::timestamptz IS NULL OR b.created_at >= @since)
        AND (@until::timestamptz IS NULL OR b.created_at < @until)
    ORDER BY n.batch_id DESC, n.index_block, n.first_index
    LIMIT CASE WHEN @all_sure THEN @limit::int END
), needed AS (
    SELECT batch_id, min(public_id) AS public_id, index_block,
        range_agg(indexes) FILTER (WHERE every_game) AS every_game, range_agg(indexes) AS some_games
    FROM (
        SELECT *, sum(sure) OVER (ORDER BY batch_id DESC, index_block, first_index) - sure AS before FROM named
    ) counted
    WHERE before < @limit
    GROUP BY batch_id, index_block
    ORDER BY batch_id DESC, index_block
)
SELECT n.batch_id, CASE WHEN @one_batch THEN '' ELSE n.public_id END, 0,
    i.index, i.job_id, i.name, i.file, i.state, i.error, i.cached
FROM needed n
CROSS JOIN LATERAL (
    SELECT * FROM item_rows
    WHERE batch_id = n.batch_id AND index_block = n.index_block
        AND (n.batch_id < @from_batch OR index >= @from_index)
        AND (n.every_game @> index OR n.some_games @> index AND name ~ @number_pattern)
        AND (@state::text IS NULL OR state = @state)
        AND (@job::bigint IS NULL OR job_block = @job >> 10 AND @job BETWEEN first_job AND last_job AND job_id = @job)
    ORDER BY index
    LIMIT @limit
) i
ORDER BY n.batch_id DESC, n.index_block, i.index
LIMIT @limit;
