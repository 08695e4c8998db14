-- Pending slices wait in lines, one for each class, length and priority, from which workers claim them.

SELECT set_config('search_path', quote_ident(current_schema()), true);

ALTER TABLE slices
    -- What is known of how long it takes. A suspect may be killing workers, and so runs alone.
    ADD COLUMN length     text NOT NULL DEFAULT 'unknown', -- or short, long or suspect
    ADD COLUMN priority   text NOT NULL DEFAULT 'normal',  -- its batch's, or that of a sweep which waits for it
    ADD COLUMN main_job   bigint, -- the game that it may spend long on
    ADD COLUMN sweep_hash bytea;  -- of its sweep's question

-- From here on, an unfinished slice names a worker only while that has its lease.
UPDATE slices s
SET worker = NULL,
    length = CASE WHEN overstayed THEN 'long' ELSE 'unknown' END,
    priority = (SELECT priority FROM batches WHERE id = s.batch_id),
    main_job = (
        SELECT min(first_job) FROM items WHERE slice_id = s.id HAVING s.overstayed OR min(first_job) = max(last_job)
    ),
    sweep_hash = (
        SELECT q.hash FROM batches b JOIN sweep_questions q ON q.id = b.question_id WHERE b.id = s.batch_id
    )
WHERE state IN ('pending', 'failed', 'cancelled');

ALTER TABLE slices DROP COLUMN overstayed, DROP COLUMN alone, DROP COLUMN queued_at;

ALTER TABLE workers
    DROP COLUMN open_class,
    ADD COLUMN blocked_lines jsonb NOT NULL DEFAULT '[]', -- those that its long solves leave no slot or memory for
    ADD COLUMN pooled        boolean NOT NULL DEFAULT false;

DROP INDEX slices_pending;
CREATE INDEX slices_pending ON slices (batch_id) WHERE state = 'pending';
CREATE INDEX slices_oldest_first ON slices (class, length, priority, changed_at, id)
    WHERE state = 'pending' AND worker IS NULL;
CREATE INDEX slices_foremost_first ON slices (class, length, priority, first_index, id DESC)
    WHERE state = 'pending' AND worker IS NULL;

-- These two, and the view, avoid "state = 'pending'". Statistics mostly date from when nothing was pending,
-- and then that condition draws the planner to slices_pending, however long that has grown since.
CREATE UNIQUE INDEX slices_running_game ON slices (main_job) WHERE main_job IS NOT NULL AND worker IS NOT NULL;
CREATE INDEX slices_of_same_sweep ON slices (sweep_hash, batch_id)
    WHERE sweep_hash IS NOT NULL AND state NOT IN ('solved', 'failed', 'cancelled');

-- The pending slices that no worker has. A duplicate asks what is already being worked out: it has the main job
-- of a running slice, or the question of an earlier sweep that is unfinished. It waits, and may then find the answer.
CREATE VIEW unleased_slices AS
SELECT id, batch_id, first_index, size, errors, changed_at, needs, class, length, priority,
    retry_at IS NULL OR retry_at <= now() AS is_due,
    main_job IS NOT NULL AND EXISTS (
        SELECT FROM slices WHERE main_job = s.main_job AND worker IS NOT NULL
    ) OR sweep_hash IS NOT NULL AND EXISTS (
        SELECT FROM slices
        WHERE sweep_hash = s.sweep_hash AND batch_id < s.batch_id AND state NOT IN ('solved', 'failed', 'cancelled')
    ) AS is_duplicate
FROM slices s
WHERE state = 'pending' AND worker IS NULL;

ANALYZE slices;

-- This migration cannot run twice, so it commits together with the record that it has run.
UPDATE schema_migrations SET dirty = false;
