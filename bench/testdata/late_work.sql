-- Adds to history.sql an upload that has not ended, of 200,000 files. And three days of 10,000 stone games, whose rules sort after
-- all others: each with its own, all with the same, and games of several heaps.
WITH batch AS (
    INSERT INTO batches (public_id, priority, state, lease_until) VALUES ('late', 'normal', 'receiving', 'infinity') RETURNING id
), slice AS (
    INSERT INTO slices (batch_id, first_index, last_index, size, state, class, changed_at)
    SELECT id, first, first + 999, 1000, 'solved', 8, now() FROM batch, generate_series(0, 199999, 1000) first RETURNING *
)
INSERT INTO items (batch_id, index, slice_id, job_id, file, name)
SELECT batch_id, n, id, n + 1, n, 'new/Late' || n || '.in' FROM slice, generate_series(first_index, last_index) n;

WITH added AS (
    INSERT INTO jobs (created_at, text_bytes, hash, game, input, tail)
    SELECT timestamptz '2026-02-01 12:00Z' + day * interval '1 day', 0, sha256(int4send(n) || int2send(day::smallint)), CASE day WHEN 2 THEN 'heaps' ELSE 'stones' END,
        ('{"stones":"5","moves":[9999,' || 10000 + CASE day WHEN 1 THEN 0 ELSE n END || '],"misere":false}')::json, ''
    FROM generate_series(0, 2) day, generate_series(1, 10000) n RETURNING *
)
INSERT INTO results (job_id, solved_at, moves_key, solver_version, winners, misere, game, result)
SELECT id, created_at, ('x' || encode(substr(sha256(moves_of(input)::bytea), 1, 8), 'hex'))::bit(64)::bigint, 1, 2, false, game, '{"answer":"CY","winners":[2]}'
FROM added
