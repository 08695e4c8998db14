-- Counts the results that were stored before the triggers. It holds up no writer.
SELECT pg_advisory_xact_lock(1128352077, 0), pg_advisory_xact_lock(1128352077, 1);
SET LOCAL work_mem = '64MB';
SET LOCAL jit = off;
DELETE FROM sums_by_time;

-- One statement has one snapshot, so each result is either counted here, or keeps its own row of changes.
WITH counted_here AS (DELETE FROM result_changes)
INSERT INTO result_changes (changes)
SELECT array_agg(change) FROM (
    SELECT min(job_id) / 2000 AS part,
        (date_bin('200 ms', solved_at, 'epoch'), count(*), cells, winners, players, misere, game)::result_change change
    FROM results GROUP BY date_bin('200 ms', solved_at, 'epoch'), cells, winners, players, misere, game
) c GROUP BY part;

SELECT fold_changes(NULL);

-- The rows are as large as the store would merge them.
WITH counted_here AS (DELETE FROM sums_by_key)
INSERT INTO sums_by_key
SELECT first_at, last_at, results, volume, moves_key, left(moves_of(j.input), 256), false, job_ids, times
FROM (
    SELECT min(solved_at) first_at, max(solved_at) last_at, count(*) results, volume, moves_key,
        min(job_id) job_id, array_agg(job_id ORDER BY solved_at) job_ids, CASE WHEN count(*) > 1 THEN array_agg(solved_at ORDER BY solved_at) END times
    FROM (
        SELECT *, rank() OVER (PARTITION BY volume, moves_key ORDER BY solved_at) / 2500 AS part FROM (
            SELECT job_id, solved_at, moves_key, volume_at(result_group(game, winners, players, misere, cells), solved_at) volume
            FROM results WHERE moves_key IS NOT NULL
        ) r
    ) r GROUP BY volume, moves_key, part ORDER BY job_id
) c, LATERAL (SELECT input FROM jobs WHERE id = c.job_id OFFSET 0) j;
