-- name: answered_question
-- The lock keeps a question from being given up while a new sweep comes to share it.
SELECT id FROM sweep_questions WHERE hash = @hash AND version >= @version AND finished ORDER BY id LIMIT 1 FOR SHARE;

-- name: add_question
INSERT INTO sweep_questions (hash, kind, version, options, subject, warnings, unsolved)
VALUES (@hash, @kind, @version, @options, coalesce(@subject::bytea, ''), coalesce(@warnings::json, '[]'), @rows)
RETURNING id;

-- name: add_sweep
INSERT INTO batches (
    sweep_id, question_id, fingerprint, name, folded_name, folded_last_part, labels, priority, idempotency_key, state,
    submitted_by
)
VALUES (
    @public_id, @question, @hash, @name, @folded_name, @folded_last_part, coalesce(@labels::text[], '{}'), @priority,
    @idempotency_key, 'running', @submitted_by
)
RETURNING id;

-- name: sweep_is_unfinished
-- The states are spelt as the index slices_of_same_sweep has them.
SELECT EXISTS (SELECT FROM slices WHERE sweep_hash = @hash AND state NOT IN ('solved', 'failed', 'cancelled'));

-- name: lend_priorities
WITH askers AS (
    SELECT sweep_hash, priority, max(batch_id) AS last_batch
    FROM slices
    WHERE sweep_hash IS NOT NULL AND state NOT IN ('solved', 'failed', 'cancelled')
    GROUP BY sweep_hash, priority
), hurried AS (
    SELECT s.id, askers.priority
    FROM askers
    JOIN slices s ON s.sweep_hash = askers.sweep_hash AND s.batch_id < askers.last_batch
    WHERE s.state NOT IN ('solved', 'failed', 'cancelled')
        AND array_position('{high,normal,low}', askers.priority) < array_position('{high,normal,low}', s.priority)
    FOR UPDATE OF s SKIP LOCKED
)
UPDATE slices SET priority = hurried.priority FROM hurried WHERE slices.id = hurried.id;

-- name: add_ranges_of_rows
-- Makes a slice of each range. One that starts out solved is cached.
-- The rest of a slice keeps that slice's priority.
INSERT INTO slices (batch_id, first_index, last_index, size, state, cached, needs, class, length, priority, sweep_hash)
SELECT b.id, first, beyond - 1, beyond - first, @state, @state = 'solved', @needs, @class, @length,
    coalesce((SELECT priority FROM slices WHERE id = @slice::bigint), b.priority), q.hash
FROM unnest(@firsts::bigint[], @beyonds::bigint[]) AS part (first, beyond)
JOIN batches b ON b.id = @batch
JOIN sweep_questions q ON q.id = b.question_id;

-- name: questions_of_sweeps
-- Each comes with the error of its sweep's first failed slice.
SELECT b.id, q.id, q.hash, q.kind, q.version, q.options, q.warnings, q.summary, q.unsolved,
    (SELECT error FROM slices WHERE batch_id = b.id AND state = 'failed' ORDER BY first_index LIMIT 1)
FROM batches b
JOIN sweep_questions q ON q.id = b.question_id
WHERE b.id = ANY(@batches::bigint[]);

-- name: question_is_answered
SELECT EXISTS (SELECT FROM sweep_questions WHERE hash = @hash AND version >= @version AND finished);

-- name: subject
SELECT subject FROM sweep_questions WHERE id = @question;

-- name: add_chunks
INSERT INTO sweep_rows (question_id, first_index, size, data)
SELECT @question, * FROM unnest(@firsts::bigint[], @sizes::int[], @data::bytea[]);

-- name: count_off_rows
-- This lock is the only one that a sweep's workers wait for, so it comes late in their commits.
UPDATE sweep_questions SET unsolved = unsolved - @rows WHERE id = @question RETURNING unsolved, summary;

-- name: save_summary
UPDATE sweep_questions SET summary = @summary, finished = @finished WHERE id = @question;

-- name: end_turn
-- Cuts a slice down to the rows before some index, and ends its lease. It has no items, and so no place in the feed.
UPDATE slices
SET state = @state, error = @error, errors = 0, last_index = @beyond::bigint - 1, size = @beyond::bigint - first_index,
    solve_seconds = @solve_seconds, changed_at = clock_timestamp(), feed_number = -1,
    lease_generation = lease_generation + 1, lease_until = NULL, worker = NULL
WHERE id = @slice;

-- name: restart_sweep
-- Gives a sweep a copy of its question, with no rows, and one slice for them all. The old question is given up.
WITH dropped AS (
    DELETE FROM slices WHERE batch_id = @batch RETURNING size
), copy AS (
    INSERT INTO sweep_questions (hash, kind, version, options, subject, warnings, unsolved)
    SELECT hash, kind, @version, options, subject, warnings, (SELECT sum(size) FROM dropped)
    FROM sweep_questions WHERE id = @question
    RETURNING id, hash, unsolved
), given_up AS (
    UPDATE sweep_questions SET hash = NULL WHERE id = @question
), moved AS (
    UPDATE batches SET question_id = (SELECT id FROM copy) WHERE id = @batch
)
INSERT INTO slices (batch_id, first_index, last_index, size, state, needs, class, length, priority, sweep_hash)
SELECT @batch, 0, unsolved - 1, unsolved, 'pending', @needs, @class, @length, @priority, hash FROM copy;

-- name: share_answer
-- Gives a sweep the answered question of another, and one cached slice for all rows. Its own question is given up.
WITH dropped AS (
    DELETE FROM slices WHERE batch_id = @batch RETURNING size
), given_up AS (
    UPDATE sweep_questions SET hash = NULL WHERE id = @question
), moved AS (
    UPDATE batches SET question_id = @answered WHERE id = @batch
)
INSERT INTO slices (batch_id, first_index, last_index, size, state, cached, needs, class, feed_number)
SELECT @batch, 0, sum(size) - 1, sum(size), 'solved', true, @needs, @class, -1 FROM dropped;

-- name: first_pending_row
-- The first row from some index on that is still being worked out, or null.
SELECT min(greatest(first_index, @from)) FROM slices
WHERE batch_id = @batch AND state = 'pending' AND last_index >= @from;

-- name: chunks
-- Starts with the chunk that has some index, or else with the next.
SELECT first_index, size, data
FROM sweep_rows
WHERE question_id = @question AND first_index + size > @from::bigint
    AND first_index >= (
        SELECT coalesce(max(first_index), 0) FROM sweep_rows WHERE question_id = @question AND first_index <= @from
    )
ORDER BY first_index
LIMIT @limit;

-- name: question_is_asked
SELECT true FROM sweep_questions WHERE id = @question AND hash IS NOT NULL;

-- name: drop_slices_of_sweep
DELETE FROM slices WHERE batch_id = @batch;

-- name: lock_question_of_sweep
SELECT FROM sweep_questions WHERE id = (SELECT question_id FROM batches WHERE id = @batch) FOR UPDATE;

-- name: give_up_question
-- Marks a sweep's question for removal, unless another sweep shares it.
UPDATE sweep_questions q SET hash = NULL
WHERE id = (SELECT question_id FROM batches WHERE id = @batch)
    AND NOT EXISTS (SELECT FROM batches WHERE question_id = q.id AND id <> @batch);

-- name: drop_unasked_rows
-- Removes some rows of a question that was given up, or else the question. It says whether there was one.
WITH unasked AS (
    SELECT id FROM sweep_questions WHERE hash IS NULL LIMIT 1
), first_rows AS (
    SELECT first_index FROM sweep_rows WHERE question_id = (SELECT id FROM unasked) ORDER BY first_index LIMIT 2000
), dropped_rows AS (
    DELETE FROM sweep_rows
    WHERE question_id = (SELECT id FROM unasked) AND first_index <= (SELECT max(first_index) FROM first_rows)
), dropped_question AS (
    DELETE FROM sweep_questions WHERE id = (SELECT id FROM unasked) AND NOT EXISTS (SELECT FROM first_rows)
)
SELECT EXISTS (SELECT FROM unasked);
