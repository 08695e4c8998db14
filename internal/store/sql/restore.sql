-- name: hold_contents
LOCK batches, jobs, api_keys;

-- name: has_contents
SELECT EXISTS (SELECT FROM batches WHERE id > 0 AND state <> 'deleted')
    OR EXISTS (SELECT FROM jobs)
    OR EXISTS (SELECT FROM api_keys);

-- name: renew_deployment
-- The copy gets queues of its own, whatever Redis still holds.
UPDATE deployment SET id = DEFAULT;

-- name: forget_workers
DELETE FROM workers;

-- name: forget_maintainer
UPDATE maintenance SET holder = NULL, renewed_at = DEFAULT;

-- name: void_leases
-- Otherwise they would lapse, and that would count against their games.
UPDATE slices SET lease_generation = lease_generation + 1, lease_until = NULL, worker = NULL
WHERE state = 'pending' AND worker IS NOT NULL;

-- name: pause_restored_receivers
UPDATE webhooks SET paused_reason = 'restored';

-- name: mark_restored
-- This is for a schema that cannot pause a receiver. The migration that adds pauses finds the mark.
UPDATE deployment SET home = 'restored';

-- name: count_restored_receivers
SELECT count(*) FROM webhooks;

-- name: has_items_without_slice
-- pg_restore leaves these in a database that was already migrated. They are then the oldest, so one look is enough.
SELECT EXISTS (
    SELECT FROM (SELECT min(slice_id) AS id FROM items) oldest
    WHERE id IS NOT NULL AND NOT EXISTS (SELECT FROM slices WHERE id = oldest.id)
);
