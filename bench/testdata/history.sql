-- A history of SIZE results in schema 3, as if solved at 33,000 a second. Every item has a name with a folder.
-- One in fifty is called Sample.in, as many left/One.in and right/Two.in, and the fourth batch is one file of many games.
-- In the older half, one item in fifty is game 77. The older half of the small batches share a name, and were cancelled.
-- Three results in five are boards, of 64 sizes and 2 to 9 players; the others are stone games, each with a rule of its own.
-- The older half is in batches of 100,000 items, and the newer in batches of 50. The first 50 results are odd ones, which no later one is like.
SET maintenance_work_mem = '1GB';
ALTER TABLE jobs DROP CONSTRAINT jobs_hash_key;

CREATE TEMPORARY VIEW game AS
SELECT n, stone, n <= 50 AS odd, timestamptz '2026-01-01 23:59:50Z' + n / 1000 * interval '30 ms' AS at,
    CASE WHEN n <= 50 THEN 1 ELSE 2 + n * 7 % 11 % 8 END AS players, (1 + n % 1000) || ',' || (1001 + n / 1000) AS moves
FROM generate_series(1, SIZE::bigint) n, LATERAL (SELECT n % 5 < 2 AS stone) s;

INSERT INTO jobs (id, created_at, text_bytes, hash, game, input, tail)
SELECT n, at, 0, sha256(int8send(n)), CASE WHEN stone THEN 'stones' ELSE 'expansion' END,
    CASE WHEN stone THEN '{"stones":"1000000","moves":[' || moves || '],"misere":' || odd || '}' ELSE '{"rows":16,"cols":16,"speeds":[1,2,3,1,2,3,1,2,3]}' END::json, ''
FROM game;
ALTER TABLE jobs ADD CONSTRAINT jobs_hash_key UNIQUE (hash);

INSERT INTO results (job_id, solved_at, cells, moves_key, solver_version, winners, players, misere, game, result)
SELECT n, at, CASE WHEN NOT stone THEN CASE WHEN odd THEN 1000000 ELSE 100 + 4 * (hashint8(n) & 63) END END,
    CASE WHEN stone THEN ('x' || encode(substr(sha256(moves::bytea), 1, 8), 'hex'))::bit(64)::bigint END, 1,
    CASE WHEN stone THEN 1 + n % 2 WHEN odd THEN 1 WHEN n % 97 = 0 THEN 3 ELSE 1 << (abs(hashint8(-n) % players))::int END,
    CASE WHEN NOT stone THEN players END, CASE WHEN stone THEN odd END, CASE WHEN stone THEN 'stones' ELSE 'expansion' END,
    '{"answer":"30 20 10 30 20 10 30 20 35","winners":[9],"territories":[30,20,10,30,20,10,30,20,35],"unclaimed":0}'
FROM game;

CREATE TEMPORARY TABLE part AS
SELECT row_number() OVER (ORDER BY start) AS id, *, timestamptz '2026-01-01 23:59:50Z' + start / 1000 * interval '30 ms' AS at FROM (
    SELECT start, start / 100000 + 1 AS batch, start % 100000 AS first, 1000 AS size FROM generate_series(0, SIZE / 2 - 1, 1000) start
    UNION ALL SELECT start, SIZE / 200000 + (start - SIZE / 2) / 50 + 1, 0, 50 FROM generate_series(SIZE / 2, SIZE - 1, 50) start
) p;
INSERT INTO batches (id, public_id, name, priority, state, fingerprint, created_at)
SELECT batch, 'batch' || batch, CASE WHEN nightly THEN 'Nightly' ELSE 'contest/Run' || batch END, 'normal', CASE WHEN nightly THEN 'cancelled' ELSE 'running' END, '', at
FROM part, LATERAL (SELECT start BETWEEN SIZE / 2 + 5000 AND SIZE / 4 * 3 AS nightly) n WHERE first = 0;
INSERT INTO slices (id, batch_id, first_index, last_index, size, state, class, changed_at, oldest_result, newest_result)
SELECT id, batch, first, first + size - 1, size, 'solved', 8, at, at, at + interval '30 ms' FROM part;
INSERT INTO items (batch_id, index, slice_id, job_id, file, name)
SELECT batch, first + n - start, id, CASE WHEN n < SIZE / 2 AND n % 50 = 26 THEN 77 ELSE n + 1 END, first + n - start,
    CASE n % 50 WHEN 1 THEN 'left/One.in' WHEN 2 THEN 'right/Two.in'
        ELSE 'tests/set' || n / 1000 || CASE WHEN n % 50 = 0 THEN '/Sample.in' ELSE '/Case' || n || '.in' END END
FROM part, generate_series(start, start + size - 1) n;
UPDATE items SET file = 0, name = 'old/Many.in' || CASE WHEN index > 0 THEN '#' || index + 1 ELSE '' END WHERE batch_id = 4;
SELECT setval('jobs_id_seq', SIZE), setval('slices_id_seq', SIZE), setval('batches_id_seq', SIZE);
