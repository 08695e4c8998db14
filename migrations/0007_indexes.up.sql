-- This and the next migration only make searches quick, and run while Cairn serves.
-- Where no two entries are equal, looking for duplicates would only slow the writers.

CREATE INDEX CONCURRENTLY IF NOT EXISTS batches_to_announce ON batches (id) WHERE NOT announced AND coalesce(public_id, sweep_id) IS NOT NULL;
CREATE INDEX CONCURRENTLY IF NOT EXISTS batches_to_purge ON batches (id) WHERE purging;
CREATE INDEX CONCURRENTLY IF NOT EXISTS batches_by_label ON batches USING gin (labels) WITH (fastupdate = off) WHERE cardinality(labels) > 0;
CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS sweeps_by_id ON batches (sweep_id) WHERE sweep_id IS NOT NULL;
CREATE INDEX CONCURRENTLY IF NOT EXISTS sweeps_in_order ON batches (id) WHERE sweep_id IS NOT NULL;
CREATE INDEX CONCURRENTLY IF NOT EXISTS sweeps_of_question ON batches (question_id) WHERE question_id IS NOT NULL;
CREATE INDEX CONCURRENTLY IF NOT EXISTS slices_to_number ON slices (changed_at, id) WHERE feed_number IS NULL AND state <> 'pending' AND batch_id > 0;
CREATE INDEX CONCURRENTLY IF NOT EXISTS slices_in_feed ON slices (feed_number) WHERE feed_number IS NOT NULL;

-- A search picks by one thing and lists by batch. So these start with a block of batches, which are asked from the newest. The store has the shifts too.
CREATE INDEX CONCURRENTLY IF NOT EXISTS batches_by_time ON batches ((id >> 11), created_at);
CREATE INDEX CONCURRENTLY IF NOT EXISTS batches_by_folder ON batches ((id >> 11), state, (folder_key(name) COLLATE "C")) WHERE strpos(name, '/') > 0;
CREATE INDEX CONCURRENTLY IF NOT EXISTS batches_by_last_part ON batches ((id >> 11), state, (last_part_key(name) COLLATE "C")) WHERE name <> '';
CREATE INDEX CONCURRENTLY IF NOT EXISTS items_by_folder ON items ((batch_id >> 6), (folder_key(name) COLLATE "C")) WHERE strpos(name, '/') > 0 AND coalesce(folder_run, 1) > 0;
CREATE INDEX CONCURRENTLY IF NOT EXISTS items_by_last_part ON items ((batch_id >> 6), (last_part_key(name) COLLATE "C")) WHERE name <> '' AND coalesce(file_run, 1) > 0;

-- These spell their columns otherwise than the queue does, so that the planner cannot take them for the queue's own.
CREATE INDEX CONCURRENTLY IF NOT EXISTS batches_by_state ON batches ((state COLLATE "C"), (id + 0));
CREATE INDEX CONCURRENTLY IF NOT EXISTS slices_by_state ON slices ((state COLLATE "C"), (batch_id + 0));
CREATE INDEX CONCURRENTLY IF NOT EXISTS items_by_job ON items (job_id, (batch_id + 0), index) WITH (deduplicate_items = off) WHERE job_id IS NOT NULL;
DROP INDEX CONCURRENTLY IF EXISTS items_of_job;

-- The older results get a volume for every 25,000 new keys, as in the store. This is done here because
-- the build below outwaits every writer that has not seen them, and the next migration replaces what those wrote.
INSERT INTO volumes (result_group, since)
SELECT DISTINCT of_group, first_at FROM (
    SELECT *, row_number() OVER (PARTITION BY of_group ORDER BY first_at) place FROM (
        SELECT result_group(game, winners, players, misere, cells) of_group, min(solved_at) first_at
        FROM results WHERE moves_key IS NOT NULL GROUP BY 1, moves_key
    ) keys
) k WHERE place % 25000 = 0 AND to_regclass('results_by_group') IS NULL AND NOT EXISTS (SELECT FROM volumes);

-- The time is spelt otherwise than in results_history, so that a query can say which of them it means.
CREATE INDEX CONCURRENTLY IF NOT EXISTS results_by_group ON results
    (result_group(game, winners, players, misere, cells), date_bin('1 microsecond', solved_at, 'epoch'), job_id) WITH (deduplicate_items = off);
