-- The operator's own solvers. A name stands for one file for ever, since answers are cached under it.

CREATE TABLE IF NOT EXISTS solvers (
    name         text COLLATE "C" PRIMARY KEY,
    sha256       text NOT NULL, -- of the program's file, in hex
    memory_bytes bigint NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now()
);
