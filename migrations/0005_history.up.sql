-- The processes of schema 3 go on writing during an upgrade. So whatever must
-- follow every write is a trigger or an index on an expression, and a new column may be left empty.

-- Give way, rather than have every query queue behind this while a backup holds the tables.
SET LOCAL lock_timeout = '500ms';

---- Batches: labels, and endings that have yet to be announced.

ALTER TABLE batches
    ADD COLUMN IF NOT EXISTS labels    text[] NOT NULL DEFAULT '{}',
    ADD COLUMN IF NOT EXISTS announced boolean NOT NULL DEFAULT true,   -- its last ending has had its event
    ADD COLUMN IF NOT EXISTS purging   boolean NOT NULL DEFAULT false;  -- it is being deleted with its jobs
ALTER TABLE batches ALTER COLUMN announced SET DEFAULT false;
UPDATE batches SET announced = false WHERE id > 0 AND (state = 'receiving' OR id IN (SELECT batch_id FROM slices WHERE state = 'pending'));

CREATE OR REPLACE FUNCTION forget_announcement() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.announced := false;
    RETURN NEW;
END $$;
CREATE OR REPLACE TRIGGER forget_announcement BEFORE UPDATE OF state ON batches
    FOR EACH ROW WHEN (NEW.changed_at <> OLD.changed_at) EXECUTE FUNCTION forget_announcement();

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

CREATE OR REPLACE FUNCTION forget_feed_number() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.feed_number := NULL;
    RETURN NEW;
END $$;
CREATE OR REPLACE TRIGGER forget_feed_number BEFORE UPDATE OF state ON slices
    FOR EACH ROW WHEN (OLD.feed_number IS NOT NULL AND NEW.state <> OLD.state) EXECUTE FUNCTION forget_feed_number();

---- Names, as they are searched. ICU knows the case of every letter, whatever the database's locale, but is slow.
---- Keys are in capitals, since the small form of a Greek sigma depends on what follows it.
---- They are made from the small form, which joins the few letters that have two capitals, such as the German sharp s.

DO $$
BEGIN
    EXECUTE format('CREATE OR REPLACE FUNCTION name_key(name text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
        RETURN CASE WHEN octet_length(name) = length(name) THEN upper(name COLLATE "C") ELSE upper(lower(name COLLATE %I)) COLLATE "C" END',
        CASE WHEN to_regcollation('"und-x-icu"') IS NULL THEN 'default' ELSE 'und-x-icu' END);
END $$;

CREATE OR REPLACE FUNCTION last_part_key(name text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN name_key(split_part(name, '/', -1));
CREATE OR REPLACE FUNCTION folder_key(name text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN name_key(left(name, length(name) - length(split_part(name, '/', -1))));

-- A run is some items in a row, of which only the first is in an index of names. That one has
-- the length of the run, and the others zero. Null is a run of one.
ALTER TABLE items
    ADD COLUMN IF NOT EXISTS folder_run smallint, -- of the items of one folder
    ADD COLUMN IF NOT EXISTS file_run   smallint; -- of the numbered games of one file

-- A shelf is a stretch of the list of all items, which has the newest batch first, and each in upload order.
CREATE TABLE IF NOT EXISTS shelves (
    id        integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    batch_id  bigint NOT NULL, index     bigint NOT NULL, -- of its first item
    end_batch bigint NOT NULL, end_index bigint NOT NULL, -- where the shelf before it starts
    stale     boolean NOT NULL DEFAULT false              -- its keys may be out of date
);
-- A row leads to some items in a row. The store says what its key is made of.
CREATE TABLE IF NOT EXISTS shelf_keys (
    batch_id bigint NOT NULL, index bigint NOT NULL, shelf integer NOT NULL, items smallint NOT NULL, key text COLLATE "C" NOT NULL
);
CREATE INDEX IF NOT EXISTS shelf_keys_by_key ON shelf_keys (shelf, key);
-- The key is spelt otherwise here, so that the planner cannot take one index for the other.
CREATE INDEX IF NOT EXISTS shelf_keys_by_bookcase ON shelf_keys ((shelf >> 5), (key || ''));

-- Stretches of items whose shelves have yet to be marked stale. A writer appends here, and so never waits for a shelf.
CREATE TABLE IF NOT EXISTS shelf_changes (batch_id bigint NOT NULL, first_index bigint NOT NULL, last_index bigint NOT NULL);
CREATE OR REPLACE FUNCTION note_shelf_change() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_TABLE_NAME = 'batches' THEN
        INSERT INTO shelf_changes VALUES (OLD.id, 0, 1::bigint << 62);
    ELSIF NEW.batch_id > 0 THEN
        INSERT INTO shelf_changes VALUES (NEW.batch_id, NEW.first_index, NEW.last_index);
    END IF;
    RETURN NULL;
END $$;
REVOKE EXECUTE ON FUNCTION note_shelf_change FROM PUBLIC;
CREATE OR REPLACE TRIGGER note_lost_batch AFTER DELETE ON batches FOR EACH ROW EXECUTE FUNCTION note_shelf_change();
-- A key does not tell pending from solved, and an item is invalid from the start.
CREATE OR REPLACE TRIGGER note_split_off AFTER INSERT ON slices FOR EACH ROW
    WHEN (NEW.state IN ('failed', 'cancelled')) EXECUTE FUNCTION note_shelf_change();
CREATE OR REPLACE TRIGGER note_new_state AFTER UPDATE OF state ON slices FOR EACH ROW
    WHEN (NEW.state <> OLD.state AND (OLD.state, NEW.state) <> ('pending', 'solved')) EXECUTE FUNCTION note_shelf_change();

---- Results fall into groups of equal traits, and are summed by group and time.

CREATE OR REPLACE FUNCTION result_group(game text, winners smallint, players smallint, misere boolean, cells bigint)
    RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN hashtextextended(game, 0) # (coalesce(cells, 0) << 16) # (winners::bigint << 6) # (coalesce(players, 0)::bigint << 2) # coalesce(misere::int + 1, 0)::bigint;

-- A row counts results solved from its solved_at on, for its width; several rows may share the count. Most columns are named like theirs.
-- Boards have too many sizes for a row each, so a row lists them, and any range of them is the difference of two running totals.
-- Lists are slow to open unless they fit in their row's page. So they have 32 bits an entry, and three rows of 1,000 are cut off a long one.
CREATE TABLE IF NOT EXISTS sums_by_time (
    width interval NOT NULL, solved_at timestamptz NOT NULL, results bigint NOT NULL, base bigint NOT NULL, before integer NOT NULL,
    winners smallint NOT NULL, players smallint, misere boolean, game text NOT NULL,
    sizes integer[] NOT NULL, -- their cells beyond the base, ascending; no cells count as zero
    up_to integer[] NOT NULL  -- how many have at most that size, counted on from before
);
ALTER TABLE sums_by_time ALTER COLUMN sizes SET STORAGE EXTERNAL, ALTER COLUMN up_to SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);
CREATE INDEX IF NOT EXISTS sums_in_order ON sums_by_time (width, solved_at, winners, players);

-- A volume has the keys of one group's results, from some time until the next volume starts. A group's first volume has no row, and the group
-- for an id. Writers share the lock (1128352077, 3) before they look here, and a new volume starts after every result: so none ever changes its volume.
CREATE TABLE IF NOT EXISTS volumes (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    result_group bigint NOT NULL,
    since        timestamptz NOT NULL,
    UNIQUE (result_group, since)
);
CREATE OR REPLACE FUNCTION volume_at(of_group bigint, at timestamptz) RETURNS bigint LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN coalesce((SELECT id FROM volumes WHERE result_group = of_group AND since <= at ORDER BY since DESC LIMIT 1), of_group);
END $$;

-- Every game may have a key of its own, so this table is both their sums and their index, and writers only append to it. A row lists
-- results from solved_at to last_at, in that order; a negative one takes some back. Those marked to_merge, a sample of all, get their key tidied.
CREATE TABLE IF NOT EXISTS sums_by_key (
    solved_at timestamptz NOT NULL DEFAULT now(), last_at timestamptz NOT NULL DEFAULT now(), results bigint NOT NULL, volume bigint NOT NULL, moves_key bigint NOT NULL,
    key_text text COLLATE "C" NOT NULL, -- the start of what the key stands for
    to_merge boolean NOT NULL,
    job_ids  bigint[] NOT NULL,
    times    timestamptz[] -- of those; may be null if they are all solved_at
);
ALTER TABLE sums_by_key ALTER COLUMN job_ids SET STORAGE EXTERNAL, ALTER COLUMN times SET STORAGE EXTERNAL,
    SET (autovacuum_vacuum_scale_factor = 0.01, vacuum_index_cleanup = on);
-- Merged rows leave dead entries among those of the most asked keys. In order of time, these would fill page after page until a vacuum.
-- So a key's entries are scattered, and new ones take the room of the dead. The table is vacuumed early as well.
CREATE INDEX IF NOT EXISTS sums_by_key_text ON sums_by_key (volume, key_text, moves_key, hashint8(job_ids[1]), last_at, solved_at) WITH (deduplicate_items = off);
CREATE INDEX IF NOT EXISTS sums_to_merge ON sums_by_key (volume, key_text) WHERE to_merge;

-- moves_of returns the moves of a job's input, as a filter spells them.
CREATE OR REPLACE FUNCTION moves_of(input json) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN coalesce(translate(input ->> 'moves', '[] ', ''), 'any');

-- For sums_by_time, a writer appends here, and so never waits for another. fold_changes moves the rows there.
DO $$
BEGIN
    CREATE TYPE result_change AS (solved_at timestamptz, results bigint, cells bigint, winners smallint, players smallint, misere boolean, game text);
EXCEPTION WHEN duplicate_object THEN NULL;
END $$;
CREATE TABLE IF NOT EXISTS result_changes (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    changes result_change[] NOT NULL
);
ALTER TABLE result_changes ALTER COLUMN changes SET STORAGE EXTERNAL;

-- These two run as their owner, since a role of the released workers may have no grant on the new tables.
CREATE OR REPLACE FUNCTION note_changes() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
DECLARE
    sign integer := TG_ARGV[0];
BEGIN
    INSERT INTO result_changes (changes)
    SELECT array_agg(change) FROM (
        SELECT (date_bin('200 ms', solved_at, 'epoch'), count(*) * sign, cells, winners, players, misere, game)::result_change change
        FROM changed GROUP BY date_bin('200 ms', solved_at, 'epoch'), cells, winners, players, misere, game
    ) c HAVING count(*) > 0;
    IF current_setting('cairn.listing_keys', true) = 'on' THEN
        RETURN NULL;
    END IF;
    PERFORM pg_advisory_xact_lock_shared(1128352077, 3) FROM changed WHERE moves_key IS NOT NULL LIMIT 1;
    INSERT INTO sums_by_key
    SELECT solved_at, solved_at, cardinality(job_ids) * sign, volume_at(of_group, solved_at), moves_key,
        left(moves_of(j.input), 256), sign < 0 OR random() * 64 < 1 + cardinality(job_ids) / 16, job_ids
    FROM (
        SELECT array_agg(job_id) job_ids, moves_key, solved_at, result_group(game, winners, players, misere, cells) of_group
        FROM changed WHERE moves_key IS NOT NULL GROUP BY 2, 3, 4
    ) c, LATERAL (SELECT input FROM jobs WHERE id = job_ids[1] OFFSET 0) j;
    RETURN NULL;
END $$;

-- A result that goes with its job is taken from sums_by_key here, while the job can still tell its text.
CREATE OR REPLACE FUNCTION note_lost_key() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(1128352077, 3);
    INSERT INTO sums_by_key
    SELECT solved_at, solved_at, -1, volume_at(result_group(game, winners, players, misere, cells), solved_at), moves_key,
        left(moves_of(OLD.input), 256), true, ARRAY[job_id]
    FROM results WHERE job_id = OLD.id AND moves_key IS NOT NULL;
    RETURN OLD;
END $$;

REVOKE EXECUTE ON FUNCTION note_changes, note_lost_key FROM PUBLIC;

-- A newer solver may name another winner. The slices of its items are then counted afresh.
CREATE OR REPLACE FUNCTION forget_tallies() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    UPDATE slices SET tally = NULL WHERE id = ANY(ARRAY(SELECT DISTINCT slice_id FROM items WHERE job_id = NEW.job_id)) AND tally IS NOT NULL;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER note_lost_key BEFORE DELETE ON jobs FOR EACH ROW EXECUTE FUNCTION note_lost_key();
CREATE OR REPLACE TRIGGER note_inserts AFTER INSERT ON results REFERENCING NEW TABLE AS changed EXECUTE FUNCTION note_changes(1);
CREATE OR REPLACE TRIGGER note_deletes AFTER DELETE ON results REFERENCING OLD TABLE AS changed EXECUTE FUNCTION note_changes('-1');
CREATE OR REPLACE TRIGGER note_updates_from AFTER UPDATE ON results REFERENCING OLD TABLE AS changed EXECUTE FUNCTION note_changes('-1');
CREATE OR REPLACE TRIGGER note_updates_to AFTER UPDATE ON results REFERENCING NEW TABLE AS changed EXECUTE FUNCTION note_changes(1);
CREATE OR REPLACE TRIGGER forget_tallies AFTER UPDATE OF winners ON results
    FOR EACH ROW WHEN (NEW.winners <> OLD.winners) EXECUTE FUNCTION forget_tallies();

-- fold_changes adds up to so many rows of result_changes to the sums, and returns how many it did.
-- The widths of sums_by_time are also in the store.
--
-- A new row absorbs the short rows that it adds to, and the long ones by a chance that falls with their length. So a
-- fold costs a few times its own size, and the rows of one count stay few. Rows that cancel out are always absorbed,
-- and otherwise none whose totals might overflow. Rows of one width are stored together, as they are read.
CREATE OR REPLACE FUNCTION fold_changes(most integer) RETURNS integer LANGUAGE plpgsql SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$
DECLARE
    ids bigint[];
BEGIN
    IF (SELECT min(id) FROM result_changes) IS NULL THEN
        RETURN 0;
    END IF;
    PERFORM pg_advisory_xact_lock(1128352077, 0);
    ids := ARRAY(SELECT id FROM result_changes ORDER BY id LIMIT most);
    WITH taken AS (
        DELETE FROM result_changes WHERE id = ANY(ids) RETURNING changes
    ), fresh AS (
        SELECT width, date_bin(width, solved_at, 'epoch') solved_at, winners, players, misere, game, coalesce(cells, 0) >> 31 << 31 AS base,
            sum(results) results, array_agg(coalesce(cells, 0) % (1::bigint << 31)) sizes, array_agg(results) counts, 16 * greatest(count(*), 64) / (1 - random()) AS most_bytes
        FROM taken, unnest(changes) c, unnest('{512 days, 64 days, 8 days, 1 day, 1 hour, 2 min, 4 s, 200 ms}'::interval[]) width GROUP BY 1, 2, 3, 4, 5, 6, 7
    ), joined AS (
        SELECT *, ARRAY(
            SELECT ctid FROM (
                SELECT ctid, results, pg_column_size(sizes) bytes, sum(results) OVER () total FROM sums_by_time
                WHERE (width, solved_at, winners, game, base) = (f.width, f.solved_at, f.winners, f.game, f.base) AND (players, misere) IS NOT DISTINCT FROM (f.players, f.misere)
            ) old WHERE bytes <= most_bytes AND abs(results) < 1e7 OR total + f.results = 0
        ) absorbed FROM fresh f
    ), removed AS (
        DELETE FROM sums_by_time WHERE ctid = ANY(ARRAY(SELECT unnest(absorbed) FROM joined))
    )
    INSERT INTO sums_by_time
    SELECT width, solved_at, list.up_to[last] - before, base, before, winners, players, misere, game, list.sizes[first:last], list.up_to[first:last]
    FROM joined j, LATERAL (
        SELECT count(*)::int length, array_agg(size) sizes, array_agg(up_to) up_to FROM (
            SELECT size, (sum(sum(n)) OVER (ORDER BY size))::bigint up_to FROM (
                SELECT unnest(j.sizes) size, unnest(j.counts) n
                UNION ALL
                SELECT size, up_to - below FROM (
                    SELECT unnest(sizes) size, unnest(up_to) up_to, unnest(before || trim_array(up_to, 1)) below FROM sums_by_time WHERE ctid = ANY(absorbed)
                ) old
            ) n GROUP BY size HAVING sum(n) <> 0 ORDER BY size
        ) n
    ) list, generate_series(1, least(length, 3001), 1000) first, LATERAL (
        SELECT coalesce(list.up_to[first - 1], 0) AS before, CASE first WHEN 3001 THEN length ELSE least(first + 999, length) END AS last
    ) piece ORDER BY width, solved_at;
    RETURN cardinality(ids);
END $$;

---- Views for reports. Their columns are a promise.

CREATE OR REPLACE VIEW cairn_results AS
SELECT encode(j.hash, 'hex') AS hash, r.game, r.solved_at, r.result ->> 'answer' AS answer,
    ARRAY(SELECT player FROM generate_series(1, 9) player WHERE r.winners >> (player - 1) & 1 = 1) AS winners,
    j.input::jsonb AS input, r.result::jsonb AS result
FROM results r JOIN jobs j ON j.id = r.job_id;

CREATE OR REPLACE VIEW cairn_items AS
SELECT b.public_id AS batch, i.index, i.name, s.state, s.cached, encode(j.hash, 'hex') AS hash
FROM batches b JOIN items i ON i.batch_id = b.id JOIN slices s ON s.id = i.slice_id LEFT JOIN jobs j ON j.id = i.job_id
WHERE b.public_id IS NOT NULL;

CREATE OR REPLACE VIEW cairn_batches AS
SELECT b.public_id AS id, b.name, b.labels, CASE WHEN b.state = 'running' AND s.pending IS NOT TRUE THEN 'done' ELSE b.state END AS state, b.created_at,
    CASE WHEN b.state <> 'receiving' AND s.pending IS NOT TRUE THEN greatest(b.changed_at, s.changed_at) END AS finished_at
FROM batches b, LATERAL (SELECT bool_or(state = 'pending') pending, max(changed_at) changed_at FROM slices WHERE batch_id = b.id) s
WHERE b.public_id IS NOT NULL;
