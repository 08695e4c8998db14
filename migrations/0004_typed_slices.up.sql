-- Give way, rather than have every query queue behind this while a backup holds the tables.
SET LOCAL lock_timeout = '500ms';

-- A slice whose class is negative is hidden from the processes of schema 3,
-- which take only the classes that they know. Its size is the absolute value.
ALTER TABLE slices
    -- The skill that a worker must have: a kind of work, and then any detail, as in games/stones/2.
    ADD COLUMN IF NOT EXISTS needs         text NOT NULL DEFAULT 'games',
    ADD COLUMN IF NOT EXISTS overstayed    boolean NOT NULL DEFAULT false, -- known not to be quick
    ADD COLUMN IF NOT EXISTS errors        integer NOT NULL DEFAULT 0,     -- attempts that ended in one
    ADD COLUMN IF NOT EXISTS retry_at      timestamptz,                    -- not to be tried before
    ADD COLUMN IF NOT EXISTS worker        text,                           -- of the last lease
    ADD COLUMN IF NOT EXISTS leased_at     timestamptz,
    ADD COLUMN IF NOT EXISTS solve_seconds double precision NOT NULL DEFAULT 0;

ALTER TABLE workers
    ADD COLUMN IF NOT EXISTS skills           text[] NOT NULL DEFAULT '{}',
    ADD COLUMN IF NOT EXISTS open_class       integer, -- the largest that its long solves leave room for
    ADD COLUMN IF NOT EXISTS items_per_second double precision NOT NULL DEFAULT 0;

-- Which database the id was made for. A restored copy finds another's here, and takes an id of its own.
ALTER TABLE deployment ADD COLUMN IF NOT EXISTS home text;

-- hold_slice locks a leased slice, or ends the transaction if the lease is lost.
-- So the statements that follow it can be sent without waiting for its answer.
CREATE OR REPLACE FUNCTION hold_slice(slice bigint, lease integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM slices WHERE id = slice AND generation = lease FOR UPDATE;
    IF NOT FOUND THEN
        RAISE 'the lease on slice % is lost', slice USING ERRCODE = 'CA001';
    END IF;
END $$;
