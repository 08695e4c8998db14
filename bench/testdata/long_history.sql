-- Adds a tenth of SIZE to history.sql, spread evenly over the year before it: boards of 2 to 9 players, with every width and height up to 100.
-- They come 50 at a time, and about one in a hundred is a tie of any two players.
DO $$
BEGIN
    FOR part IN 0 .. SIZE / 10000 - 1 LOOP
        WITH added AS (
            INSERT INTO jobs (text_bytes, hash, game, input, tail)
            SELECT 0, sha256(int4send(n)), 'expansion', '{"rows":16,"cols":16,"speeds":[1,2,3,1,2,3,1,2,3]}', ''
            FROM generate_series(part * 1000, part * 1000 + 999) n RETURNING id
        )
        INSERT INTO results (job_id, solved_at, cells, solver_version, winners, players, game, result)
        SELECT id, timestamptz '2025-01-01Z' + (part * 1000 + row_number() OVER ()) / 50 * 50 * interval '365 days' / (SIZE / 10),
            (1 + abs(hashint8(id) % 100)) * (1 + abs(hashint8(id * 3) % 100)), 1,
            (1 << abs(hashint8(-id) % players)::int) | CASE WHEN id % 97 = 0 THEN 1 << abs(hashint8(id * 5) % players)::int ELSE 0 END, players, 'expansion',
            '{"answer":"30 20 10 30 20 10 30 20 35","winners":[9],"territories":[30,20,10,30,20,10,30,20,35],"unclaimed":0}'
        FROM added, LATERAL (SELECT 2 + id * 7 % 11 % 8 AS players) p;
        COMMIT;
    END LOOP;
END $$
