-- The tables that grow by the item have no foreign keys: checking one costs
-- about as much as storing the row. The store keeps them consistent.

-- A job is one distinct input. Its hash has the schema's only index that grows
-- at random; everything else refers to the job by id.
CREATE TABLE IF NOT EXISTS jobs (
    id         bigint GENERATED ALWAYS AS IDENTITY (CACHE 1000) PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now(),
    text_bytes bigint NOT NULL, -- of the canonical text, uncompressed
    blob_id    bigint,          -- holds the text's start, if it is 1 MiB or longer
    hash       bytea NOT NULL UNIQUE,
    game       text NOT NULL,
    input      json NOT NULL,
    tail       bytea NOT NULL   -- the text after the blob: plain, or one zstd frame
);
ALTER TABLE jobs ALTER COLUMN tail SET STORAGE EXTERNAL;

-- A blob is written before its text's hash is known, and expires unless a job takes it.
CREATE TABLE IF NOT EXISTS blobs (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    expires_at timestamptz
);
CREATE INDEX IF NOT EXISTS blobs_expiring ON blobs (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE IF NOT EXISTS blob_pieces (
    blob_id bigint NOT NULL REFERENCES blobs ON DELETE CASCADE,
    number  integer NOT NULL,
    data    bytea NOT NULL, -- 1 MiB of text as one zstd frame
    PRIMARY KEY (blob_id, number)
);
ALTER TABLE blob_pieces ALTER COLUMN data SET STORAGE EXTERNAL;

-- A result carries the traits of its game, so that filters need no join.
CREATE TABLE IF NOT EXISTS results (
    job_id         bigint PRIMARY KEY,
    solved_at      timestamptz NOT NULL DEFAULT now(), -- first; a newer solver keeps it
    cells          bigint,            -- boards only
    moves_key      bigint,            -- stones only: the start of the SHA-256 of "1,3,4"
    solver_version smallint NOT NULL,
    winners        smallint NOT NULL, -- bit 0 is player 1
    players        smallint,          -- boards only
    misere         boolean,           -- stones only
    game           text NOT NULL,
    result         json NOT NULL
);
CREATE INDEX IF NOT EXISTS results_history ON results (solved_at, job_id);
