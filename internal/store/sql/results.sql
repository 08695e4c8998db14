-- Several statements here take some jobs as ranges: each of their blocks, with their first and last id in it.

-- name: runs_in_ranges
-- The runs that may hold the results of some jobs.
SELECT r.version, r.winners, r.solved_at, r.job_ids
FROM unnest(@blocks::bigint[], @firsts::bigint[], @lasts::bigint[]) AS wanted (block, first_job, last_job)
JOIN results r ON r.block = wanted.block AND r.last_job >= wanted.first_job AND r.first_job <= wanted.last_job;

-- name: runs_of_slice
-- The runs that may hold the results of a slice's jobs.
SELECT r.version, r.winners, r.solved_at, r.job_ids
FROM items i
JOIN results r ON r.block = i.job_block AND r.last_job >= i.first_job AND r.first_job <= i.last_job
WHERE i.slice_id = @slice;

-- name: documents_of_jobs
SELECT job.id, r.version, r.solved_at, job.document
FROM unnest(@blocks::bigint[], @firsts::bigint[], @lasts::bigint[]) AS wanted (block, first_job, last_job)
JOIN results r ON r.block = wanted.block AND r.last_job >= wanted.first_job AND r.first_job <= wanted.last_job
CROSS JOIN unnest(r.job_ids, r.documents) AS job (id, document)
WHERE r.job_ids && @jobs::bigint[] AND job.id = ANY(@jobs);

-- name: add_results
-- Stores the results of those jobs that have none. Each names its run by its place in the arrays of runs.
-- A trait that a game lacks is given as 0, or as an empty text.
WITH stored AS (
    SELECT unnest(r.job_ids) AS job_id
    FROM unnest(@blocks::bigint[], @firsts::bigint[], @lasts::bigint[]) AS wanted (block, first_job, last_job)
    JOIN results r ON r.block = wanted.block AND r.last_job >= wanted.first_job AND r.first_job <= wanted.last_job
), gathered AS (
    SELECT run, min(job_id) AS first_job, max(job_id) AS last_job, count(*) AS count,
        min(nullif(cells, 0)) AS least_cells, max(nullif(cells, 0)) AS most_cells,
        array_agg(job_id) AS job_ids, array_agg(nullif(cells, 0)) AS cells, array_agg(document) AS documents
    FROM (
        SELECT unnest(@runs::int[]), unnest(@jobs::bigint[]), unnest(@cells::bigint[]), unnest(@documents::text[])
    ) AS result (run, job_id, cells, document)
    WHERE job_id NOT IN (SELECT job_id FROM stored)
    GROUP BY run
), added AS (
    INSERT INTO results (
        block, first_job, last_job, count, least_cells, most_cells, job_ids, cells, documents,
        solved_at, version, game, winners, players, moves, moves_hash, misere, solver, answer_kib
    )
    SELECT first_job >> 10, first_job, last_job, count, least_cells, most_cells, job_ids, cells, documents,
        coalesce(run.solved_at, now()), run.version, run.game, run.winners, nullif(run.players, 0),
        nullif(run.moves, ''), CASE WHEN run.moves <> '' THEN run.moves_hash END,
        CASE WHEN run.moves <> '' THEN run.misere END, nullif(run.solver, ''), run.answer_kib
    FROM gathered
    JOIN unnest(
        @solved_ats::timestamptz[], @versions::smallint[], @games::text[], @winners::smallint[],
        @players::smallint[], @moves::text[], @moves_hashes::bigint[], @miseres::boolean[],
        @solvers::text[], @answer_kibs::smallint[]
    ) WITH ORDINALITY AS run (
        solved_at, version, game, winners, players, moves, moves_hash, misere, solver, answer_kib, place
    ) ON run.place = gathered.run
    RETURNING solved_at, game, winners, players, misere, count
)
INSERT INTO totals (day, game, winners, players, misere, count)
SELECT date_trunc('day', solved_at, 'UTC'), game, winners, players, misere, sum(count)
FROM added
GROUP BY 1, 2, 3, 4, 5;

-- name: remove_results
-- Takes some jobs out of their runs: out of all, or only out of those of a solver below some version.
WITH leaving AS (
    SELECT range_agg(int8range(id, id, '[]')) AS jobs FROM unnest(@jobs::bigint[]) AS id
), removed AS (
    DELETE FROM results r
    WHERE r.block = ANY(@blocks::bigint[])
        AND (@below_version::int IS NULL OR r.version < @below_version)
        AND EXISTS (SELECT FROM leaving, unnest(r.job_ids) AS id WHERE leaving.jobs @> id)
    RETURNING r.*
), rest AS (
    INSERT INTO results (
        block, solved_at, version, game, winners, players, moves, moves_hash, misere, solver, answer_kib,
        first_job, last_job, count, least_cells, most_cells, job_ids, cells, documents
    )
    SELECT r.block, r.solved_at, r.version, r.game, r.winners, r.players, r.moves, r.moves_hash, r.misere,
        r.solver, r.answer_kib, staying.*
    FROM leaving
    JOIN removed r ON NOT leaving.jobs @> int8range(r.first_job, r.last_job, '[]')
    CROSS JOIN LATERAL (
        SELECT min(job.id), max(job.id), count(*), min(job.cells), max(job.cells),
            array_agg(job.id), array_agg(job.cells), array_agg(job.document)
        FROM unnest(r.job_ids, r.cells, r.documents) AS job (id, cells, document)
        WHERE NOT leaving.jobs @> job.id
        HAVING count(*) > 0
    ) staying
    RETURNING solved_at, game, winners, players, misere, count
)
INSERT INTO totals (day, game, winners, players, misere, count)
SELECT date_trunc('day', solved_at, 'UTC'), game, winners, players, misere, sum(count)
FROM (
    SELECT * FROM rest
    UNION ALL
    SELECT solved_at, game, winners, players, misere, -count FROM removed
) changes
GROUP BY 1, 2, 3, 4, 5;

-- name: results_page
-- Lists the history from below some time and job. A filter that is null lets everything pass.
-- The block is in the order for the sake of the indexes, so that only one block's results are sorted at a time.
SELECT job_id, solved_at
FROM result_rows
WHERE (@game::text IS NULL OR game = @game)
    AND (@winner::smallint IS NULL OR winners & @winner <> 0)
    AND (@tie::boolean IS NULL OR (winners & (winners - 1) <> 0) = @tie)
    AND (@players::smallint IS NULL OR players = @players)
    AND (@misere::boolean IS NULL OR misere = @misere)
    AND (@solver::text IS NULL OR solver = @solver)
    AND (@moves::text IS NULL OR moves = @moves AND moves_hash = @moves_hash)
    AND (@min_cells::bigint IS NULL OR most_cells >= @min_cells AND cells >= @min_cells)
    AND (@max_cells::bigint IS NULL OR least_cells <= @max_cells AND cells <= @max_cells)
    AND solved_at >= @since
    AND (solved_at, block) <= (@below_time, @below_job::bigint >> 10)
    AND (solved_at, job_id) < (@below_time, @below_job)
ORDER BY solved_at DESC, block DESC, job_id DESC
LIMIT @limit;

-- name: results_page_of_batches
-- The same, for the solved items of some batches. It goes through the commits that stored results among
-- those batches' jobs, and keeps the results of each that the batches name. If the planner could see the limit,
-- it would expect a full page among the newest results, and go through all of those to find an old batch.
WITH commits AS (
    SELECT DISTINCT solved_at, block
    FROM items i
    JOIN results r ON r.block = i.job_block AND r.last_job >= i.first_job AND r.first_job <= i.last_job
    WHERE i.batch_id = ANY(@batches::bigint[])
        AND solved_at >= @since
        AND (solved_at, block) <= (@below_time, @below_job::bigint >> 10)
    ORDER BY solved_at DESC, block DESC
)
SELECT found.job_id, c.solved_at
FROM commits c
CROSS JOIN LATERAL (
    SELECT job_id
    FROM result_rows
    WHERE solved_at = c.solved_at AND block = c.block
        AND (@game::text IS NULL OR game = @game)
        AND (@winner::smallint IS NULL OR winners & @winner <> 0)
        AND (@tie::boolean IS NULL OR (winners & (winners - 1) <> 0) = @tie)
        AND (@players::smallint IS NULL OR players = @players)
        AND (@misere::boolean IS NULL OR misere = @misere)
        AND (@solver::text IS NULL OR solver = @solver)
        AND (@moves::text IS NULL OR moves = @moves AND moves_hash = @moves_hash)
        AND (@min_cells::bigint IS NULL OR cells >= @min_cells)
        AND (@max_cells::bigint IS NULL OR cells <= @max_cells)
        AND (solved_at, job_id) < (@below_time, @below_job)
    INTERSECT
    SELECT unnest(i.job_ids)
    FROM items i
    JOIN slices s ON s.id = i.slice_id
    WHERE i.job_block = c.block AND i.batch_id = ANY(@batches) AND s.state = 'solved'
) found
ORDER BY c.solved_at DESC, c.block DESC, found.job_id DESC
LIMIT (SELECT @limit::int);
