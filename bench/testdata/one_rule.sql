-- Adds a fifth of SIZE to history.sql, over the same time and in commits of 1,000: heaps that all have the moves 1 and 3.
DO $$
BEGIN
    FOR part IN 0 .. SIZE / 5000 - 1 LOOP
        WITH added AS (
            INSERT INTO jobs (text_bytes, hash, game, input, tail)
            SELECT 0, sha256(int8send(-1 - n)), 'stones', ('{"stones":"' || n || '","moves":[1,3],"misere":false}')::json, ''
            FROM generate_series(part * 1000, part * 1000 + 999) n RETURNING id
        )
        INSERT INTO results (job_id, solved_at, moves_key, solver_version, winners, misere, game, result)
        SELECT id, timestamptz '2026-01-01 23:59:50Z' + part * interval '150 ms', ('x' || encode(substr(sha256('1,3'), 1, 8), 'hex'))::bit(64)::bigint,
            1, 1 + id % 2, false, 'stones', '{"answer":"SK","winners":[1],"winning_moves":[1,3]}'
        FROM added;
        COMMIT;
    END LOOP;
END $$
