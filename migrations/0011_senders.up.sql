-- A batch or a sweep records the name of the API key that sent it, and an idempotency key belongs to that name.

-- No name below may lead to another program's schema, further along the search path.
SELECT set_config('search_path', quote_ident(current_schema()), true);

-- An API without keys stores ''. Null marks a row of an earlier release, whose idempotency key answers to any sender.
ALTER TABLE batches ADD COLUMN IF NOT EXISTS submitted_by text;

ALTER TABLE batches DROP CONSTRAINT IF EXISTS batches_idempotency_key_key;
CREATE UNIQUE INDEX IF NOT EXISTS batches_by_idempotency_key ON batches (idempotency_key, submitted_by)
    WHERE idempotency_key IS NOT NULL;
CREATE INDEX IF NOT EXISTS batches_by_sender ON batches (submitted_by, id) WHERE submitted_by <> '';

-- An upload that broke off keeps its idempotency key, and may be resumed. This counts how often it has been.
ALTER TABLE batches ADD COLUMN IF NOT EXISTS upload_generation integer NOT NULL DEFAULT 0;

---- Each view gains a last column. Replacing a view keeps the grants on it.

CREATE OR REPLACE VIEW counted_batches AS
SELECT b.id, b.public_id, b.sweep_id, coalesce(b.public_id, b.sweep_id) AS shown_id, b.sweep_id IS NOT NULL AS is_sweep,
    b.name, b.labels, b.state, b.priority, b.warnings,
    b.fingerprint IS NOT NULL AS upload_complete, b.created_at, greatest(b.changed_at, s.changed_at) AS changed_at,
    s.pending, s.solved, s.failed, s.invalid, s.cancelled, s.cached, s.solve_seconds,
    nullif(b.submitted_by, '') AS submitted_by
FROM batches b
CROSS JOIN LATERAL (
    SELECT max(changed_at) AS changed_at,
        coalesce(sum(size) FILTER (WHERE state = 'pending'), 0) AS pending,
        coalesce(sum(size) FILTER (WHERE state = 'solved'), 0) AS solved,
        coalesce(sum(size) FILTER (WHERE state = 'failed'), 0) AS failed,
        coalesce(sum(size) FILTER (WHERE state = 'invalid'), 0) AS invalid,
        coalesce(sum(size) FILTER (WHERE state = 'cancelled'), 0) AS cancelled,
        coalesce(sum(size) FILTER (WHERE cached), 0) AS cached,
        round(coalesce(sum(solve_seconds), 0)::numeric, 6)::float8 AS solve_seconds
    FROM slices
    WHERE batch_id = b.id
) s;

CREATE OR REPLACE VIEW cairn_batches AS
SELECT public_id AS id, name, labels,
    CASE WHEN state = 'running' AND pending = 0 THEN 'done' ELSE state END AS state,
    created_at,
    CASE WHEN state <> 'receiving' AND pending = 0 THEN changed_at END AS finished_at,
    submitted_by
FROM counted_batches
WHERE public_id IS NOT NULL;

ANALYZE batches (submitted_by);
