-- Adds 100,000 results and 121,000 items to a database of schema 3 or 8, in the columns that both have.
-- Commits of 700 results lie an hour apart. Every third job is a heap, under one of 40 rules.
INSERT INTO jobs (id, text_bytes, hash, game, input, tail)
SELECT n, 0, sha256(int8send(n)), CASE WHEN n % 3 = 0 THEN 'stones' ELSE 'expansion' END,
    CASE WHEN n % 3 = 0 THEN '{"stones":"5","moves":[1,' || 2 + n % 40 || '],"misere":false}' ELSE '{"rows":1}' END::json, ''
FROM generate_series(10001::bigint, 110000) n;

INSERT INTO results (job_id, solved_at, solver_version, winners, players, cells, misere, moves_key, game, result)
SELECT id, timestamptz '2026-01-01Z' + id / 700 * interval '1 hour', 1, 1 + abs(hashint8(id)) % 3,
    CASE WHEN game = 'expansion' THEN 2 + id % 2 END, CASE WHEN game = 'expansion' THEN 1 + id % 97 END,
    CASE WHEN game = 'stones' THEN false END,
    CASE WHEN game = 'stones' THEN ('x' || left(encode(sha256(('1,' || 2 + id % 40)::bytea), 'hex'), 16))::bit(64)::bigint END,
    game, json_build_object('answer', id::text)
FROM jobs WHERE id > 10000;

-- Batch 101 has the jobs in order, as a file each, and its slices take turns. Batch 102 is one file, of scattered jobs.
INSERT INTO batches (id, public_id, name, priority, state, fingerprint)
VALUES (101, 'old101', 'Contest/Final', 'normal', 'running', ''), (102, 'old102', NULL, 'normal', 'running', '');
INSERT INTO items (batch_id, index, slice_id, job_id, file, name)
SELECT 101, n, 1000 + n / 2000 * 2 + n % 2, 10001 + n, n, 'tests/Case' || n || '.in' FROM generate_series(0, 99999) n
UNION ALL
SELECT 102, n, 2000 + n / 2000, 10001 + abs(hashint4(n)) % 100000, 0, 'Many.in' || CASE WHEN n > 0 THEN '#' || n + 1 ELSE '' END
FROM generate_series(0, 19999) n
UNION ALL
SELECT 0, 1000 + n, 3000 + n, 10001 + n % 10, NULL, NULL FROM generate_series(0, 999) n;

INSERT INTO slices (id, batch_id, first_index, last_index, size, state, cached, class)
SELECT slice_id, batch_id, min(index), max(index), count(*), 'solved', batch_id <> 101, 8
FROM items WHERE slice_id >= 1000 GROUP BY slice_id, batch_id;

SELECT setval('jobs_id_seq', 110000), setval('slices_id_seq', 4000), setval('batches_id_seq', 102);
