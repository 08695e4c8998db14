-- Cancels the items of the cancelled batches of history.sql, which are a quarter of all. Then a name, a hash and a state can each be common and yet never meet.
UPDATE slices SET state = 'cancelled' WHERE batch_id IN (SELECT id FROM batches WHERE state = 'cancelled')
