-- Pending slices wait in lines, one for each class, length and priority. The view unleased_slices shows them.
-- The column "needs" holds the skill that a slice needs.

-- name: claim_slice
-- Leases a slice from the first of some lines that has one for the worker. That is the line's oldest slice,
-- or else its foremost: the nearest to the start of its batch, and of those the newest.
UPDATE slices
SET lease_generation = lease_generation + 1, lease_until = now() + @term::interval, leased_at = now(), worker = @worker
WHERE id = (
    SELECT found.id
    FROM unnest(@classes::int[], @lengths::text[], @priorities::text[])
        WITH ORDINALITY AS line (class, length, priority, place)
    CROSS JOIN LATERAL (
        SELECT id FROM (
            SELECT id FROM unleased_slices s
            WHERE @oldest AND (s.class, s.length, s.priority) = (line.class, line.length, line.priority)
                AND needs = ANY(@skills::text[]) AND is_due AND NOT is_duplicate
            ORDER BY changed_at, id
            LIMIT 1
            FOR UPDATE SKIP LOCKED
        ) oldest
        UNION ALL
        SELECT id FROM (
            SELECT id FROM unleased_slices s
            WHERE NOT @oldest AND (s.class, s.length, s.priority) = (line.class, line.length, line.priority)
                AND needs = ANY(@skills) AND is_due AND NOT is_duplicate
            ORDER BY first_index, id DESC
            LIMIT 1
            FOR UPDATE SKIP LOCKED
        ) foremost
    ) found
    ORDER BY line.place
    LIMIT 1
)
RETURNING id, batch_id, first_index, last_index, size, lease_generation, needs, class, length, priority,
    (SELECT coalesce(public_id, sweep_id) FROM batches WHERE id = batch_id), lapses, errors, solve_seconds,
    (
        SELECT true FROM unleased_slices other WHERE other.id <> slices.id
        ORDER BY class, length, priority, changed_at
        LIMIT 1
    ) IS NULL AS was_last;

-- name: release_unheard_claims
-- Ends the leases that a worker has without knowing it, since the answer to its claim was lost.
UPDATE slices SET lease_generation = lease_generation + 1, lease_until = NULL, worker = NULL
WHERE state = 'pending' AND worker = @worker AND id <> ALL(coalesce(@held::bigint[], '{}'));

-- name: lines_with_work
SELECT line.*
FROM unnest(@classes::int[], @lengths::text[], @priorities::text[]) AS line (class, length, priority)
CROSS JOIN LATERAL (
    SELECT FROM unleased_slices s
    WHERE (s.class, s.length, s.priority) = (line.class, line.length, line.priority)
        AND needs = ANY(@skills::text[]) AND is_due AND NOT is_duplicate
    ORDER BY changed_at, id
    LIMIT 1
) found;

-- name: claimable_needs
-- A row for each slice, up to so many of one need.
SELECT needs, class, length
FROM (
    SELECT needs, class, length, count(*) AS slices
    FROM unleased_slices
    WHERE is_due AND NOT is_duplicate
    GROUP BY needs, class, length
) waiting
CROSS JOIN generate_series(1, least(slices, @most::int));

-- name: backlog
-- The pending items of some batches, or of all if that is null. The two parts are added, and not joined:
-- statistics mostly say that nothing is pending, and a join would then read one side again for each row of the other.
SELECT batch_id, needs, class, length, priority, sum(size),
    coalesce(sum(size) FILTER (WHERE NOT is_duplicate), 0) AS unleased,
    coalesce(sum(size) FILTER (WHERE is_duplicate), 0) AS duplicates,
    coalesce(sum(size) FILTER (WHERE errors > 0), 0) AS retried,
    greatest(extract(epoch FROM now() - min(changed_at)), 0)::float8 AS oldest_seconds
FROM (
    SELECT batch_id, needs, class, length, priority, size, errors, changed_at, is_duplicate
    FROM unleased_slices
    UNION ALL
    SELECT batch_id, needs, class, length, priority, size, errors, changed_at, NULL
    FROM slices
    WHERE state = 'pending' AND worker IS NOT NULL
) pending
WHERE @batches::bigint[] IS NULL OR batch_id = ANY(@batches)
GROUP BY batch_id, needs, class, length, priority;
