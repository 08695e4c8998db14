---- Batches: labels, and endings that have yet to be announced.

ALTER TABLE batches
    ADD COLUMN IF NOT EXISTS labels    text[] NOT NULL DEFAULT '{}',
    ADD COLUMN IF NOT EXISTS announced boolean NOT NULL DEFAULT true,   -- its last ending has had its event
    ADD COLUMN IF NOT EXISTS purging   boolean NOT NULL DEFAULT false;  -- it is being deleted with its jobs
ALTER TABLE batches ALTER COLUMN announced SET DEFAULT false;
UPDATE batches SET announced = false WHERE id > 0 AND (state = 'receiving' OR id IN (SELECT batch_id FROM slices WHERE state = 'pending'));

CREATE TABLE IF NOT EXISTS webhooks (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name          text NOT NULL UNIQUE,
    url           text NOT NULL,
    secret        text NOT NULL,
    labels        text[] NOT NULL, -- a batch must have them all
    last_error    text,
    last_error_at timestamptz
);

-- The outbox. A row is deleted once its receiver has taken it, or it is given up.
CREATE TABLE IF NOT EXISTS deliveries (
    webhook_id bigint NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    event_id   text NOT NULL,
    body       bytea NOT NULL,
    attempts   integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT now(),
    due_at     timestamptz NOT NULL DEFAULT now(), -- during a call, when that is taken for lost
    PRIMARY KEY (webhook_id, event_id)
);
CREATE INDEX IF NOT EXISTS deliveries_due ON deliveries (webhook_id, due_at);

---- The feed: slices are numbered after their ending has committed.

ALTER TABLE slices
    ADD COLUMN IF NOT EXISTS feed_number bigint,
    ADD COLUMN IF NOT EXISTS tally       integer[]; -- while solved: its items' wins by player, and then ties. Null if not yet counted

-- One row: the last number that was given.
CREATE TABLE IF NOT EXISTS feed (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    last_number bigint NOT NULL DEFAULT 0
);
INSERT INTO feed DEFAULT VALUES ON CONFLICT DO NOTHING;
