-- name: add_receiver
INSERT INTO webhooks (name, url, secret, labels) VALUES (@name, @url, @secret, coalesce(@labels::text[], '{}'));

-- name: drop_receiver
DELETE FROM webhooks WHERE name = @name RETURNING id;

-- name: receiver
SELECT id, name, url, secret, labels, CASE WHEN old_secret_until > now() THEN old_secret ELSE '' END
FROM webhooks
WHERE name = @name;

-- name: receivers
-- The one of a name, or all if that is null.
SELECT name, url, labels, coalesce(paused_reason, ''), failing_for,
    (SELECT count(*) FROM deliveries WHERE webhook_id = w.id) AS backlog,
    coalesce((SELECT attempts FROM deliveries WHERE webhook_id = w.id ORDER BY created_at LIMIT 1), 0),
    dropped_events, last_error, last_error_at
FROM webhooks w
WHERE name = coalesce(@name, name)
ORDER BY name;

-- name: resume_receiver
-- An event that was never attempted has been due since it was made. Now so are the others.
WITH resumed AS (
    UPDATE webhooks SET paused_reason = NULL, resumed_at = now(), failing_for = NULL, retry_after = NULL
    WHERE name = @name
    RETURNING id
)
UPDATE deliveries SET attempts = 0, due_at = created_at WHERE webhook_id = (SELECT id FROM resumed) AND attempts > 0;

-- name: analyze_deliveries
-- With statistics from when the outbox was empty, each call of a long backlog would read all of it.
ANALYZE deliveries;

-- name: rotate_secret
UPDATE webhooks SET secret = @secret, old_secret = secret, old_secret_until = now() + @overlap::interval
WHERE name = @name
RETURNING id;

-- name: unannounced_endings
SELECT id FROM batches b
WHERE NOT announced AND coalesce(public_id, sweep_id) IS NOT NULL AND state <> 'receiving'
    AND (SELECT true FROM slices WHERE batch_id = b.id AND state = 'pending' LIMIT 1) IS NULL
ORDER BY id
LIMIT @limit;

-- name: lock_batches
SELECT FROM batches WHERE id = ANY(@batches::bigint[]) ORDER BY id FOR NO KEY UPDATE;

-- name: unannounced_batches
SELECT * FROM counted_batches
WHERE id = ANY(ARRAY(SELECT id FROM batches WHERE id = ANY(@batches::bigint[]) AND NOT announced))
    AND shown_id IS NOT NULL;

-- name: add_event
-- Puts a batch's event in the outbox of each receiver that wants it.
WITH announced AS (
    UPDATE batches SET announced = true WHERE id = @batch
)
INSERT INTO deliveries (webhook_id, event_id, body)
SELECT id, @event, @body FROM webhooks WHERE labels <@ @labels FOR KEY SHARE;

-- name: drop_oldest_events
-- Leaves each paused receiver only its newest events, and counts those that it loses.
WITH paused AS (
    SELECT id FROM webhooks WHERE paused_reason IS NOT NULL ORDER BY id FOR NO KEY UPDATE
), oldest_kept AS MATERIALIZED (
    SELECT id, (
        SELECT created_at FROM deliveries WHERE webhook_id = paused.id ORDER BY created_at DESC OFFSET @kept - 1 LIMIT 1
    )
    FROM paused
), dropped AS (
    DELETE FROM deliveries d USING oldest_kept k WHERE d.webhook_id = k.id AND d.created_at < k.created_at
    RETURNING d.webhook_id
)
UPDATE webhooks w SET dropped_events = dropped_events + (SELECT count(*) FROM dropped WHERE webhook_id = w.id)
WHERE id IN (SELECT webhook_id FROM dropped);

-- name: claim_deliveries
-- Leases so many due events of each receiver, less one for each time that its id is among the busy ones.
-- A receiver that still lacks an event from before it was resumed has one call at a time.
-- The planner cannot tell how few rows are due, and would join them to the whole outbox. So they are found by ctid.
WITH callable AS MATERIALIZED (
    SELECT id, coalesce(cardinality(array_positions(@busy::bigint[], id)), 0) AS calls,
        CASE WHEN (SELECT min(created_at) FROM deliveries WHERE webhook_id = w.id) < resumed_at
            THEN 1 ELSE @each::integer END AS most_calls
    FROM webhooks w
    WHERE paused_reason IS NULL AND (retry_after IS NULL OR retry_after <= now())
), due AS MATERIALIZED (
    SELECT d.ctid
    FROM callable w
    CROSS JOIN LATERAL (
        SELECT ctid FROM deliveries
        WHERE webhook_id = w.id AND due_at <= now()
        ORDER BY due_at
        LIMIT greatest(w.most_calls - w.calls, 0)
        FOR UPDATE SKIP LOCKED
    ) d
)
UPDATE deliveries d SET attempts = attempts + 1, due_at = now() + @term::interval
FROM webhooks w
WHERE d.ctid = ANY(ARRAY(SELECT ctid FROM due)) AND w.id = d.webhook_id
RETURNING w.id, w.name, w.url, w.secret, w.labels, CASE WHEN w.old_secret_until > now() THEN w.old_secret ELSE '' END,
    d.event_id, d.body, d.attempts, coalesce(w.failing_for, '0');

-- name: record_receiver_success
UPDATE webhooks SET failing_for = NULL WHERE id = @receiver AND failing_for IS NOT NULL;

-- name: record_receiver_failure
UPDATE webhooks
SET last_error = @error,
    last_error_at = now(),
    failing_for = coalesce(failing_for, '0'),
    retry_after = greatest(retry_after, now() + @retry_after::interval),
    paused_reason = coalesce(paused_reason, nullif(@pause::text, ''))
WHERE id = @receiver;

-- name: add_failing_time
UPDATE webhooks SET failing_for = failing_for + @passed::interval
WHERE failing_for IS NOT NULL AND paused_reason IS NULL;

-- name: release_delivery
UPDATE deliveries SET due_at = created_at WHERE webhook_id = @receiver AND event_id = @event;

-- name: postpone_delivery
UPDATE deliveries SET due_at = now() + @delay::interval WHERE webhook_id = @receiver AND event_id = @event;

-- name: drop_delivery
DELETE FROM deliveries WHERE webhook_id = @receiver AND event_id = @event;
