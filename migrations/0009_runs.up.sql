-- This migration makes the tables of runs, and sets the tables of single rows aside as old_items and old_results.
-- internal/store/upgrade.go then copies those, and migration 10 drops them.

-- No name below may lead to another program's schema, further along the search path.
SELECT set_config('search_path', quote_ident(current_schema()), true);

---- What only the release of schema 8 built. It added the column folder_run in the same transaction.

DO $$
BEGIN
    IF EXISTS (SELECT FROM pg_attribute WHERE attrelid = 'items'::regclass AND attname = 'folder_run') THEN
        DROP FUNCTION fold_changes, note_changes, note_lost_key, note_shelf_change, forget_tallies,
            forget_feed_number, forget_announcement, moves_of, volume_at, result_group,
            folder_key, last_part_key, name_key CASCADE;
        DROP TABLE result_changes, sums_by_time, sums_by_key, volumes, shelves, shelf_keys, shelf_changes;
        DROP TYPE result_change;
        -- Some of these come back below. A build that was interrupted may have left them invalid.
        DROP INDEX IF EXISTS batches_to_announce, batches_to_purge, batches_by_label, batches_by_time,
            batches_by_state, sweeps_by_id, sweeps_in_order, sweeps_of_question,
            slices_to_number, slices_in_feed, slices_by_state, items_by_job;
    END IF;
END $$;

---- Processes of an earlier release need these names to lease, to fail a game, and to count as alive.

ALTER TABLE slices RENAME COLUMN generation TO lease_generation;
ALTER TABLE workers RENAME COLUMN seen_at TO heartbeat_at;
ALTER TABLE deployment DROP COLUMN reconciled_at;
DELETE FROM workers;

-- hold_slice locks a leased slice, or ends the transaction if the lease is lost.
-- So the statements that follow it can be sent without waiting for its answer.
DROP FUNCTION hold_slice;
CREATE FUNCTION hold_slice(slice bigint, generation integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM slices WHERE id = slice AND lease_generation = generation FOR UPDATE;
    IF NOT FOUND THEN
        RAISE 'the lease on slice % is lost', slice USING ERRCODE = 'CA001';
    END IF;
END $$;

-- One row, which says who runs the background loops.
CREATE TABLE maintenance (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    holder     text,
    fitness    integer NOT NULL DEFAULT 0, -- of the holder; a fitter process takes over
    renewed_at timestamptz NOT NULL DEFAULT '-infinity'
);
INSERT INTO maintenance DEFAULT VALUES;

---- Who sent a batch or a sweep, and how its upload went.

-- The name of the API key. An API without keys stores ''. An idempotency key belongs to that name.
-- Null marks a row of an earlier release, whose idempotency key answers to any sender.
ALTER TABLE batches ADD COLUMN submitted_by text;
ALTER TABLE batches DROP CONSTRAINT batches_idempotency_key_key;
CREATE UNIQUE INDEX batches_by_idempotency_key ON batches (idempotency_key, submitted_by)
    WHERE idempotency_key IS NOT NULL;

-- An upload that broke off keeps its idempotency key, and may be resumed. This counts how often it has been.
ALTER TABLE batches ADD COLUMN upload_generation integer NOT NULL DEFAULT 0;

---- Work that is still owed.

-- Every process has stopped, so no lease stands.
UPDATE slices SET lease_generation = lease_generation + 1, lease_until = NULL
WHERE state = 'pending';

UPDATE slices SET class = -class WHERE class < 0;

-- A slice of schema 3 names no game. It may mix both of that release, but a worker that has one has the other.
ALTER TABLE slices ALTER COLUMN needs DROP DEFAULT;
UPDATE slices s SET needs = 'games/' || coalesce((
    SELECT j.game
    FROM items i
    JOIN jobs j ON j.id = i.job_id
    WHERE i.batch_id = s.batch_id AND i.index BETWEEN s.first_index AND s.last_index AND i.slice_id = s.id
    LIMIT 1
), 'stones') || '/1'
WHERE needs = 'games' AND state IN ('pending', 'failed', 'cancelled');

-- Single jobs wait in the order of their slices' ids.
UPDATE slices SET first_index = 0 WHERE batch_id = 0 AND state = 'pending';
DROP SEQUENCE single_index;

UPDATE batches SET state = 'deleted' WHERE purging;

-- A question is finished once it has all its rows, and its best rows have been chosen over all of them.
-- A map that lacks only that choice gets a pending slice, whose worker makes it.
ALTER TABLE sweep_questions RENAME COLUMN rechosen TO finished;
UPDATE sweep_questions SET finished = true WHERE unsolved = 0 AND kind = 'rules';
UPDATE slices SET state = 'pending'
WHERE id IN (
    SELECT max(s.id)
    FROM sweep_questions q
    JOIN batches b ON b.question_id = q.id
    JOIN slices s ON s.batch_id = b.id AND NOT s.cached
    WHERE q.unsolved = 0 AND NOT q.finished
    GROUP BY q.id
);

---- Single jobs that were answered from the cache.

-- A row keeps its job from a delete of results, and from a prune of what is older than the last hit.
CREATE TABLE cache_hits (
    job_id bigint PRIMARY KEY,
    hit_at timestamptz NOT NULL DEFAULT now()
);
WITH cached_slices AS (
    DELETE FROM slices WHERE batch_id = 0 AND cached RETURNING id, changed_at
), cached_items AS (
    DELETE FROM items i USING cached_slices s WHERE i.batch_id = 0 AND i.slice_id = s.id
    RETURNING i.job_id, s.changed_at
)
INSERT INTO cache_hits SELECT job_id, max(changed_at) FROM cached_items GROUP BY job_id;

---- Runs. A block is the 1,024 numbers that share number >> 10: job ids, or the indexes of a batch.
---- A run is one row that holds up to a block of items or of results, in arrays of equal length.

DROP INDEX IF EXISTS items_of_job, results_history;
ALTER TABLE items RENAME TO old_items;
ALTER INDEX items_pkey RENAME TO old_items_pkey;
ALTER TABLE results RENAME TO old_results;
ALTER INDEX results_pkey RENAME TO old_results_pkey;

-- The items of one slice whose indexes lie in one block, and whose jobs lie in one block.
CREATE TABLE items (
    slice_id    bigint NOT NULL,
    batch_id    bigint NOT NULL,
    index_block bigint NOT NULL,
    first_index bigint NOT NULL,
    last_index  bigint NOT NULL,
    job_block   bigint, -- these three are null for invalid items
    first_job   bigint,
    last_job    bigint,
    count       integer NOT NULL,
    indexes     bigint[] NOT NULL,
    job_ids     bigint[] NOT NULL,
    files       integer[] NOT NULL, -- places in a multipart upload
    names       text[] NOT NULL,
    errors      text[] NOT NULL,    -- JSON, of invalid items
    PRIMARY KEY (slice_id, first_index)
);

-- The results of one block of jobs that one commit stored, and that are alike in every column but cells.
-- A job is in one run at most. No index can enforce that, so writers lock the block and look first.
CREATE TABLE results (
    block       bigint NOT NULL,
    first_job   bigint NOT NULL,
    last_job    bigint NOT NULL,
    solved_at   timestamptz NOT NULL, -- first; a newer solver keeps it
    least_cells bigint,               -- boards only
    most_cells  bigint,
    moves_hash  bigint,               -- stone games only: the start of the SHA-256 of "1,3,4"
    count       integer NOT NULL,
    version     smallint NOT NULL,    -- of the solver
    answer_kib  smallint NOT NULL DEFAULT 0, -- whole KiB in each answer, so that a page can size up unread ones
    winners     smallint NOT NULL,    -- bit 0 is player 1
    players     smallint,             -- boards only
    misere      boolean,              -- stone games only
    game        text NOT NULL,
    moves       text COLLATE "C",     -- stone games only: the first 256 characters of "1,3,4"
    solver      text,                 -- custom games only
    job_ids     bigint[] NOT NULL,
    cells       bigint[] NOT NULL,
    documents   text[] NOT NULL,      -- JSON, as the API shows it
    PRIMARY KEY (block, last_job, first_job)
);

-- How items are found by name. A row stands for consecutive items of one file, within a block of indexes.
-- The names lack the "#2" of a file's later games. Cairn folds their case and form, and keeps them as bytes,
-- so that no encoding or collation of the database has a say.
CREATE TABLE names (
    batch_id     bigint NOT NULL,
    index_block  bigint NOT NULL,
    first_index  bigint NOT NULL,
    last_index   bigint NOT NULL,
    least_number bigint, -- of the numbers after "#", if any item has one
    most_number  bigint,
    whole        bytea NOT NULL,
    last_part    bytea NOT NULL, -- of its path
    PRIMARY KEY (batch_id, first_index)
);
ALTER TABLE batches ADD COLUMN folded_name bytea, ADD COLUMN folded_last_part bytea;

-- How many results each UTC day has. Writers append rows, negative ones for what they remove, and so never
-- wait for each other. A background loop adds those to the merged row of their kind. Readers sum all rows.
CREATE TABLE totals (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    count   bigint NOT NULL,
    day     timestamptz NOT NULL, -- its midnight
    winners smallint NOT NULL,
    players smallint,
    misere  boolean,
    merged  boolean NOT NULL DEFAULT false,
    game    text NOT NULL
);

-- The default compression takes several times as long as lz4, which not every server has.
DO $$
BEGIN
    ALTER TABLE items
        ALTER indexes SET COMPRESSION lz4, ALTER job_ids SET COMPRESSION lz4, ALTER files SET COMPRESSION lz4,
        ALTER names SET COMPRESSION lz4, ALTER errors SET COMPRESSION lz4;
    ALTER TABLE results
        ALTER job_ids SET COMPRESSION lz4, ALTER cells SET COMPRESSION lz4, ALTER documents SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

-- No plan depends on the statistics of these columns, and they would take most of the time of an ANALYZE.
ALTER TABLE jobs ALTER hash SET STATISTICS 0, ALTER input SET STATISTICS 0, ALTER tail SET STATISTICS 0;
ALTER TABLE items
    ALTER indexes SET STATISTICS 0, ALTER job_ids SET STATISTICS 0, ALTER files SET STATISTICS 0,
    ALTER names SET STATISTICS 0, ALTER errors SET STATISTICS 0;
ALTER TABLE results ALTER job_ids SET STATISTICS 0, ALTER cells SET STATISTICS 0, ALTER documents SET STATISTICS 0;

-- This migration cannot run twice, so it commits together with the record that it has run.
UPDATE schema_migrations SET dirty = false;
