-- A history of SIZE results in schema 3, as if solved at 33,000 a second. Every item has a name with a folder.
-- Three results in five are boards, of 64 sizes and 2 to 9 players; the others are stone games, each with a rule of its own.
-- Batches have 100,000 items. The first 50 results are odd ones, which no later one is like.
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

INSERT INTO batches (id, public_id, priority, state, fingerprint, created_at) SELECT b, 'batch' || b, 'normal', 'running', '', '2026-01-01' FROM generate_series(1, SIZE / 100000) b;
INSERT INTO slices (id, batch_id, first_index, last_index, size, state, class, changed_at, oldest_result, newest_result)
SELECT s + 1, s / 100 + 1, s % 100 * 1000, s % 100 * 1000 + 999, 1000, 'solved', 8, at, at, at + interval '30 ms'
FROM generate_series(0, SIZE / 1000 - 1) s, LATERAL (SELECT timestamptz '2026-01-01 23:59:50Z' + s * interval '30 ms' AS at) t;
INSERT INTO items (batch_id, index, slice_id, job_id, file, name)
SELECT n / 100000 + 1, n % 100000, n / 1000 + 1, n + 1, n % 100000, 'tests/set' || n / 1000 || '/Case' || n || '.in' FROM generate_series(0, SIZE - 1) n;
SELECT setval('jobs_id_seq', SIZE), setval('slices_id_seq', SIZE), setval('batches_id_seq', SIZE);
