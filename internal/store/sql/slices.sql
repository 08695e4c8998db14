-- Every change of a slice's state raises its lease_generation, which fences out whoever held it before.

-- name: add_slice
INSERT INTO slices (
    batch_id, first_index, last_index, size, state, cached, tally, error,
    needs, class, overstayed, lapses, errors, retry_at, solve_seconds
)
VALUES (
    @batch, @first_index, @last_index, @size, @state, @cached, @tally, @error,
    @needs, @class, @overstayed, @lapses, @errors, now() + @delay::interval, @solve_seconds
)
RETURNING id, lease_generation, batch_id, needs, class, overstayed, (SELECT priority FROM batches WHERE id = batch_id);

-- name: hold_slice
SELECT hold_slice(@slice, @generation);

-- name: mark_solved
UPDATE slices
SET state = 'solved', size = @size, tally = @tally, solve_seconds = @solve_seconds, changed_at = clock_timestamp(),
    lease_generation = lease_generation + 1, lease_until = NULL
WHERE id = @slice;

-- name: drop_slice
DELETE FROM slices WHERE id = @slice;

-- name: lock_pending_slices
SELECT id, batch_id, first_index, last_index, size, needs, class, overstayed
FROM slices
WHERE id = ANY(@slices::bigint[]) AND state = 'pending'
ORDER BY id
FOR UPDATE;

-- name: shrink_slice
-- Ends any lease on a pending slice that has lost some items, and has it offered anew.
UPDATE slices
SET size = @size, lease_generation = lease_generation + 1, lease_until = NULL, queued_at = NULL
WHERE id = @slice;

-- name: cancel_slices
UPDATE slices
SET state = 'cancelled', changed_at = now(), lease_generation = lease_generation + 1, lease_until = NULL
WHERE batch_id = @batch AND state = 'pending';

-- name: claim_slice
-- Leases the first of some slices that the worker may have. After a claim whose answer was lost,
-- that includes a slice which is leased to this worker without its knowing.
UPDATE slices
SET lease_generation = lease_generation + 1, lease_until = now() + @term::interval, leased_at = now(),
    queued_at = NULL, worker = @worker, alone = @alone
WHERE id = (
    SELECT id FROM slices
    WHERE id = ANY(@slices::bigint[]) AND state = 'pending' AND class = @class AND needs = ANY(@skills::text[])
        AND (retry_at IS NULL OR retry_at <= now())
        AND NOT (overstayed AND @quick)
        AND (lease_until IS NULL OR @unheard AND worker = @worker AND id <> ALL(coalesce(@held::bigint[], '{}')))
    ORDER BY array_position(@slices, id)
    LIMIT 1
    FOR UPDATE SKIP LOCKED
)
RETURNING id, batch_id, first_index, last_index, size, lease_generation, needs, class, overstayed,
    (SELECT coalesce(public_id, sweep_id) FROM batches WHERE id = batch_id), lapses, errors, solve_seconds;

-- name: renew_lease
-- Says whether the lease stands. A slice that is locked is being changed, and cannot lapse meanwhile.
WITH renewed AS (
    UPDATE slices SET lease_until = now() + @term::interval, solve_seconds = @solve_seconds
    WHERE id = (SELECT id FROM slices WHERE id = @slice AND lease_generation = @generation FOR UPDATE SKIP LOCKED)
)
SELECT EXISTS (SELECT FROM slices WHERE id = @slice AND lease_generation = @generation);

-- name: release_slice
UPDATE slices
SET overstayed = @overstayed, errors = @errors, solve_seconds = @solve_seconds, retry_at = now() + @delay::interval,
    lease_generation = lease_generation + 1, lease_until = NULL
WHERE id = @slice AND lease_generation = @generation;

-- name: fail_slice
UPDATE slices
SET state = 'failed', error = @error, errors = 0, solve_seconds = @solve_seconds, changed_at = now(),
    lease_generation = lease_generation + 1, lease_until = NULL
WHERE id = @slice AND lease_generation = @generation;

-- name: expire_leases
-- A lease runs out after its term, or after the shorter dead_term if its worker has no session left.
-- Nobody could renew it while Postgres was away, so each term counts from when Postgres was back, at the earliest.
-- A lapse while the slice had its worker to itself is a strike, and so many strikes fail it.
WITH back AS (
    SELECT greatest(pg_postmaster_start_time(), now() - @reachable::interval) AS since
), lapsed AS (
    SELECT id, strikes + alone::int >= @max_strikes AS fails
    FROM slices, back
    WHERE state = 'pending' AND CASE
        WHEN lease_until < now() AND back.since < now() - @term::interval THEN true
        WHEN lease_until - @term::interval < now() - @dead_term::interval AND back.since < now() - @dead_term::interval
            THEN pg_try_advisory_xact_lock(@session_lock, hashtext(worker))
    END
    FOR UPDATE OF slices SKIP LOCKED
)
UPDATE slices s
SET lease_generation = lease_generation + 1, lease_until = NULL, worker = NULL,
    lapses = lapses + 1, strikes = strikes + alone::int,
    state = CASE WHEN fails THEN 'failed' ELSE state END,
    error = CASE WHEN fails THEN @error::jsonb END,
    changed_at = CASE WHEN fails THEN now() ELSE changed_at END
FROM lapsed
WHERE s.id = lapsed.id
RETURNING s.id, fails;

-- name: describe_slices
-- What people know some slices by: their batch or sweep, and their job's hash if all their items name the same.
SELECT s.id, b.public_id, b.sweep_id, s.size, coalesce(encode(j.hash, 'hex'), ''), coalesce(s.worker, ''),
    round(greatest(extract(epoch FROM now() - s.leased_at), 0), 3)::float8
FROM slices s
JOIN batches b ON b.id = s.batch_id
LEFT JOIN jobs j ON j.id = (
    SELECT min(first_job) FROM items WHERE slice_id = s.id HAVING min(first_job) = max(last_job)
)
WHERE s.id = ANY(@slices::bigint[])
ORDER BY s.leased_at;

-- name: running_slices
SELECT id FROM slices
WHERE state = 'pending' AND lease_until IS NOT NULL
    AND worker IN (SELECT id FROM workers WHERE heartbeat_at > now() - interval '10 seconds');

-- name: backlog
-- The pending items of some batches, or of all if that is null.
SELECT batch_id, needs, class, overstayed, sum(size),
    coalesce(sum(size) FILTER (WHERE lease_until IS NULL), 0) AS unleased,
    coalesce(sum(size) FILTER (WHERE errors > 0), 0) AS retried,
    greatest(extract(epoch FROM now() - min(changed_at)), 0)::float8 AS oldest_seconds
FROM slices
WHERE state = 'pending' AND (@batches::bigint[] IS NULL OR batch_id = ANY(@batches))
GROUP BY batch_id, needs, class, overstayed;

-- name: windows
SELECT DISTINCT batch_id, class, overstayed FROM slices WHERE state = 'pending';

-- name: offer_slices
-- A window is as many slices as keep the live workers busy. A slice that none of them could take has no place in it.
WITH live AS (
    SELECT concurrency, skills FROM workers WHERE heartbeat_at > now() - interval '10 seconds'
), in_windows AS (
    SELECT s.id
    FROM unnest(@batches::bigint[], @classes::int[], @overstayed::boolean[]) AS w (batch_id, class, overstayed)
    CROSS JOIN LATERAL (
        SELECT id FROM slices
        WHERE state = 'pending' AND batch_id = w.batch_id AND class = w.class AND overstayed = w.overstayed
            AND (retry_at IS NULL OR retry_at <= now())
            AND (NOT EXISTS (SELECT FROM live) OR needs = ANY(ARRAY(SELECT unnest(skills) FROM live)))
        ORDER BY first_index, id
        LIMIT (SELECT 4 + 2 * coalesce(sum(concurrency), 0) FROM live)
    ) s
), offered AS (
    UPDATE slices SET queued_at = now()
    WHERE id = ANY(ARRAY(
        SELECT id FROM slices
        WHERE id = ANY(ARRAY(SELECT id FROM in_windows)) AND state = 'pending' AND lease_until IS NULL
            AND (queued_at IS NULL OR queued_at < now() - @interval::interval)
        ORDER BY queued_at NULLS FIRST
        LIMIT @limit
        FOR UPDATE SKIP LOCKED
    ))
    RETURNING *
)
SELECT id, lease_generation, batch_id, needs, class, overstayed, (SELECT priority FROM batches WHERE id = batch_id)
FROM offered
ORDER BY id;

-- name: reissue_slice
UPDATE slices SET lease_generation = lease_generation + 1
WHERE id = @slice AND lease_generation = @generation AND lease_until IS NULL;

-- name: slice_is_unclaimed
SELECT coalesce((SELECT state = 'pending' AND lease_until IS NULL FROM slices WHERE id = @slice), false);
