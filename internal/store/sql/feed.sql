-- name: has_unnumbered_endings
-- Says whether some slice that had ended by a time, or by now if that is null, lacks its place in the feed.
-- It also returns that time. A server that takes no writes will give out no places, and so owes none.
SELECT asked.time, NOT current_setting('transaction_read_only')::boolean AND coalesce((
    SELECT min(changed_at) <= asked.time FROM slices
    WHERE feed_number IS NULL AND state <> 'pending' AND batch_id > 0
), false)
FROM coalesce(@time::timestamptz, clock_timestamp()) AS asked (time);

-- name: hold_feed
SELECT FROM feed FOR UPDATE;

-- name: number_endings
-- Gives some slices their places, and returns how many.
WITH next AS (
    SELECT greatest(last_number, (extract(epoch FROM now()) * 1e6)::bigint) AS base,
        ARRAY(
            SELECT id FROM slices
            WHERE feed_number IS NULL AND state <> 'pending' AND batch_id > 0
            ORDER BY changed_at, id
            LIMIT @limit
            FOR UPDATE SKIP LOCKED
        ) AS slices
    FROM feed
), numbered AS (
    UPDATE slices SET feed_number = (SELECT base + array_position(next.slices, slices.id) FROM next)
    WHERE id = ANY((SELECT next.slices FROM next)::bigint[])
)
UPDATE feed SET last_number = base + cardinality(slices) FROM next
RETURNING cardinality(slices);

-- name: last_feed_number
SELECT last_number FROM feed;

-- name: feed_page
-- Lists items from an index of the slice that has some number, and then those of the slices after it.
-- It has the three parts that item_lists.sql describes.
WITH ended AS (
    SELECT s.id, s.batch_id, b.public_id, s.feed_number,
        CASE WHEN s.feed_number > @from_number THEN s.size ELSE 0 END AS sure
    FROM slices s
    JOIN batches b ON b.id = s.batch_id
    WHERE s.feed_number >= @from_number AND b.public_id IS NOT NULL
        AND (@labels::text[] IS NULL OR b.labels @> @labels)
    ORDER BY s.feed_number
    LIMIT @limit::int + 1
), needed AS (
    SELECT *
    FROM (SELECT *, sum(sure) OVER (ORDER BY feed_number) - sure AS before FROM ended) counted
    WHERE before < @limit
)
SELECT s.batch_id, s.public_id, s.feed_number, i.index, i.job_id, i.name, i.file, i.state, i.error, i.cached
FROM needed s
CROSS JOIN LATERAL (
    SELECT * FROM item_rows
    WHERE slice_id = s.id AND (s.feed_number > @from_number OR index >= @from_index)
    ORDER BY index
    LIMIT @limit
) i
ORDER BY s.feed_number, i.index
LIMIT @limit;
