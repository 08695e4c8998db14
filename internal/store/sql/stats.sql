-- The three statements that count results return the same columns: a group's key and, for a group by moves,
-- the hash of its moves and one of its jobs; and then some sets of winners, with how many results each has.
-- Results that are in no group have a null key. A filter that is null lets everything pass.

-- name: count_whole_days
SELECT key, NULL::bigint, NULL::bigint, array_agg(winners), array_agg(count)
FROM (
    SELECT winners, sum(count)::bigint AS count,
        CASE @group_by::text
            WHEN 'day' THEN to_char(day AT TIME ZONE 'UTC', 'YYYY-MM-DD')
            WHEN 'game' THEN game
            WHEN 'players' THEN players::text
        END AS key
    FROM totals
    WHERE (@game::text IS NULL OR game = @game)
        AND (@winner::smallint IS NULL OR winners & @winner <> 0)
        AND (@tie::boolean IS NULL OR (winners & (winners - 1) <> 0) = @tie)
        AND (@players::smallint IS NULL OR players = @players)
        AND (@misere::boolean IS NULL OR misere = @misere)
        AND day >= @since AND day < @until
    GROUP BY key, winners
    HAVING sum(count) > 0
) counts
GROUP BY key;

-- name: count_runs
-- Only groups by moves can be too many to return, so only they take a limit, and a group to start after.
SELECT key, moves_hash, min(job_id), array_agg(winners), array_agg(count)
FROM (
    SELECT grouped.key, grouped.moves_hash, r.winners, min(r.first_job) AS job_id, sum(matching.count)::bigint AS count
    FROM results r
    CROSS JOIN LATERAL (
        SELECT
            CASE @group_by::text
                WHEN 'day' THEN to_char(r.solved_at AT TIME ZONE 'UTC', 'YYYY-MM-DD')
                WHEN 'game' THEN r.game
                WHEN 'players' THEN r.players::text
                WHEN 'moves' THEN r.moves
            END,
            CASE @group_by WHEN 'moves' THEN r.moves_hash END
    ) AS grouped (key, moves_hash)
    CROSS JOIN LATERAL (
        -- A run is opened only if some of its boards are of a wanted size, and others are not.
        SELECT CASE WHEN r.least_cells < @min_cells::bigint OR r.most_cells > @max_cells::bigint THEN (
            SELECT count(*) FROM unnest(r.cells) AS board (cells)
            WHERE board.cells BETWEEN coalesce(@min_cells, 0) AND coalesce(@max_cells, r.most_cells)
        ) ELSE r.count END
    ) AS matching (count)
    WHERE (@game::text IS NULL OR r.game = @game)
        AND (@winner::smallint IS NULL OR r.winners & @winner <> 0)
        AND (@tie::boolean IS NULL OR (r.winners & (r.winners - 1) <> 0) = @tie)
        AND (@players::smallint IS NULL OR r.players = @players)
        AND (@misere::boolean IS NULL OR r.misere = @misere)
        AND (@solver::text IS NULL OR r.solver = @solver)
        AND (@moves::text IS NULL OR r.moves = @moves AND r.moves_hash = @moves_hash)
        AND (@min_cells IS NULL OR r.most_cells >= @min_cells)
        AND (@max_cells IS NULL OR r.least_cells <= @max_cells)
        AND r.solved_at >= @since AND r.solved_at < @until
        AND (@group_by <> 'moves' OR r.moves IS NOT NULL AND (r.moves, r.moves_hash) > (@after_moves, @after_hash))
    GROUP BY grouped.key, grouped.moves_hash, r.winners
    ORDER BY grouped.key, grouped.moves_hash
) counts
GROUP BY key, moves_hash
ORDER BY CASE WHEN @largest_first::boolean THEN sum(count) END DESC, key, moves_hash
LIMIT @limit;

-- name: count_results_of_batches
-- The same, for the solved items of some batches. A job that several of them name counts once.
WITH wanted AS (
    SELECT i.job_block, range_agg(int8range(job_id, job_id, '[]')) AS jobs
    FROM items i
    JOIN slices s ON s.id = i.slice_id
    CROSS JOIN unnest(i.job_ids) AS job_id
    WHERE i.batch_id = ANY(@batches::bigint[]) AND s.state = 'solved'
    GROUP BY i.job_block
)
SELECT key, moves_hash, min(job_id), array_agg(winners), array_agg(count)
FROM (
    SELECT grouped.key, grouped.moves_hash, r.winners, min(r.job_id) AS job_id, count(*) AS count
    FROM wanted
    JOIN result_rows r ON r.block = wanted.job_block AND wanted.jobs @> r.job_id
    CROSS JOIN LATERAL (
        SELECT
            CASE @group_by::text
                WHEN 'day' THEN to_char(r.solved_at AT TIME ZONE 'UTC', 'YYYY-MM-DD')
                WHEN 'game' THEN r.game
                WHEN 'players' THEN r.players::text
                WHEN 'moves' THEN r.moves
            END,
            CASE @group_by WHEN 'moves' THEN r.moves_hash END
    ) AS grouped (key, moves_hash)
    WHERE (@game::text IS NULL OR r.game = @game)
        AND (@winner::smallint IS NULL OR r.winners & @winner <> 0)
        AND (@tie::boolean IS NULL OR (r.winners & (r.winners - 1) <> 0) = @tie)
        AND (@players::smallint IS NULL OR r.players = @players)
        AND (@misere::boolean IS NULL OR r.misere = @misere)
        AND (@solver::text IS NULL OR r.solver = @solver)
        AND (@moves::text IS NULL OR r.moves = @moves AND r.moves_hash = @moves_hash)
        AND (@min_cells::bigint IS NULL OR r.cells >= @min_cells)
        AND (@max_cells::bigint IS NULL OR r.cells <= @max_cells)
        AND r.solved_at >= @since AND r.solved_at < @until
        AND (@group_by <> 'moves' OR (r.moves, r.moves_hash) > (@after_moves, @after_hash))
    GROUP BY grouped.key, grouped.moves_hash, r.winners
) counts
GROUP BY key, moves_hash
ORDER BY CASE WHEN @largest_first::boolean THEN sum(count) END DESC, key, moves_hash
LIMIT @limit;

-- name: moves_of_jobs
-- The moves in some jobs' inputs, as a filter spells them.
SELECT id, translate(input ->> 'moves', '[] ', '') FROM jobs WHERE id = ANY(@jobs::bigint[]);

-- name: merge_totals
-- Adds some of the rows that writers have appended to the merged rows. It returns how many it took,
-- and whether some merged row now counts nothing.
WITH taken AS (
    DELETE FROM totals WHERE id = ANY(ARRAY(SELECT id FROM totals WHERE NOT merged ORDER BY id LIMIT @limit))
    RETURNING *
), summed AS (
    INSERT INTO totals (day, game, winners, players, misere, count, merged)
    SELECT day, game, winners, players, misere, sum(count), true
    FROM taken
    GROUP BY day, game, winners, players, misere
    ON CONFLICT (day, game, winners, players, misere) WHERE merged
        DO UPDATE SET count = totals.count + excluded.count
    RETURNING count
)
SELECT (SELECT count(*) FROM taken), EXISTS (SELECT FROM summed WHERE count = 0);

-- name: drop_empty_totals
DELETE FROM totals WHERE merged AND count = 0;

-- name: tallies_of_batch
SELECT size, tally FROM slices WHERE batch_id = @batch AND state = 'solved';

-- name: count_tallies_again
-- Brings up to date the tally of each solved slice that names one of some jobs.
UPDATE slices s SET tally = (
    SELECT ARRAY[
        count(*) FILTER (WHERE winners = 1), count(*) FILTER (WHERE winners = 2),
        count(*) FILTER (WHERE winners = 4), count(*) FILTER (WHERE winners = 8),
        count(*) FILTER (WHERE winners = 16), count(*) FILTER (WHERE winners = 32),
        count(*) FILTER (WHERE winners = 64), count(*) FILTER (WHERE winners = 128),
        count(*) FILTER (WHERE winners = 256), count(*) FILTER (WHERE winners & (winners - 1) <> 0)
    ]
    FROM items i
    CROSS JOIN unnest(i.job_ids) AS job_id
    JOIN results r ON r.block = i.job_block AND job_id BETWEEN r.first_job AND r.last_job AND job_id = ANY(r.job_ids)
    WHERE i.slice_id = s.id
)
WHERE s.state = 'solved' AND s.batch_id > 0
    AND s.id IN (SELECT slice_id FROM items WHERE job_block = ANY(@blocks::bigint[]) AND job_ids && @jobs::bigint[]);
