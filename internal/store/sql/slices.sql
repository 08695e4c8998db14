-- Every change of a slice's state raises its lease_generation, which fences out whoever held it before.
-- It also clears the worker, which a slice names only while that has its lease.

-- name: add_slice
INSERT INTO slices (
    batch_id, first_index, last_index, size, state, cached, tally, error,
    needs, class, length, priority, main_job, lapses, errors, retry_at, solve_seconds
)
VALUES (
    @batch, @first_index, @last_index, @size, @state, @cached, @tally, @error,
    @needs, @class, @length, (SELECT priority FROM batches WHERE id = @batch), @main_job, @lapses, @errors,
    now() + @delay::interval, @solve_seconds
);

-- name: hold_slice
SELECT hold_slice(@slice, @generation);

-- name: mark_solved
UPDATE slices
SET state = 'solved', size = @size, tally = @tally, solve_seconds = @solve_seconds, changed_at = clock_timestamp(),
    lease_generation = lease_generation + 1, lease_until = NULL, worker = NULL
WHERE id = @slice;

-- name: shorten_duplicates
-- The slices that wait with the main job of one that has just been solved need no long slot to find its result.
UPDATE slices SET length = 'short'
WHERE id IN (
    SELECT id FROM slices
    WHERE state = 'pending' AND worker IS NULL AND length = 'long'
        AND main_job = (SELECT main_job FROM slices WHERE id = @slice)
    FOR UPDATE SKIP LOCKED
);

-- name: drop_slice
DELETE FROM slices WHERE id = @slice;

-- name: lock_pending_slices
SELECT id, batch_id, first_index, last_index, size, needs, class, length
FROM slices
WHERE id = ANY(@slices::bigint[]) AND state = 'pending'
ORDER BY id
FOR UPDATE;

-- name: shrink_slice
-- Ends any lease on a pending slice that has lost the items of a job.
UPDATE slices
SET size = @size, main_job = nullif(main_job, @job),
    lease_generation = lease_generation + 1, lease_until = NULL, worker = NULL
WHERE id = @slice;

-- name: cancel_slices
UPDATE slices
SET state = 'cancelled', changed_at = now(), lease_generation = lease_generation + 1, lease_until = NULL, worker = NULL
WHERE batch_id = @batch AND state = 'pending';

-- name: renew_lease
-- Says whether the lease stands. A slice that is locked is being changed, and cannot lapse meanwhile.
WITH renewed AS (
    UPDATE slices SET lease_until = now() + @term::interval, solve_seconds = @solve_seconds
    WHERE id = (SELECT id FROM slices WHERE id = @slice AND lease_generation = @generation FOR UPDATE SKIP LOCKED)
)
SELECT EXISTS (SELECT FROM slices WHERE id = @slice AND lease_generation = @generation);

-- name: release_slice
UPDATE slices
SET length = @length, errors = @errors, solve_seconds = @solve_seconds, retry_at = now() + @delay::interval,
    lease_generation = lease_generation + 1, lease_until = NULL, worker = NULL
WHERE id = @slice AND lease_generation = @generation;

-- name: fail_slice
UPDATE slices
SET state = 'failed', error = @error, errors = 0, solve_seconds = @solve_seconds, changed_at = now(),
    lease_generation = lease_generation + 1, lease_until = NULL, worker = NULL
WHERE id = @slice AND lease_generation = @generation;

-- name: expire_leases
-- A lease runs out after its term, or after the shorter dead_term if its worker has no session left.
-- Behind a pooler, a worker has none of its own, and so always gets the whole term.
-- Nobody could renew it while Postgres was away, so each term counts from when Postgres was back, at the earliest.
-- A lapse of a suspect, which had its worker to itself, is a strike, and so many strikes fail it.
WITH back AS (
    SELECT greatest(pg_postmaster_start_time(), now() - @reachable::interval) AS since
), lapsed AS (
    SELECT id, strikes + (length = 'suspect')::int >= @max_strikes AS fails
    FROM slices, back
    WHERE state = 'pending' AND CASE
        WHEN lease_until < now() AND back.since < now() - @term::interval THEN true
        WHEN lease_until - @term::interval < now() - @dead_term::interval AND back.since < now() - @dead_term::interval
            THEN worker NOT IN (SELECT id FROM workers WHERE pooled)
                AND pg_try_advisory_xact_lock(@session_lock, hashtext(worker))
    END
    FOR UPDATE OF slices SKIP LOCKED
)
UPDATE slices s
SET lease_generation = lease_generation + 1, lease_until = NULL, worker = NULL,
    lapses = lapses + 1, strikes = strikes + (length = 'suspect')::int,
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
