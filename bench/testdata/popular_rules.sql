-- Adds a tenth of SIZE to history.sql, spread evenly over the year before it: heaps under 100 rules, which sort before all others. They come 50 at a time.
DO $$
BEGIN
    FOR part IN 0 .. SIZE / 10000 - 1 LOOP
        WITH added AS (
            INSERT INTO jobs (created_at, text_bytes, hash, game, input, tail)
            SELECT timestamptz '2025-01-01Z' + n / 50 * 50 * interval '365 days' / (SIZE / 10), 0, sha256(int4send(-1 - n)), 'stones',
                ('{"stones":"' || n || '","moves":[1,100,' || 101 + abs(hashint4(n) % 100) || '],"misere":false}')::json, ''
            FROM generate_series(part * 1000, part * 1000 + 999) n RETURNING *
        )
        INSERT INTO results (job_id, solved_at, moves_key, solver_version, winners, misere, game, result)
        SELECT id, created_at, ('x' || encode(substr(sha256(moves_of(input)::bytea), 1, 8), 'hex'))::bit(64)::bigint,
            1, 1 + id % 2, false, 'stones', '{"answer":"SK","winners":[1],"winning_moves":[1]}'
        FROM added;
        COMMIT;
    END LOOP;
END $$
