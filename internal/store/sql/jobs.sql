-- name: find_or_number_jobs
-- Gives each hash the id of its job, or else a new id. New ids rise in the order of the hashes.
WITH sent AS MATERIALIZED (
    SELECT place, (SELECT id FROM jobs WHERE jobs.hash = sent.hash) AS id
    FROM unnest(@hashes::bytea[]) WITH ORDINALITY AS sent (hash, place)
)
SELECT coalesce(id, nextval('jobs_id_seq')), id IS NULL AS is_new
FROM sent
ORDER BY place;

-- name: number_jobs
-- The same for so many jobs that are taken to be new.
SELECT nextval('jobs_id_seq'), true AS is_new
FROM generate_series(1, @count::int);

-- name: add_jobs
INSERT INTO jobs (id, hash, game, input, text_bytes, blob_id, tail)
SELECT id, hash, game, input, text_bytes, nullif(blob_id, 0), tail
FROM unnest(
    @jobs::bigint[], @hashes::bytea[], @games::text[], @inputs::json[],
    @text_bytes::bigint[], @blobs::bigint[], @tails::bytea[]
) AS job (id, hash, game, input, text_bytes, blob_id, tail);

-- name: job_statuses
-- Takes some ids, or one hash. Unless a job's result is current, one slice speaks for it:
-- a pending one, above all a leased one, or else the last to change.
SELECT j.id, j.hash, j.game, j.input, j.created_at, r.version, r.solved_at, r.document,
    s.state, s.error, coalesce(s.needs, ''), coalesce(s.class, 0), coalesce(s.length, ''),
    coalesce(s.priority, ''), (s.lease_until IS NULL)::int AS unleased, ((s.errors > 0) IS TRUE)::int AS retried
FROM jobs j
LEFT JOIN LATERAL (
    SELECT version, solved_at, documents[array_position(job_ids, j.id)] AS document
    FROM results
    WHERE block = j.id >> 10 AND j.id BETWEEN first_job AND last_job AND j.id = ANY(job_ids)
    LIMIT 1
) r ON true
LEFT JOIN LATERAL (
    SELECT s.*
    FROM items i
    JOIN slices s ON s.id = i.slice_id
    WHERE i.job_block = j.id >> 10 AND j.id BETWEEN i.first_job AND i.last_job AND j.id = ANY(i.job_ids)
        AND coalesce(r.version, 0) < coalesce((@versions::jsonb ->> j.game)::int, 1)
    ORDER BY s.state = 'pending' DESC, s.lease_until IS NULL, s.changed_at DESC
    LIMIT 1
) s ON true
WHERE j.id = ANY(@jobs::bigint[]) OR j.hash = @hash::bytea;

-- name: jobs_of_page
-- One input can take megabytes, and so can the answer to a custom game. So the inputs beyond the page's budget
-- come back null, and neither they nor their answers are ever read.
-- An input that Postgres has compressed is about as long as its game's text.
SELECT j.id, j.hash, j.game, j.created_at,
    CASE WHEN page.place = 1 OR sum(input.bytes + answer.bytes) OVER (ORDER BY page.place) <= @budget THEN j.input END
FROM unnest(@jobs::bigint[]) WITH ORDINALITY AS page (id, place)
JOIN jobs j ON j.id = page.id
CROSS JOIN LATERAL (
    SELECT CASE WHEN pg_column_compression(j.input) IS NULL THEN pg_column_size(j.input) ELSE j.text_bytes END
) AS input (bytes)
CROSS JOIN LATERAL (
    SELECT CASE WHEN j.game = 'custom' THEN (
        SELECT coalesce(max(answer_kib), 0) * 1024
        FROM results
        WHERE block = j.id >> 10 AND j.id BETWEEN first_job AND last_job AND answer_kib > 0 AND j.id = ANY(job_ids)
    ) ELSE 0 END
) AS answer (bytes)
WHERE j.id = ANY(@jobs)
ORDER BY page.place;

-- name: job_id
SELECT id FROM jobs WHERE hash = @hash;

-- name: hashes_between
SELECT hash FROM jobs WHERE hash BETWEEN @low AND @high ORDER BY hash LIMIT 2;

-- name: job_text
SELECT text_bytes, coalesce(blob_id, 0), tail FROM jobs WHERE hash = @hash;

-- name: jobs_of_slice
SELECT hash, game, text_bytes, coalesce(blob_id, 0), tail
FROM jobs
WHERE id = ANY(ARRAY(SELECT unnest(job_ids) FROM items WHERE slice_id = @slice))
ORDER BY id;

-- name: record_cache_hits
INSERT INTO cache_hits (job_id)
SELECT job_id FROM unnest(@jobs::bigint[]) AS job_id ORDER BY job_id
ON CONFLICT (job_id) DO UPDATE SET hit_at = now();
