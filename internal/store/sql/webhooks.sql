-- name: add_receiver
INSERT INTO webhooks (name, url, secret, labels) VALUES (@name, @url, @secret, coalesce(@labels::text[], '{}'));

-- name: drop_receiver
DELETE FROM webhooks WHERE name = @name RETURNING id;

-- name: receiver
SELECT id, name, url, secret, labels FROM webhooks WHERE name = @name;

-- name: receivers
SELECT id, name, url, secret, labels, (SELECT count(*) FROM deliveries WHERE webhook_id = w.id) AS backlog,
    last_error, last_error_at
FROM webhooks w
ORDER BY name;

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

-- name: claim_deliveries
-- Leases so many due events of each receiver, less one for each time that its id is among the busy ones.
WITH due AS MATERIALIZED (
    SELECT d.webhook_id, d.event_id
    FROM webhooks w
    CROSS JOIN LATERAL (
        SELECT webhook_id, event_id FROM deliveries
        WHERE webhook_id = w.id AND due_at <= now()
        ORDER BY due_at
        LIMIT @each - coalesce(cardinality(array_positions(@busy::bigint[], w.id)), 0)
        FOR UPDATE SKIP LOCKED
    ) d
)
UPDATE deliveries d SET attempts = attempts + 1, due_at = now() + @term::interval
FROM due
JOIN webhooks w ON w.id = due.webhook_id
WHERE d.webhook_id = due.webhook_id AND d.event_id = due.event_id
RETURNING w.id, w.name, w.url, w.secret, w.labels, d.event_id, d.body, d.attempts, now() - d.created_at;

-- name: record_receiver_error
UPDATE webhooks SET last_error = @error, last_error_at = now() WHERE id = @receiver;

-- name: postpone_delivery
UPDATE deliveries SET due_at = now() + @delay::interval WHERE webhook_id = @receiver AND event_id = @event;

-- name: drop_delivery
DELETE FROM deliveries WHERE webhook_id = @receiver AND event_id = @event;
