-- Cancels the items of the cancelled batches of history.sql, which are a quarter of all, and makes left/One.in invalid in each later batch.
-- Then a name, a hash and a state can each be common and yet never meet: because they lie apart, or although they take turns.
UPDATE slices SET state = 'cancelled' WHERE batch_id IN (SELECT id FROM batches WHERE state = 'cancelled');

WITH shrunk AS (
    UPDATE slices SET size = size - 1 WHERE batch_id > (SELECT max(id) FROM batches WHERE state = 'cancelled') AND size = 50 RETURNING batch_id
), added AS (
    INSERT INTO slices (batch_id, first_index, last_index, size, state, class) SELECT batch_id, 1, 1, 1, 'invalid', 0 FROM shrunk RETURNING id, batch_id
)
UPDATE items i SET slice_id = a.id, job_id = NULL, error = '{"code":"invalid_input","message":"not a game"}' FROM added a WHERE i.batch_id = a.batch_id AND index = 1;
-- No item becomes invalid in a real history, so no trigger has noted these.
UPDATE shelves SET stale = true WHERE batch_id > (SELECT max(id) FROM batches WHERE state = 'cancelled')
