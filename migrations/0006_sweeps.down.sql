DELETE FROM slices WHERE batch_id IN (SELECT id FROM batches WHERE sweep_id IS NOT NULL);
DELETE FROM batches WHERE sweep_id IS NOT NULL;
ALTER TABLE batches DROP COLUMN IF EXISTS sweep_id, DROP COLUMN IF EXISTS question_id;
DROP TABLE IF EXISTS sweep_rows, sweep_questions;
