-- The runs have been copied by now, and indexes are quicker to build than to keep up during a copy.

SELECT set_config('search_path', quote_ident(current_schema()), true);
SET LOCAL maintenance_work_mem = '256MB';

---- Indexes.

CREATE INDEX IF NOT EXISTS results_by_time ON results (solved_at, block);
CREATE INDEX IF NOT EXISTS results_by_players ON results (players, solved_at, block) WHERE players IS NOT NULL;
CREATE INDEX IF NOT EXISTS results_by_moves ON results (moves, moves_hash, solved_at, block) WHERE moves IS NOT NULL;
CREATE INDEX IF NOT EXISTS results_by_solver ON results (solver, solved_at, block) WHERE solver IS NOT NULL;

-- Items are listed from the newest batch down, and in upload order within each.
CREATE INDEX IF NOT EXISTS items_in_order ON items (batch_id DESC, index_block);
CREATE INDEX IF NOT EXISTS items_by_job ON items (job_block, last_job, first_job);
CREATE INDEX IF NOT EXISTS names_by_whole ON names (whole, batch_id DESC, index_block);
CREATE INDEX IF NOT EXISTS names_by_last_part ON names (last_part, batch_id DESC, index_block);

CREATE UNIQUE INDEX IF NOT EXISTS totals_merged ON totals (day, game, winners, players, misere) NULLS NOT DISTINCT
    WHERE merged;
CREATE INDEX IF NOT EXISTS totals_to_merge ON totals (id) WHERE NOT merged;

CREATE INDEX IF NOT EXISTS batches_by_time ON batches (created_at);
CREATE INDEX IF NOT EXISTS batches_by_name ON batches (folded_name, id) WHERE folded_name IS NOT NULL;
CREATE INDEX IF NOT EXISTS batches_by_last_part ON batches (folded_last_part, id) WHERE folded_last_part IS NOT NULL;
CREATE INDEX IF NOT EXISTS batches_by_label ON batches USING gin (labels) WITH (fastupdate = off);
CREATE INDEX IF NOT EXISTS batches_by_sender ON batches (submitted_by, id) WHERE submitted_by <> '';
CREATE INDEX IF NOT EXISTS batches_to_announce ON batches (id) WHERE NOT announced;
CREATE UNIQUE INDEX IF NOT EXISTS sweeps_by_id ON batches (sweep_id) WHERE sweep_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS sweeps_in_order ON batches (id) WHERE sweep_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS sweeps_of_question ON batches (question_id) WHERE question_id IS NOT NULL;

CREATE INDEX IF NOT EXISTS slices_in_feed ON slices (feed_number) WHERE feed_number IS NOT NULL;
CREATE INDEX IF NOT EXISTS slices_to_number ON slices (changed_at, id)
    WHERE feed_number IS NULL AND state <> 'pending' AND batch_id > 0;

---- The rollup.

DELETE FROM totals;
INSERT INTO totals (day, game, winners, players, misere, count, merged)
SELECT date_trunc('day', solved_at, 'UTC'), game, winners, players, misere, sum(count), true
FROM results
GROUP BY 1, 2, 3, 4, 5;

---- Views for the store's own statements. They are no promise.

-- A row for each item, with its slice's state. A condition on the columns of its run is what finds it quickly.
CREATE OR REPLACE VIEW item_rows AS
SELECT i.batch_id, i.slice_id, i.index_block, i.job_block, i.first_job, i.last_job, i.job_ids,
    item.index, item.job_id, item.file, item.name, coalesce(item.error, s.error::text) AS error, s.state, s.cached
FROM items i
JOIN slices s ON s.id = i.slice_id
CROSS JOIN unnest(i.indexes, i.job_ids, i.files, i.names, i.errors) AS item (index, job_id, file, name, error);

-- A row for each result, less its document. Here too, the columns of its run are what finds it quickly.
CREATE OR REPLACE VIEW result_rows AS
SELECT r.block, r.solved_at, r.version, r.game, r.winners, r.players, r.misere, r.moves, r.moves_hash, r.solver,
    r.least_cells, r.most_cells, job.id AS job_id, job.cells
FROM results r
CROSS JOIN unnest(r.job_ids, r.cells) AS job (id, cells);

-- Batches and sweeps as the API shows them. Their counts are sums over slices, and so cannot drift.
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

---- Views for reports. Their columns are a promise. Replacing a view keeps the grants on it.

CREATE OR REPLACE VIEW cairn_results AS
SELECT encode(j.hash, 'hex') AS hash, r.game, r.solved_at, job.document::json ->> 'answer' AS answer,
    ARRAY(SELECT player FROM generate_series(1, 9) player WHERE r.winners >> (player - 1) & 1 = 1) AS winners,
    j.input::jsonb AS input, job.document::jsonb AS result
FROM results r
CROSS JOIN unnest(r.job_ids, r.documents) AS job (id, document)
JOIN jobs j ON j.id = job.id;

-- The columns of the job and of its result are subqueries, so a report pays only for those that it names.
CREATE OR REPLACE VIEW cairn_items AS
SELECT b.public_id AS batch, i.index, i.name, i.state, i.cached,
    (SELECT encode(hash, 'hex') FROM jobs WHERE id = i.job_id) AS hash,
    (SELECT game FROM jobs WHERE id = i.job_id) AS game,
    (
        SELECT r.documents[array_position(r.job_ids, i.job_id)]::json ->> 'answer'
        FROM results r
        WHERE i.state = 'solved' AND r.block = i.job_block
            AND i.job_id BETWEEN r.first_job AND r.last_job AND i.job_id = ANY(r.job_ids)
        LIMIT 1
    ) AS answer,
    (
        SELECT ARRAY(SELECT player FROM generate_series(1, 9) player WHERE r.winners >> (player - 1) & 1 = 1)
        FROM results r
        WHERE i.state = 'solved' AND r.block = i.job_block
            AND i.job_id BETWEEN r.first_job AND r.last_job AND i.job_id = ANY(r.job_ids)
        LIMIT 1
    ) AS winners,
    (SELECT input::jsonb FROM jobs WHERE id = i.job_id) AS input,
    (
        SELECT r.documents[array_position(r.job_ids, i.job_id)]::jsonb
        FROM results r
        WHERE i.state = 'solved' AND r.block = i.job_block
            AND i.job_id BETWEEN r.first_job AND r.last_job AND i.job_id = ANY(r.job_ids)
        LIMIT 1
    ) AS result
FROM batches b
JOIN item_rows i ON i.batch_id = b.id
WHERE b.public_id IS NOT NULL;

CREATE OR REPLACE VIEW cairn_batches AS
SELECT public_id AS id, name, labels,
    CASE WHEN state = 'running' AND pending = 0 THEN 'done' ELSE state END AS state,
    created_at,
    CASE WHEN state <> 'receiving' AND pending = 0 THEN changed_at END AS finished_at,
    submitted_by
FROM counted_batches
WHERE public_id IS NOT NULL;

---- What the runs replace.

DROP TABLE IF EXISTS old_items, old_results;
ALTER TABLE slices DROP COLUMN IF EXISTS oldest_result, DROP COLUMN IF EXISTS newest_result;

ANALYZE batches, slices, items, results, names, totals;
