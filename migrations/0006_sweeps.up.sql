-- Give way, rather than have every query queue behind this while a backup holds the tables.
SET LOCAL lock_timeout = '500ms';

-- A question and how far its answer has come. The sweep that first asked it fills it in; once it is whole, later ones share it.
CREATE TABLE IF NOT EXISTS sweep_questions (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash     bytea,            -- null once no sweep has it, and its rows are being removed
    kind     text NOT NULL,
    version  integer NOT NULL, -- of its solver
    options  json NOT NULL,
    subject  bytea NOT NULL,   -- a map's cells, row after row
    warnings json NOT NULL,
    unsolved bigint NOT NULL,  -- rows
    summary  json NOT NULL DEFAULT '{}',
    rechosen boolean NOT NULL DEFAULT false -- the summary's best rows have been chosen over all rows
);
CREATE INDEX IF NOT EXISTS sweep_questions_by_hash ON sweep_questions (hash);

-- Consecutive rows, packed into just under a page.
CREATE TABLE IF NOT EXISTS sweep_rows (
    question_id bigint NOT NULL,
    first_index bigint NOT NULL,
    size        integer NOT NULL,
    data        bytea NOT NULL,
    PRIMARY KEY (question_id, first_index)
);
ALTER TABLE sweep_rows ALTER COLUMN data SET STORAGE PLAIN;

-- To the queue a sweep is a batch, whose slices are ranges of rows and have no items.
-- It has no public_id, which hides it from the processes of schema 3.
ALTER TABLE batches
    ADD COLUMN IF NOT EXISTS sweep_id    text,
    ADD COLUMN IF NOT EXISTS question_id bigint;
