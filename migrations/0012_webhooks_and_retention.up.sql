---- A receiver that takes no events is paused, and its events are kept.

ALTER TABLE webhooks
    -- Null unless it is paused. Then it is gone (it answered 410), failing (for three days) or restored (from a backup).
    ADD COLUMN IF NOT EXISTS paused_reason    text,
    ADD COLUMN IF NOT EXISTS resumed_at       timestamptz,
    ADD COLUMN IF NOT EXISTS failing_for      interval,    -- of Cairn's running time. Null unless its last call failed
    ADD COLUMN IF NOT EXISTS retry_after      timestamptz, -- it has asked not to be called before this
    ADD COLUMN IF NOT EXISTS dropped_events   bigint NOT NULL DEFAULT 0, -- the oldest, beyond the most that are kept
    ADD COLUMN IF NOT EXISTS old_secret       text,        -- after a rotation, it also signs for a while
    ADD COLUMN IF NOT EXISTS old_secret_until timestamptz;

-- These times order the events, so those of one transaction must differ.
ALTER TABLE deliveries
    ALTER COLUMN created_at SET DEFAULT clock_timestamp(),
    ALTER COLUMN due_at SET DEFAULT clock_timestamp();
CREATE INDEX IF NOT EXISTS deliveries_oldest_first ON deliveries (webhook_id, created_at);

-- A receiver in a restored copy must not be called. An earlier schema could not pause it, so the restore left a mark.
UPDATE webhooks SET paused_reason = 'restored' WHERE (SELECT home FROM deployment) = 'restored';

---- The standing prune, which a background loop carries out.

-- It has one row, or none while it is off.
CREATE TABLE IF NOT EXISTS retention (
    only_row      boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    age           interval NOT NULL,
    age_as_given  text NOT NULL,
    except_labels text[] NOT NULL,
    set_at        timestamptz NOT NULL DEFAULT now(),
    pruned_at     timestamptz, -- when the last prune since then ended
    last_error    text         -- of that prune
);
