-- Counts the results that were stored before the triggers. It holds up no writer.
SELECT pg_advisory_xact_lock(1128352077, 0);
SET LOCAL work_mem = '64MB';
SET LOCAL jit = off;
DELETE FROM sums_by_time;
DELETE FROM sums_by_group;
DELETE FROM sums_by_key;

-- One statement has one snapshot, so each result is either counted here, or keeps its own row of changes.
WITH counted_here AS (DELETE FROM result_changes)
INSERT INTO result_changes (changes)
SELECT array_agg(change) FROM (
    SELECT min(job_id) / 2000 AS part,
        (date_bin('200 ms', solved_at, 'epoch'), count(*), min(job_id), moves_key, cells, winners, players, misere, game)::result_change change
    FROM results GROUP BY date_bin('200 ms', solved_at, 'epoch'), moves_key, cells, winners, players, misere, game
) c GROUP BY part;

SELECT fold_changes(NULL);
