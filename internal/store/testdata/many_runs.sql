-- 60,000 results: 20,000 in the large batches 2 and 1, 20,000 in a batch each, and 20,000 of single jobs.
-- As many single jobs are pending. Batch 99 and 50 more jobs are old.
INSERT INTO batches (id, public_id, name, folded_name, folded_last_part, labels, priority, state, fingerprint, announced)
SELECT n, 'b' || n, 'Run' || n, ('run' || n)::bytea, ('run' || n)::bytea,
    CASE WHEN n = 1 THEN '{large}' WHEN n = 77 THEN '{rare}' WHEN n % 2 = 0 THEN '{common}' ELSE '{}' END::text[], 'normal', 'running', '', true
FROM generate_series(1, 20002) n;
UPDATE batches SET submitted_by = CASE WHEN id = 77 THEN 'rare' ELSE 'common' END WHERE id BETWEEN 1 AND 20002;

INSERT INTO jobs (id, hash, game, input, text_bytes, tail, created_at)
SELECT n, sha256(int8send(n)), 'g', '{}', 0, '', CASE WHEN n > 80000 THEN '2000-01-01' ELSE now() END
FROM generate_series(1, 80050) n;

-- A temporary table would make every session plan again.
CREATE TABLE run AS
SELECT min(n) AS first_job, max(n) AS last_job, count(*) AS size, array_agg(n) AS jobs,
    CASE WHEN min(n) <= 9000 THEN 2 WHEN min(n) <= 20000 THEN 1 WHEN min(n) <= 40000 THEN min(n) - 19998 ELSE 0 END AS batch,
    CASE WHEN min(n) <= 20000 THEN array_agg(n) ELSE '{0}' END AS indexes
FROM generate_series(1, 80000::bigint) n
GROUP BY CASE WHEN n <= 20000 THEN n >> 10 ELSE n END
ORDER BY 1;

INSERT INTO slices (id, batch_id, first_index, last_index, size, state, needs, class, length, feed_number, tally)
SELECT first_job, batch, indexes[1], indexes[size], size, CASE WHEN first_job > 60000 THEN 'pending' ELSE 'solved' END,
    'games', 8, 'short', CASE WHEN batch > 0 THEN first_job END, ARRAY[size, 0, 0, 0, 0, 0, 0, 0, 0, 0]
FROM run;
UPDATE feed SET last_number = greatest(last_number, 80000);

INSERT INTO items (
    slice_id, batch_id, index_block, job_block, first_index, last_index, first_job, last_job, count, indexes, job_ids, files, names, errors
)
SELECT first_job, batch, indexes[1] >> 10, first_job >> 10, indexes[1], indexes[size], first_job, last_job, size, indexes, jobs, '{}', '{}', '{}'
FROM run;

INSERT INTO names (batch_id, index_block, first_index, last_index, whole, last_part)
SELECT batch, 0, 0, 0, 'set/' || name, name
FROM run, LATERAL (SELECT CASE WHEN batch % 10 = 0 THEN 'sample.in' ELSE batch || '.in' END::bytea AS name) n
WHERE batch > 2
UNION ALL
SELECT 1, indexes[1] >> 10, indexes[1], indexes[size], 'many.in', 'many.in' FROM run WHERE batch = 1;

INSERT INTO results (block, first_job, last_job, solved_at, count, version, winners, game, players, moves, moves_hash, job_ids, cells, documents)
SELECT first_job >> 10, first_job, last_job, now() - interval '1 hour' + first_job * interval '1 ms', size, 1, 1, 'g',
    CASE first_job WHEN 20009 THEN 9 ELSE 2 END, '1,' || first_job - 20000, first_job - 20000,
    jobs, '{}', array_fill('{}'::text, ARRAY[size::int])
FROM run
WHERE first_job <= 60000;
INSERT INTO totals (day, game, winners, count) VALUES (date_trunc('day', now(), 'UTC'), 'g', 1, 60000);

UPDATE batches SET changed_at = '2000-01-01' WHERE id = 99;
UPDATE slices SET changed_at = '2000-01-01' WHERE batch_id = 99;
