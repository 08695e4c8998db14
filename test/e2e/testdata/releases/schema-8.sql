SELECT pg_catalog.set_config('search_path', '', false);
CREATE TYPE public.result_change AS (
	solved_at timestamp with time zone,
	results bigint,
	cells bigint,
	winners smallint,
	players smallint,
	misere boolean,
	game text
);
CREATE FUNCTION public.fold_changes(most integer) RETURNS integer
    LANGUAGE plpgsql
    SET search_path TO '$user', 'public'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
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
CREATE FUNCTION public.name_key(name text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE WHEN (octet_length(name) = length(name)) THEN upper((name COLLATE "C")) ELSE (upper(lower((name COLLATE "und-x-icu"))) COLLATE "C") END;
CREATE FUNCTION public.folder_key(name text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN public.name_key("left"(name, (length(name) - length(split_part(name, '/'::text, '-1'::integer)))));
CREATE FUNCTION public.forget_announcement() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    NEW.announced := false;
    RETURN NEW;
END $$;
CREATE FUNCTION public.forget_feed_number() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    NEW.feed_number := NULL;
    RETURN NEW;
END $$;
CREATE FUNCTION public.forget_tallies() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO '$user', 'public'
    AS $$
BEGIN
    UPDATE slices SET tally = NULL WHERE id = ANY(ARRAY(SELECT DISTINCT slice_id FROM items WHERE job_id = NEW.job_id)) AND tally IS NOT NULL;
    RETURN NULL;
END $$;
CREATE FUNCTION public.hold_slice(slice bigint, lease integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM FROM slices WHERE id = slice AND generation = lease FOR UPDATE;
    IF NOT FOUND THEN
        RAISE 'the lease on slice % is lost', slice USING ERRCODE = 'CA001';
    END IF;
END $$;
CREATE FUNCTION public.last_part_key(name text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN public.name_key(split_part(name, '/'::text, '-1'::integer));
CREATE FUNCTION public.moves_of(input json) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN COALESCE(translate((input ->> 'moves'::text), '[] '::text, ''::text), 'any'::text);
CREATE FUNCTION public.note_changes() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO '$user', 'public'
    AS $$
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
CREATE FUNCTION public.note_lost_key() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO '$user', 'public'
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(1128352077, 3);
    INSERT INTO sums_by_key
    SELECT solved_at, solved_at, -1, volume_at(result_group(game, winners, players, misere, cells), solved_at), moves_key,
        left(moves_of(OLD.input), 256), true, ARRAY[job_id]
    FROM results WHERE job_id = OLD.id AND moves_key IS NOT NULL;
    RETURN OLD;
END $$;
CREATE FUNCTION public.note_shelf_change() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO '$user', 'public'
    AS $$
BEGIN
    IF TG_TABLE_NAME = 'batches' THEN
        INSERT INTO shelf_changes VALUES (OLD.id, 0, 1::bigint << 62);
    ELSIF NEW.batch_id > 0 THEN
        INSERT INTO shelf_changes VALUES (NEW.batch_id, NEW.first_index, NEW.last_index);
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION public.result_group(game text, winners smallint, players smallint, misere boolean, cells bigint) RETURNS bigint
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ((((hashtextextended(game, (0)::bigint) # (COALESCE(cells, (0)::bigint) << 16)) # ((winners)::bigint << 6)) # ((COALESCE((players)::integer, 0))::bigint << 2)) # (COALESCE(((misere)::integer + 1), 0))::bigint);
CREATE FUNCTION public.volume_at(of_group bigint, at timestamp with time zone) RETURNS bigint
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
BEGIN
    RETURN coalesce((SELECT id FROM volumes WHERE result_group = of_group AND since <= at ORDER BY since DESC LIMIT 1), of_group);
END $$;
CREATE TABLE public.api_keys (
    hash bytea NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone,
    CONSTRAINT api_keys_role_check CHECK ((role = ANY (ARRAY['read'::text, 'submit'::text, 'admin'::text])))
);
CREATE TABLE public.batches (
    id bigint NOT NULL,
    public_id text,
    name text,
    priority text NOT NULL,
    state text NOT NULL,
    idempotency_key text,
    fingerprint bytea,
    warnings jsonb DEFAULT '[]'::jsonb NOT NULL,
    lease_until timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    changed_at timestamp with time zone DEFAULT now() NOT NULL,
    labels text[] DEFAULT '{}'::text[] NOT NULL,
    announced boolean DEFAULT false NOT NULL,
    purging boolean DEFAULT false NOT NULL,
    sweep_id text,
    question_id bigint,
    CONSTRAINT batches_priority_check CHECK ((priority = ANY (ARRAY['high'::text, 'normal'::text, 'low'::text]))),
    CONSTRAINT batches_state_check CHECK ((state = ANY (ARRAY['receiving'::text, 'running'::text, 'cancelled'::text, 'aborted'::text, 'deleted'::text])))
);
ALTER TABLE public.batches ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.batches_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.blob_pieces (
    blob_id bigint NOT NULL,
    number integer NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY public.blob_pieces ALTER COLUMN data SET STORAGE EXTERNAL;
CREATE TABLE public.blobs (
    id bigint NOT NULL,
    expires_at timestamp with time zone
);
ALTER TABLE public.blobs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.blobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.slices (
    id bigint NOT NULL,
    batch_id bigint NOT NULL,
    first_index bigint NOT NULL,
    last_index bigint NOT NULL,
    size integer NOT NULL,
    state text NOT NULL,
    cached boolean DEFAULT false NOT NULL,
    class integer NOT NULL,
    error jsonb,
    generation integer DEFAULT 0 NOT NULL,
    lease_until timestamp with time zone,
    queued_at timestamp with time zone,
    lapses integer DEFAULT 0 NOT NULL,
    alone boolean DEFAULT false NOT NULL,
    strikes integer DEFAULT 0 NOT NULL,
    changed_at timestamp with time zone DEFAULT now() NOT NULL,
    oldest_result timestamp with time zone,
    newest_result timestamp with time zone,
    needs text DEFAULT 'games'::text NOT NULL,
    overstayed boolean DEFAULT false NOT NULL,
    errors integer DEFAULT 0 NOT NULL,
    retry_at timestamp with time zone,
    worker text,
    leased_at timestamp with time zone,
    solve_seconds double precision DEFAULT 0 NOT NULL,
    feed_number bigint,
    tally integer[],
    CONSTRAINT slices_size_check CHECK ((size > 0)),
    CONSTRAINT slices_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'solved'::text, 'failed'::text, 'invalid'::text, 'cancelled'::text])))
);
CREATE VIEW public.cairn_batches AS
 SELECT b.public_id AS id,
    b.name,
    b.labels,
        CASE
            WHEN ((b.state = 'running'::text) AND (s.pending IS NOT TRUE)) THEN 'done'::text
            ELSE b.state
        END AS state,
    b.created_at,
        CASE
            WHEN ((b.state <> 'receiving'::text) AND (s.pending IS NOT TRUE)) THEN GREATEST(b.changed_at, s.changed_at)
            ELSE NULL::timestamp with time zone
        END AS finished_at
   FROM public.batches b,
    LATERAL ( SELECT bool_or((slices.state = 'pending'::text)) AS pending,
            max(slices.changed_at) AS changed_at
           FROM public.slices
          WHERE (slices.batch_id = b.id)) s
  WHERE (b.public_id IS NOT NULL);
CREATE TABLE public.items (
    batch_id bigint NOT NULL,
    index bigint NOT NULL,
    slice_id bigint NOT NULL,
    job_id bigint,
    file integer,
    name text,
    error json,
    folder_run smallint,
    file_run smallint
);
CREATE TABLE public.jobs (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    text_bytes bigint NOT NULL,
    blob_id bigint,
    hash bytea NOT NULL,
    game text NOT NULL,
    input json NOT NULL,
    tail bytea NOT NULL
);
ALTER TABLE ONLY public.jobs ALTER COLUMN tail SET STORAGE EXTERNAL;
CREATE VIEW public.cairn_items AS
 SELECT b.public_id AS batch,
    i.index,
    i.name,
    s.state,
    s.cached,
    encode(j.hash, 'hex'::text) AS hash
   FROM (((public.batches b
     JOIN public.items i ON ((i.batch_id = b.id)))
     JOIN public.slices s ON ((s.id = i.slice_id)))
     LEFT JOIN public.jobs j ON ((j.id = i.job_id)))
  WHERE (b.public_id IS NOT NULL);
CREATE TABLE public.results (
    job_id bigint NOT NULL,
    solved_at timestamp with time zone DEFAULT now() NOT NULL,
    cells bigint,
    moves_key bigint,
    solver_version smallint NOT NULL,
    winners smallint NOT NULL,
    players smallint,
    misere boolean,
    game text NOT NULL,
    result json NOT NULL
);
CREATE VIEW public.cairn_results AS
 SELECT encode(j.hash, 'hex'::text) AS hash,
    r.game,
    r.solved_at,
    (r.result ->> 'answer'::text) AS answer,
    ARRAY( SELECT player.player
           FROM generate_series(1, 9) player(player)
          WHERE ((((r.winners >> (player.player - 1)))::integer & 1) = 1)) AS winners,
    (j.input)::jsonb AS input,
    (r.result)::jsonb AS result
   FROM (public.results r
     JOIN public.jobs j ON ((j.id = r.job_id)));
CREATE TABLE public.deliveries (
    webhook_id bigint NOT NULL,
    event_id text NOT NULL,
    body bytea NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.deployment (
    only_row boolean DEFAULT true NOT NULL,
    id text DEFAULT "left"((gen_random_uuid())::text, 8) NOT NULL,
    reconciled_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    home text,
    CONSTRAINT deployment_only_row_check CHECK (only_row)
);
CREATE TABLE public.feed (
    only_row boolean DEFAULT true NOT NULL,
    last_number bigint DEFAULT 0 NOT NULL,
    CONSTRAINT feed_only_row_check CHECK (only_row)
);
ALTER TABLE public.jobs ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1000
);
CREATE TABLE public.result_changes (
    id bigint NOT NULL,
    changes public.result_change[] NOT NULL
);
ALTER TABLE ONLY public.result_changes ALTER COLUMN changes SET STORAGE EXTERNAL;
ALTER TABLE public.result_changes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.result_changes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.schema_migrations (
    version bigint NOT NULL,
    dirty boolean NOT NULL
);
CREATE TABLE public.shelf_changes (
    batch_id bigint NOT NULL,
    first_index bigint NOT NULL,
    last_index bigint NOT NULL
);
CREATE TABLE public.shelf_keys (
    batch_id bigint NOT NULL,
    index bigint NOT NULL,
    shelf integer NOT NULL,
    items smallint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.shelves (
    id integer NOT NULL,
    batch_id bigint NOT NULL,
    index bigint NOT NULL,
    end_batch bigint NOT NULL,
    end_index bigint NOT NULL,
    stale boolean DEFAULT false NOT NULL
);
ALTER TABLE public.shelves ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.shelves_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE SEQUENCE public.single_index
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER TABLE public.slices ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.slices_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.sums_by_key (
    solved_at timestamp with time zone DEFAULT now() NOT NULL,
    last_at timestamp with time zone DEFAULT now() NOT NULL,
    results bigint NOT NULL,
    volume bigint NOT NULL,
    moves_key bigint NOT NULL,
    key_text text NOT NULL COLLATE pg_catalog."C",
    to_merge boolean NOT NULL,
    job_ids bigint[] NOT NULL,
    times timestamp with time zone[]
)
WITH (autovacuum_vacuum_scale_factor='0.01', vacuum_index_cleanup='on');
ALTER TABLE ONLY public.sums_by_key ALTER COLUMN job_ids SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.sums_by_key ALTER COLUMN times SET STORAGE EXTERNAL;
CREATE TABLE public.sums_by_time (
    width interval NOT NULL,
    solved_at timestamp with time zone NOT NULL,
    results bigint NOT NULL,
    base bigint NOT NULL,
    before integer NOT NULL,
    winners smallint NOT NULL,
    players smallint,
    misere boolean,
    game text NOT NULL,
    sizes integer[] NOT NULL,
    up_to integer[] NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY public.sums_by_time ALTER COLUMN sizes SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.sums_by_time ALTER COLUMN up_to SET STORAGE EXTERNAL;
CREATE TABLE public.sweep_questions (
    id bigint NOT NULL,
    hash bytea,
    kind text NOT NULL,
    version integer NOT NULL,
    options json NOT NULL,
    subject bytea NOT NULL,
    warnings json NOT NULL,
    unsolved bigint NOT NULL,
    summary json DEFAULT '{}'::json NOT NULL,
    rechosen boolean DEFAULT false NOT NULL
);
ALTER TABLE public.sweep_questions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.sweep_questions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.sweep_rows (
    question_id bigint NOT NULL,
    first_index bigint NOT NULL,
    size integer NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY public.sweep_rows ALTER COLUMN data SET STORAGE PLAIN;
CREATE TABLE public.volumes (
    id bigint NOT NULL,
    result_group bigint NOT NULL,
    since timestamp with time zone NOT NULL
);
ALTER TABLE public.volumes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.volumes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.webhooks (
    id bigint NOT NULL,
    name text NOT NULL,
    url text NOT NULL,
    secret text NOT NULL,
    labels text[] NOT NULL,
    last_error text,
    last_error_at timestamp with time zone
);
ALTER TABLE public.webhooks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.webhooks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.workers (
    id text NOT NULL,
    version text NOT NULL,
    memory_bytes bigint NOT NULL,
    reserved_bytes bigint NOT NULL,
    concurrency integer NOT NULL,
    largest_class integer NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    skills text[] DEFAULT '{}'::text[] NOT NULL,
    open_class integer,
    items_per_second double precision DEFAULT 0 NOT NULL
);
INSERT INTO public.api_keys VALUES ('\xee834e3d6e9f0e05ee1a4cfeffd524d9003240522d7e85667f3bf13d9e83d8a1', 'fixture', 'submit', '2026-12-30 03:51:41.967666+00', NULL);
INSERT INTO public.batches VALUES (0, NULL, NULL, 'normal', 'running', NULL, NULL, '[]', NULL, '2026-12-30 03:51:41.789466+00', '2026-12-30 03:51:41.789466+00', '{}', true, false, NULL, NULL);
INSERT INTO public.batches VALUES (1, 'jhre55oyi2ms', 'everything', 'high', 'running', NULL, '\x8aaf9e6852b353c3b003b0283fe0eb8c2246bb3ba7df3c99d17281274fa4524d', '[{"code": "title_skipped", "line": 1, "name": "시험/1.in", "message": "skipped the title \"Input\""}]', NULL, '2026-12-30 03:51:42.077535+00', '2026-12-30 03:51:42.098818+00', '{a,b}', false, false, NULL, NULL);
INSERT INTO public.batches VALUES (2, NULL, NULL, 'normal', 'running', NULL, '\x9f1a8221ee0afb6fe72f16be2d28138dbb8b332b63771ee72545dd33afdae649', '[]', NULL, '2026-12-30 03:51:43.331349+00', '2026-12-30 03:51:43.331349+00', '{}', false, false, 'w2azjnxm3ghj', 1);
INSERT INTO public.batches VALUES (3, NULL, NULL, 'normal', 'running', NULL, '\x3182b4159b68da1b0aae5e049d6443ecf8923b4dac1ee8927d75fd465ad83eb3', '[]', NULL, '2026-12-30 03:51:43.340024+00', '2026-12-30 03:51:43.340024+00', '{}', false, false, 'zbl2v4aisqew', 2);
INSERT INTO public.batches VALUES (4, NULL, NULL, 'normal', 'running', NULL, '\x7659f716065f6bb3cd7152dc5b0f526a3692107455631e14e426ccb0a1ede33a', '[]', NULL, '2026-12-30 03:51:43.3448+00', '2026-12-30 03:51:43.3448+00', '{a}', false, false, 'fy6ru7vrjnlj', 3);
INSERT INTO public.batches VALUES (5, NULL, NULL, 'normal', 'running', NULL, '\x9822fafbd6042159618880bf35a4e9065e82bc8f9328f4165f7866a60b53a001', '[]', NULL, '2026-12-30 03:51:43.352612+00', '2026-12-30 03:51:43.352612+00', '{}', false, false, 'w2nabzd3t4hm', 4);
INSERT INTO public.batches VALUES (6, 'f2k7c6ojjoly', NULL, 'normal', 'running', NULL, '\x738d200495cd536545a780ba8dbef6c747ad25222e4721d34cfd1192698fc057', '[]', NULL, '2026-12-30 03:51:43.360332+00', '2026-12-30 03:51:43.363189+00', '{}', false, false, NULL, NULL);
INSERT INTO public.batches VALUES (7, 'oh2sxvghmwwm', NULL, 'normal', 'cancelled', NULL, '\x62e3d8b9d901f61ebb763e5f35ea30a137996bafad81a16c78f7dc7486e4c2da', '[]', NULL, '2026-12-30 03:51:43.680082+00', '2026-12-30 03:51:43.68394+00', '{}', false, false, NULL, NULL);
INSERT INTO public.batches VALUES (8, 'ztr5zuhpek43', NULL, 'normal', 'running', 'kept', '\x0475f769ec187233b6cfb8b5c82e24b6533372cb4f8a547ca333fd1cc6a71e84', '[]', NULL, '2026-12-30 03:51:43.685664+00', '2026-12-30 03:51:43.687264+00', '{}', false, false, NULL, NULL);
INSERT INTO public.batches VALUES (9, NULL, NULL, 'normal', 'running', NULL, '\xd5f4a58fbf84f10221756d4c02769abe2b3e655da7cec43d74624e745708521d', '[]', NULL, '2026-12-30 03:51:43.688201+00', '2026-12-30 03:51:43.688201+00', '{}', false, false, 'tdu7uv7pvv5n', 5);
INSERT INTO public.blob_pieces VALUES (1, 0, '\x28b52ffda40000100004020052c2070d90450d8019a973707ca6e70401f4a6bd47af02a09021429f5e43b243b60108006be8d3431d8c0715260f2a3c1e54833ca8c6785c85b7e32aafce2901740000000250000fcffd4fb5be028b5d056c00000002500010a5ff417abd82e0a78c00000003400093fd6177a143c870450200930e740000000240006bff337f517f60f6a911d4030002c40305e00324b40166666666666666660143a8207ee16be91b12f8ffff7f0601fe18c79f1f7f7efcf9f1e7c79f1f7f7efcf9f19e1f7f7efcf9f1e7c79f1f7f7efcf9f1e7c77b7efcf9f1e7c79f37fefcf8f3e3cf8f3f3fdef3e3cf8f3f3ffefcf8f3e3cf8f3f3ffefc78fdcf5708a820c2e443c02100305541740000000240002fff337f515f76f5a911940000000340001dfd45815087f03495520080d20174000000024000f4fe13025137a0f9577594000000034000e3fc0587a13f50a055810080aa0374000000024000b9fe337f510fcaf7577594000000034000a7fc4581508750b42a2001005507740000000240007ffe337f51df63e5ab23a4030003440266666666666666660143a8207ee1eba16712f8ffffff067f2cc69f1f7f7efcf9f1e7c79f1f7f7efcf9f19e1f7f7efcf9f1e7c79f1f7f7efcf9f1e7c77b7efcf9f1e7c79f37fefcf8f3e3cf8f3f3fdef3e3cf8f3f3ffefcf8f3e3cf8f3f3ffefc78fdcf5708a820c2df87809e00c05405017400000002400043fe337f51bf8de3ab239500000003400031fc45815087b0bb2a5b01005507d9fa603f');
INSERT INTO public.blobs OVERRIDING SYSTEM VALUE VALUES (1, NULL);
INSERT INTO public.deployment VALUES (true, '650e224d', '2026-12-30 03:51:43.009523+00', '7724939759811111447/16384');
INSERT INTO public.feed VALUES (true, 1798602703729256);
INSERT INTO public.items VALUES (1, 0, 1, 1, 0, '시험/1.in', NULL, 3, 3);
INSERT INTO public.items VALUES (1, 1, 2, NULL, 0, '시험/1.in#2', '{"code":"invalid_input","message":"unexpected character ''x'' (U+0078) in a row; a cell is ''.'', ''#'' or a castle from 1 to 9","line":10,"column":2}', 0, 0);
INSERT INTO public.items VALUES (1, 2, 1, 2, 0, '시험/1.in#3', NULL, 0, 0);
INSERT INTO public.items VALUES (1, 3, 1, 3, 1, 'large.in', NULL, NULL, NULL);
INSERT INTO public.items VALUES (1, 4, 3, 4, 2, 'heaps', NULL, NULL, 5);
INSERT INTO public.items VALUES (1, 5, 3, 5, 2, 'heaps#2', NULL, NULL, 0);
INSERT INTO public.items VALUES (1, 6, 4, 6, 2, 'heaps#3', NULL, NULL, 0);
INSERT INTO public.items VALUES (1, 7, 5, 7, 2, 'heaps#4', NULL, NULL, 0);
INSERT INTO public.items VALUES (1, 8, 7, 8, 2, 'heaps#5', NULL, NULL, 0);
INSERT INTO public.items VALUES (6, 0, 12, 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.items VALUES (0, 1, 13, 1001, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.items VALUES (7, 0, 14, 1002, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.items VALUES (8, 0, 15, 1003, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.items VALUES (8, 1, 15, 1004, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (6, '2026-12-30 03:51:42.092839+00', 22, NULL, '\x0e694e25943b40eb5ce6714851debe42acd6ead9554abc87dd8087d6dfe4335b', 'heaps', '{"heaps":["3","5","7"],"any_move":true,"misere":false}', '\x68656170733d332c352c37206d6f7665733d616e790a');
INSERT INTO public.jobs VALUES (2, '2026-12-30 03:51:42.092839+00', 15, NULL, '\x11814e06186b3a9c224b15807bf84612dddecac7322cb6d9d896e500c04ea324', 'expansion', '{"rows":1,"cols":4,"speeds":[1,1]}', '\x31203420320a3120310a312e2e320a');
INSERT INTO public.jobs VALUES (7, '2026-12-30 03:51:42.092839+00', 24, NULL, '\x3eb61b70263882962e92f9eeec05542c030cc92acfecf983b9a786a7f7bbf1af', 'range', '{"from":"1","to":"1000000000","moves":[1,2],"misere":false}', '\x312e2e31303030303030303030206d6f7665733d312c320a');
INSERT INTO public.jobs VALUES (3, '2026-12-30 03:51:42.092839+00', 1101130, 1, '\x5cb1542ce543eed9626a29f9d9b81503e57cf8823d0e8ce48facd2f111f42e16', 'expansion', '{"rows":1100,"cols":1000,"speeds":[1,1,1,1,1,1,1,1,1]}', '\x28b52ffd644acc5d040082430405e00f242e33745dd7755dd7755dd7352936a0003ef0853d03e3abf3d5f8ea7c35be3a5f8dafce57e3abf3d5f8d5f96a7c75be1a5f395f8dafce57e3abf3d5f8eafc6a7c75be1a5f9dafc657e7abf1d5f9caf8ea7c357e75be1a5f9dafc657e7abf1d5f96a7c75be1a5f9d5f8daf9cafc657e7abf1a83a5f7d85e499fafdbba406f2c84a3caa0c014ec3c831');
INSERT INTO public.jobs VALUES (1, '2026-12-30 03:51:42.092839+00', 22, NULL, '\xa8f6f1680409fb043c2503589bf090a518d4caa54107c07eb834c6507132ab6a', 'expansion', '{"rows":3,"cols":3,"speeds":[1,1]}', '\x33203320320a3120310a312e2e0a2e2e2e0a2e2e320a');
INSERT INTO public.jobs VALUES (5, '2026-12-30 03:51:42.092839+00', 9, NULL, '\xb90ba83d86a7136217ed30053d3ae7e39693648419f0613214cde15f2d539ac0', 'stones', '{"stones":"4","moves":[1,3],"misere":true}', '\x34206d69736572650a');
INSERT INTO public.jobs VALUES (8, '2026-12-30 03:51:42.092839+00', 50, NULL, '\xd226ab925270a4b9504a419b05d62211e11bbe5f835b3c0019adb8f4a9188b7d', 'stones', '{"stones":"1000000000000000000","moves":[997,2503,4001,4998,7501],"misere":false}', '\x31303030303030303030303030303030303030206d6f7665733d3939372c323530332c343030312c343939382c373530310a');
INSERT INTO public.jobs VALUES (4, '2026-12-30 03:51:42.092839+00', 26, NULL, '\xfcdee3c494bcd2bf651ea9c44aeec1da48f2cc93e9f7e36086660489edeb755b', 'stones', '{"stones":"1000000000000","moves":[1,3,4],"misere":false}', '\x31303030303030303030303030206d6f7665733d312c332c340a');
INSERT INTO public.jobs VALUES (1001, '2026-12-30 03:51:43.366295+00', 2, NULL, '\x2e6d31a5983a91251bfae5aefa1c0a19d8ba3cf601d0e8a706b4cfa9661a6b8a', 'stones', '{"stones":"9","moves":[1,3],"misere":false}', '\x390a');
INSERT INTO public.jobs VALUES (1002, '2026-12-30 03:51:43.68098+00', 3, NULL, '\x94d5a38598be77593d4781b8fbd74cb4e2cd05bb006b1b531988ab2db90de9c9', 'stones', '{"stones":"77","moves":[1,3],"misere":false}', '\x37370a');
INSERT INTO public.jobs VALUES (1003, '2026-12-30 03:51:43.686099+00', 4, NULL, '\x39b8dc3fc8b44765c8e6f1adee04c5b465e555ab791cc42d0d9e810d5b64297c', 'stones', '{"stones":"101","moves":[1,3],"misere":false}', '\x3130310a');
INSERT INTO public.jobs VALUES (1004, '2026-12-30 03:51:43.686099+00', 4, NULL, '\x496ecdb854d49463f8655b210ddf17d3395d26b20a6f297b07cf99834c6336f0', 'stones', '{"stones":"102","moves":[1,3],"misere":false}', '\x3130320a');
INSERT INTO public.results VALUES (1, '2026-12-30 03:51:42.109588+00', 9, NULL, 1, 1, 2, NULL, 'expansion', '{"answer":"6 3","winners":[1],"territories":[6,3],"unclaimed":0}');
INSERT INTO public.results VALUES (2, '2026-12-30 03:51:42.109588+00', 4, NULL, 1, 3, 2, NULL, 'expansion', '{"answer":"2 2","winners":[1,2],"territories":[2,2],"unclaimed":0}');
INSERT INTO public.results VALUES (3, '2026-12-30 03:51:42.109588+00', 1100000, NULL, 1, 256, 9, NULL, 'expansion', '{"answer":"1 1 1 1 1 1 1 1 550542","winners":[9],"territories":[1,1,1,1,1,1,1,1,550542],"unclaimed":0}');
INSERT INTO public.results VALUES (6, '2026-12-30 03:51:42.116651+00', NULL, -2979187046273142367, 1, 1, NULL, false, 'heaps', '{"answer":"SK","winners":[1],"nim_value":"1","nim_values":["3","5","7"],"winning_takes":[{"heap":"3","take":"1"},{"heap":"5","take":"1"},{"heap":"7","take":"1"}]}');
INSERT INTO public.results VALUES (7, '2026-12-30 03:51:42.133673+00', NULL, 1727323523078848374, 1, 0, NULL, false, 'range', '{"answer":"333333333","winners":[],"first_losses":["3","6","9","12","15","18","21","24","27","30","33","36","39","42","45","48","51","54","57","60","63","66","69","72","75","78","81","84","87","90","93","96","99","102","105","108","111","114","117","120","123","126","129","132","135","138","141","144","147","150","153","156","159","162","165","168","171","174","177","180","183","186","189","192","195","198","201","204","207","210","213","216","219","222","225","228","231","234","237","240","243","246","249","252","255","258","261","264","267","270","273","276","279","282","285","288","291","294","297","300"],"cycle":{"start":0,"period":3}}');
INSERT INTO public.results VALUES (4, '2026-12-30 03:51:42.319785+00', NULL, -7010103647546054529, 1, 1, NULL, false, 'stones', '{"answer":"SK","winners":[1],"winning_moves":[1],"cycle":{"start":0,"period":7}}');
INSERT INTO public.results VALUES (5, '2026-12-30 03:51:42.319785+00', NULL, -1182491810231351506, 1, 1, NULL, true, 'stones', '{"answer":"SK","winners":[1],"winning_moves":[1,3],"cycle":{"start":0,"period":2}}');
INSERT INTO public.results VALUES (1001, '2026-12-30 03:51:43.369485+00', NULL, -1182491810231351506, 1, 1, NULL, false, 'stones', '{"answer":"SK","winners":[1],"winning_moves":[1,3],"cycle":{"start":0,"period":2}}');
INSERT INTO public.schema_migrations VALUES (8, false);
INSERT INTO public.shelf_changes VALUES (1, 8, 8);
INSERT INTO public.shelf_changes VALUES (7, 0, 0);
INSERT INTO public.slices VALUES (13, 0, 1, 1, 1, 'solved', false, 8, NULL, 2, NULL, NULL, 0, false, 0, '2026-12-30 03:51:43.369955+00', NULL, NULL, 'games/stones/1', false, 0, NULL, 'vm-10887-7w6v', '2026-12-30 03:51:43.368754+00', 0.000178034, NULL, NULL);
INSERT INTO public.slices VALUES (16, 9, 0, 0, 1, 'pending', false, -8, NULL, 0, NULL, NULL, 0, false, 0, '2026-12-30 03:51:43.688201+00', NULL, NULL, 'sweeps/rules/1', true, 0, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO public.slices VALUES (2, 1, 1, 1, 1, 'invalid', false, 0, NULL, 0, NULL, NULL, 0, false, 0, '2026-12-30 03:51:42.092839+00', NULL, NULL, '', false, 0, NULL, NULL, NULL, 0, 1798602703021098, NULL);
INSERT INTO public.slices VALUES (1, 1, 0, 3, 3, 'solved', false, 8, NULL, 2, NULL, NULL, 0, false, 0, '2026-12-30 03:51:42.113744+00', '2026-12-30 03:51:42.109588+00', '2026-12-30 03:51:42.109588+00', 'games/expansion/1', false, 0, NULL, 'vm-10887-7w6v', '2026-12-30 03:51:42.100061+00', 0.006688257, 1798602703021099, '{1,0,0,0,0,0,0,0,1,1}');
INSERT INTO public.slices VALUES (4, 1, 6, 6, 1, 'solved', false, -8, NULL, 2, NULL, NULL, 0, false, 0, '2026-12-30 03:51:42.117772+00', '2026-12-30 03:51:42.116651+00', '2026-12-30 03:51:42.116651+00', 'games/heaps/1', false, 0, NULL, 'vm-10887-7w6v', '2026-12-30 03:51:42.115366+00', 0.000669736, 1798602703021100, '{1,0,0,0,0,0,0,0,0,0}');
INSERT INTO public.slices VALUES (5, 1, 7, 7, 1, 'solved', false, -8, NULL, 2, NULL, NULL, 0, false, 0, '2026-12-30 03:51:42.139684+00', '2026-12-30 03:51:42.133673+00', '2026-12-30 03:51:42.133673+00', 'games/range/1', false, 0, NULL, 'vm-10887-7w6v', '2026-12-30 03:51:42.130087+00', 0.001688708, 1798602703021101, '{0,0,0,0,0,0,0,0,0,0}');
INSERT INTO public.slices VALUES (3, 1, 4, 8, 2, 'solved', false, 8, NULL, 2, NULL, NULL, 0, false, 0, '2026-12-30 03:51:42.321428+00', '2026-12-30 03:51:42.319785+00', '2026-12-30 03:51:42.319785+00', 'games/stones/1', false, 0, NULL, 'vm-10887-7w6v', '2026-12-30 03:51:42.113193+00', 0.203546976, 1798602703021102, '{2,0,0,0,0,0,0,0,0,0}');
INSERT INTO public.slices VALUES (15, 8, 0, 1, 2, 'pending', false, 8, NULL, 0, NULL, '2026-12-30 03:51:43.707836+00', 0, false, 0, '2026-12-30 03:51:43.686099+00', NULL, NULL, 'games/stones/1', false, 0, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO public.slices VALUES (14, 7, 0, 0, 1, 'cancelled', false, 8, NULL, 1, NULL, NULL, 0, false, 0, '2026-12-30 03:51:43.68394+00', NULL, NULL, 'games/stones/1', false, 0, NULL, NULL, NULL, 0, 1798602703729256, NULL);
INSERT INTO public.slices VALUES (7, 1, 8, 8, 1, 'failed', false, 8, '{"code": "time_limit", "message": "not solved within the time limit of 1s (--job-timeout)"}', 0, NULL, NULL, 0, false, 0, '2026-12-30 03:51:43.3267+00', NULL, NULL, 'games/stones/1', true, 0, '2026-12-30 03:51:43.3267+00', NULL, NULL, 1.001378505, 1798602703729254, NULL);
INSERT INTO public.slices VALUES (8, 2, 0, 62, 63, 'solved', false, -8, NULL, 2, NULL, NULL, 0, false, 0, '2026-12-30 03:51:43.337928+00', NULL, NULL, 'sweeps/rules/1', true, 0, NULL, 'vm-10887-7w6v', '2026-12-30 03:51:43.33552+00', 0.000995247, -1, NULL);
INSERT INTO public.slices VALUES (12, 6, 0, 0, 1, 'solved', true, 0, NULL, 0, NULL, NULL, 0, false, 0, '2026-12-30 03:51:43.360816+00', '2026-12-30 03:51:42.109588+00', '2026-12-30 03:51:42.109588+00', '', false, 0, NULL, NULL, NULL, 0, 1798602703729255, '{1,0,0,0,0,0,0,0,0,0}');
INSERT INTO public.slices VALUES (9, 3, 0, 14, 15, 'solved', false, -8, NULL, 2, NULL, NULL, 0, false, 0, '2026-12-30 03:51:43.34312+00', NULL, NULL, 'sweeps/rules/1', true, 0, NULL, 'vm-10887-7w6v', '2026-12-30 03:51:43.342163+00', 0.000260369, -1, NULL);
INSERT INTO public.slices VALUES (10, 4, 0, 62, 63, 'solved', false, -8, NULL, 2, NULL, NULL, 0, false, 0, '2026-12-30 03:51:43.349784+00', NULL, NULL, 'sweeps/map/1', true, 0, NULL, 'vm-10887-7w6v', '2026-12-30 03:51:43.348894+00', 0.000366056, -1, NULL);
INSERT INTO public.slices VALUES (11, 5, 0, 2, 3, 'solved', false, -8, NULL, 2, NULL, NULL, 0, false, 0, '2026-12-30 03:51:43.358006+00', NULL, NULL, 'sweeps/map/1', true, 0, NULL, 'vm-10887-7w6v', '2026-12-30 03:51:43.35454+00', 0.002797739, -1, NULL);
INSERT INTO public.sums_by_key VALUES ('2026-12-30 03:51:42.116651+00', '2026-12-30 03:51:42.116651+00', 1, -7725371658878460259, -2979187046273142367, 'any', false, '{6}', NULL);
INSERT INTO public.sums_by_key VALUES ('2026-12-30 03:51:42.133673+00', '2026-12-30 03:51:42.133673+00', 1, 6565902497686904468, 1727323523078848374, '1,2', false, '{7}', NULL);
INSERT INTO public.sums_by_key VALUES ('2026-12-30 03:51:42.319785+00', '2026-12-30 03:51:42.319785+00', 1, -3579103947601461594, -1182491810231351506, '1,3', false, '{5}', NULL);
INSERT INTO public.sums_by_key VALUES ('2026-12-30 03:51:42.319785+00', '2026-12-30 03:51:42.319785+00', 1, -3579103947601461595, -7010103647546054529, '1,3,4', false, '{4}', NULL);
INSERT INTO public.sums_by_key VALUES ('2026-12-30 03:51:43.369485+00', '2026-12-30 03:51:43.369485+00', 1, -3579103947601461595, -1182491810231351506, '1,3', false, '{1001}', NULL);
INSERT INTO public.sums_by_time VALUES ('00:00:00.2', '2026-12-30 03:51:42+00', 1, 0, 0, 1, 2, NULL, 'expansion', '{9}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:00.2', '2026-12-30 03:51:42+00', 1, 0, 0, 1, NULL, false, 'heaps', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:00.2', '2026-12-30 03:51:42+00', 1, 0, 0, 256, 9, NULL, 'expansion', '{1100000}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:00.2', '2026-12-30 03:51:42+00', 1, 0, 0, 3, 2, NULL, 'expansion', '{4}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:00.2', '2026-12-30 03:51:42+00', 1, 0, 0, 0, NULL, false, 'range', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:00.2', '2026-12-30 03:51:42.2+00', 1, 0, 0, 1, NULL, false, 'stones', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:00.2', '2026-12-30 03:51:42.2+00', 1, 0, 0, 1, NULL, true, 'stones', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:00.2', '2026-12-30 03:51:43.2+00', 1, 0, 0, 1, NULL, false, 'stones', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:04', '2026-12-30 03:51:40+00', 2, 0, 0, 1, NULL, false, 'stones', '{0}', '{2}');
INSERT INTO public.sums_by_time VALUES ('00:00:04', '2026-12-30 03:51:40+00', 1, 0, 0, 1, 2, NULL, 'expansion', '{9}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:04', '2026-12-30 03:51:40+00', 1, 0, 0, 1, NULL, false, 'heaps', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:04', '2026-12-30 03:51:40+00', 1, 0, 0, 1, NULL, true, 'stones', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:04', '2026-12-30 03:51:40+00', 1, 0, 0, 0, NULL, false, 'range', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:04', '2026-12-30 03:51:40+00', 1, 0, 0, 256, 9, NULL, 'expansion', '{1100000}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:00:04', '2026-12-30 03:51:40+00', 1, 0, 0, 3, 2, NULL, 'expansion', '{4}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:02:00', '2026-12-30 03:50:00+00', 1, 0, 0, 1, NULL, false, 'heaps', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:02:00', '2026-12-30 03:50:00+00', 1, 0, 0, 3, 2, NULL, 'expansion', '{4}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:02:00', '2026-12-30 03:50:00+00', 1, 0, 0, 0, NULL, false, 'range', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:02:00', '2026-12-30 03:50:00+00', 1, 0, 0, 1, 2, NULL, 'expansion', '{9}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:02:00', '2026-12-30 03:50:00+00', 1, 0, 0, 1, NULL, true, 'stones', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('00:02:00', '2026-12-30 03:50:00+00', 2, 0, 0, 1, NULL, false, 'stones', '{0}', '{2}');
INSERT INTO public.sums_by_time VALUES ('00:02:00', '2026-12-30 03:50:00+00', 1, 0, 0, 256, 9, NULL, 'expansion', '{1100000}', '{1}');
INSERT INTO public.sums_by_time VALUES ('01:00:00', '2026-12-30 03:00:00+00', 1, 0, 0, 1, 2, NULL, 'expansion', '{9}', '{1}');
INSERT INTO public.sums_by_time VALUES ('01:00:00', '2026-12-30 03:00:00+00', 1, 0, 0, 0, NULL, false, 'range', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('01:00:00', '2026-12-30 03:00:00+00', 2, 0, 0, 1, NULL, false, 'stones', '{0}', '{2}');
INSERT INTO public.sums_by_time VALUES ('01:00:00', '2026-12-30 03:00:00+00', 1, 0, 0, 1, NULL, false, 'heaps', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('01:00:00', '2026-12-30 03:00:00+00', 1, 0, 0, 3, 2, NULL, 'expansion', '{4}', '{1}');
INSERT INTO public.sums_by_time VALUES ('01:00:00', '2026-12-30 03:00:00+00', 1, 0, 0, 1, NULL, true, 'stones', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('01:00:00', '2026-12-30 03:00:00+00', 1, 0, 0, 256, 9, NULL, 'expansion', '{1100000}', '{1}');
INSERT INTO public.sums_by_time VALUES ('1 day', '2026-12-30 00:00:00+00', 2, 0, 0, 1, NULL, false, 'stones', '{0}', '{2}');
INSERT INTO public.sums_by_time VALUES ('1 day', '2026-12-30 00:00:00+00', 1, 0, 0, 1, 2, NULL, 'expansion', '{9}', '{1}');
INSERT INTO public.sums_by_time VALUES ('1 day', '2026-12-30 00:00:00+00', 1, 0, 0, 1, NULL, false, 'heaps', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('1 day', '2026-12-30 00:00:00+00', 1, 0, 0, 0, NULL, false, 'range', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('1 day', '2026-12-30 00:00:00+00', 1, 0, 0, 3, 2, NULL, 'expansion', '{4}', '{1}');
INSERT INTO public.sums_by_time VALUES ('1 day', '2026-12-30 00:00:00+00', 1, 0, 0, 256, 9, NULL, 'expansion', '{1100000}', '{1}');
INSERT INTO public.sums_by_time VALUES ('1 day', '2026-12-30 00:00:00+00', 1, 0, 0, 1, NULL, true, 'stones', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('8 days', '2026-12-29 00:00:00+00', 1, 0, 0, 256, 9, NULL, 'expansion', '{1100000}', '{1}');
INSERT INTO public.sums_by_time VALUES ('8 days', '2026-12-29 00:00:00+00', 1, 0, 0, 3, 2, NULL, 'expansion', '{4}', '{1}');
INSERT INTO public.sums_by_time VALUES ('8 days', '2026-12-29 00:00:00+00', 1, 0, 0, 1, NULL, true, 'stones', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('8 days', '2026-12-29 00:00:00+00', 1, 0, 0, 1, 2, NULL, 'expansion', '{9}', '{1}');
INSERT INTO public.sums_by_time VALUES ('8 days', '2026-12-29 00:00:00+00', 2, 0, 0, 1, NULL, false, 'stones', '{0}', '{2}');
INSERT INTO public.sums_by_time VALUES ('8 days', '2026-12-29 00:00:00+00', 1, 0, 0, 0, NULL, false, 'range', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('8 days', '2026-12-29 00:00:00+00', 1, 0, 0, 1, NULL, false, 'heaps', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('64 days', '2026-12-13 00:00:00+00', 1, 0, 0, 0, NULL, false, 'range', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('64 days', '2026-12-13 00:00:00+00', 1, 0, 0, 3, 2, NULL, 'expansion', '{4}', '{1}');
INSERT INTO public.sums_by_time VALUES ('64 days', '2026-12-13 00:00:00+00', 2, 0, 0, 1, NULL, false, 'stones', '{0}', '{2}');
INSERT INTO public.sums_by_time VALUES ('64 days', '2026-12-13 00:00:00+00', 1, 0, 0, 1, NULL, false, 'heaps', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('64 days', '2026-12-13 00:00:00+00', 1, 0, 0, 1, 2, NULL, 'expansion', '{9}', '{1}');
INSERT INTO public.sums_by_time VALUES ('64 days', '2026-12-13 00:00:00+00', 1, 0, 0, 256, 9, NULL, 'expansion', '{1100000}', '{1}');
INSERT INTO public.sums_by_time VALUES ('64 days', '2026-12-13 00:00:00+00', 1, 0, 0, 1, NULL, true, 'stones', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('512 days', '2026-01-27 00:00:00+00', 1, 0, 0, 1, 2, NULL, 'expansion', '{9}', '{1}');
INSERT INTO public.sums_by_time VALUES ('512 days', '2026-01-27 00:00:00+00', 1, 0, 0, 3, 2, NULL, 'expansion', '{4}', '{1}');
INSERT INTO public.sums_by_time VALUES ('512 days', '2026-01-27 00:00:00+00', 1, 0, 0, 256, 9, NULL, 'expansion', '{1100000}', '{1}');
INSERT INTO public.sums_by_time VALUES ('512 days', '2026-01-27 00:00:00+00', 1, 0, 0, 1, NULL, true, 'stones', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('512 days', '2026-01-27 00:00:00+00', 2, 0, 0, 1, NULL, false, 'stones', '{0}', '{2}');
INSERT INTO public.sums_by_time VALUES ('512 days', '2026-01-27 00:00:00+00', 1, 0, 0, 1, NULL, false, 'heaps', '{0}', '{1}');
INSERT INTO public.sums_by_time VALUES ('512 days', '2026-01-27 00:00:00+00', 1, 0, 0, 0, NULL, false, 'range', '{0}', '{1}');
INSERT INTO public.sweep_questions OVERRIDING SYSTEM VALUE VALUES (1, '\x9f1a8221ee0afb6fe72f16be2d28138dbb8b332b63771ee72545dd33afdae649', 'rules', 1, '{"min_move":1,"max_move":6,"sequence":"outcome","misere":false,"max_steps":15}', '\x', '[]', 0, '{"best":[{"index":0,"moves":[1],"start":0,"period":2},{"index":1,"moves":[2],"start":0,"period":4},{"index":3,"moves":[3],"start":0,"period":6},{"index":7,"moves":[4],"start":0,"period":8},{"index":15,"moves":[5],"start":0,"period":10},{"index":34,"moves":[3,6],"start":0,"period":9}],"given_up":8}', false);
INSERT INTO public.sweep_questions OVERRIDING SYSTEM VALUE VALUES (2, '\x3182b4159b68da1b0aae5e049d6443ecf8923b4dac1ee8927d75fd465ad83eb3', 'rules', 1, '{"min_move":1,"max_move":4,"sequence":"nim","misere":false,"max_steps":1000000000}', '\x', '[]', 0, '{"best":[{"index":0,"moves":[1],"start":0,"period":2},{"index":1,"moves":[2],"start":0,"period":4},{"index":3,"moves":[3],"start":0,"period":6},{"index":7,"moves":[4],"start":0,"period":8}]}', false);
INSERT INTO public.sweep_questions OVERRIDING SYSTEM VALUE VALUES (3, '\x7659f716065f6bb3cd7152dc5b0f526a3692107455631e14e426ccb0a1ede33a', 'map', 1, '{"width":8,"height":8,"open_cells":64,"speeds":[1,1],"castle":["1:0,7"],"place":[2],"step":1,"clearance":0,"apart":1,"any_order":false,"tries":200,"seed":1,"top":10}', '\x2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e312e2e2e2e2e2e2e', '[]', 0, '{"best":[{"index":0,"castles":[{"player":2,"x":0,"y":0}],"territories":[32,32],"unclaimed":0,"unfairness":0},{"index":61,"castles":[{"player":2,"x":6,"y":7}],"territories":[32,32],"unclaimed":0,"unfairness":0},{"index":14,"castles":[{"player":2,"x":6,"y":1}],"territories":[30,34],"unclaimed":0,"unfairness":0.125},{"index":48,"castles":[{"player":2,"x":0,"y":6}],"territories":[8,56],"unclaimed":0,"unfairness":1.5}]}', true);
INSERT INTO public.sweep_questions OVERRIDING SYSTEM VALUE VALUES (4, '\x9822fafbd6042159618880bf35a4e9065e82bc8f9328f4165f7866a60b53a001', 'map', 1, '{"width":8,"height":8,"open_cells":64,"speeds":[1,1,1],"castle":["1:0,7"],"place":[2,3],"step":1,"clearance":0,"apart":1,"any_order":true,"tries":3,"seed":1,"top":10}', '\x2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e2e312e2e2e2e2e2e2e', '[]', 0, '{"best":[{"index":0,"castles":[{"player":2,"x":6,"y":6},{"player":3,"x":7,"y":0}],"territories":[22,23,19],"unclaimed":0,"unfairness":0.1875}]}', true);
INSERT INTO public.sweep_questions OVERRIDING SYSTEM VALUE VALUES (5, '\xd5f4a58fbf84f10221756d4c02769abe2b3e655da7cec43d74624e745708521d', 'rules', 1, '{"min_move":3,"max_move":3,"size":3,"sequence":"outcome","misere":false,"max_steps":1000000000}', '\x', '[]', 1, '{}', false);
INSERT INTO public.sweep_rows VALUES (1, 0, 63, '\x0200040003000600020005000400080005000600070003000700060005000a0002000700080009000300020008000700070008000400030008000700060000000700040009000000000007000900050000000900080000000900090000000400080007000700000009000800080008000900050004000000090008000700');
INSERT INTO public.sweep_rows VALUES (2, 0, 15, '\x020004000300060002000500040008000500060007000300070006000500');
INSERT INTO public.sweep_rows VALUES (3, 0, 63, '\x00202001211f021b25031e22041a26051f21061d2307241c0820200919270a1b250b162a0c1a260d17290e1e220f1d2310182811192712132d13162a14122e151927161729171f2118182819112f1a132d1b0e321c152b1d122e1e1a261f1a2620103021112f220b3523122e240e3225162a26162a271e222810302909372a10302b0b352c132d2d132d2e1b252f1b25300838310f3132093733112f34112f35192736192737211f3908383a10303b10303c18283d18283e20203f2020');
INSERT INTO public.sweep_rows VALUES (4, 0, 3, '\x360716171304270f19131406050b16131704');
SELECT pg_catalog.setval('public.batches_id_seq', 9, true);
SELECT pg_catalog.setval('public.blobs_id_seq', 1, true);
SELECT pg_catalog.setval('public.jobs_id_seq', 2000, true);
SELECT pg_catalog.setval('public.result_changes_id_seq', 5, true);
SELECT pg_catalog.setval('public.shelves_id_seq', 1, false);
SELECT pg_catalog.setval('public.single_index', 1, true);
SELECT pg_catalog.setval('public.slices_id_seq', 16, true);
SELECT pg_catalog.setval('public.sweep_questions_id_seq', 5, true);
SELECT pg_catalog.setval('public.volumes_id_seq', 1, false);
SELECT pg_catalog.setval('public.webhooks_id_seq', 1, false);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_idempotency_key_key UNIQUE (idempotency_key);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_public_id_key UNIQUE (public_id);
ALTER TABLE ONLY public.blob_pieces
    ADD CONSTRAINT blob_pieces_pkey PRIMARY KEY (blob_id, number);
ALTER TABLE ONLY public.blobs
    ADD CONSTRAINT blobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (webhook_id, event_id);
ALTER TABLE ONLY public.deployment
    ADD CONSTRAINT deployment_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (batch_id, index);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_hash_key UNIQUE (hash);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.result_changes
    ADD CONSTRAINT result_changes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY (job_id);
ALTER TABLE ONLY public.schema_migrations
    ADD CONSTRAINT schema_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.shelves
    ADD CONSTRAINT shelves_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.slices
    ADD CONSTRAINT slices_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sweep_questions
    ADD CONSTRAINT sweep_questions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sweep_rows
    ADD CONSTRAINT sweep_rows_pkey PRIMARY KEY (question_id, first_index);
ALTER TABLE ONLY public.volumes
    ADD CONSTRAINT volumes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.volumes
    ADD CONSTRAINT volumes_result_group_since_key UNIQUE (result_group, since);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_name_key UNIQUE (name);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX api_keys_live_name ON public.api_keys USING btree (name) WHERE (revoked_at IS NULL);
CREATE INDEX batches_by_folder ON public.batches USING btree (((id >> 11)), state, public.folder_key(name) COLLATE "C") WHERE (strpos(name, '/'::text) > 0);
CREATE INDEX batches_by_label ON public.batches USING gin (labels) WITH (fastupdate=off) WHERE (cardinality(labels) > 0);
CREATE INDEX batches_by_last_part ON public.batches USING btree (((id >> 11)), state, public.last_part_key(name) COLLATE "C") WHERE (name <> ''::text);
CREATE INDEX batches_by_state ON public.batches USING btree (state COLLATE "C", ((id + 0)));
CREATE INDEX batches_by_time ON public.batches USING btree (((id >> 11)), created_at);
CREATE INDEX batches_to_announce ON public.batches USING btree (id) WHERE ((NOT announced) AND (COALESCE(public_id, sweep_id) IS NOT NULL));
CREATE INDEX batches_to_purge ON public.batches USING btree (id) WHERE purging;
CREATE INDEX batches_to_tend ON public.batches USING btree (state) WHERE (state = ANY (ARRAY['receiving'::text, 'deleted'::text]));
CREATE INDEX blobs_expiring ON public.blobs USING btree (expires_at) WHERE (expires_at IS NOT NULL);
CREATE INDEX deliveries_due ON public.deliveries USING btree (webhook_id, due_at);
CREATE INDEX items_by_folder ON public.items USING btree (((batch_id >> 6)), public.folder_key(name) COLLATE "C") WHERE ((strpos(name, '/'::text) > 0) AND (COALESCE((folder_run)::integer, 1) > 0));
CREATE INDEX items_by_job ON public.items USING btree (job_id, ((batch_id + 0)), index) WITH (deduplicate_items=off) WHERE (job_id IS NOT NULL);
CREATE INDEX items_by_last_part ON public.items USING btree (((batch_id >> 6)), public.last_part_key(name) COLLATE "C") WHERE ((name <> ''::text) AND (COALESCE((file_run)::integer, 1) > 0));
CREATE INDEX results_by_group ON public.results USING btree (public.result_group(game, winners, players, misere, cells), date_bin('00:00:00.000001'::interval, solved_at, '1970-01-01 00:00:00+00'::timestamp with time zone), job_id) WITH (deduplicate_items=off);
CREATE INDEX results_history ON public.results USING btree (solved_at, job_id);
CREATE INDEX shelf_keys_by_bookcase ON public.shelf_keys USING btree (((shelf >> 5)), ((key || ''::text)));
CREATE INDEX shelf_keys_by_key ON public.shelf_keys USING btree (shelf, key);
CREATE INDEX slices_by_state ON public.slices USING btree (state COLLATE "C", ((batch_id + 0)));
CREATE INDEX slices_in_feed ON public.slices USING btree (feed_number) WHERE (feed_number IS NOT NULL);
CREATE INDEX slices_of_batch ON public.slices USING btree (batch_id, last_index);
CREATE INDEX slices_pending ON public.slices USING btree (batch_id, class, first_index) WHERE (state = 'pending'::text);
CREATE INDEX slices_to_number ON public.slices USING btree (changed_at, id) WHERE ((feed_number IS NULL) AND (state <> 'pending'::text) AND (batch_id > 0));
CREATE INDEX sums_by_key_text ON public.sums_by_key USING btree (volume, key_text, moves_key, hashint8(job_ids[1]), last_at, solved_at) WITH (deduplicate_items=off);
CREATE INDEX sums_in_order ON public.sums_by_time USING btree (width, solved_at, winners, players);
CREATE INDEX sums_to_merge ON public.sums_by_key USING btree (volume, key_text) WHERE to_merge;
CREATE INDEX sweep_questions_by_hash ON public.sweep_questions USING btree (hash);
CREATE UNIQUE INDEX sweeps_by_id ON public.batches USING btree (sweep_id) WHERE (sweep_id IS NOT NULL);
CREATE INDEX sweeps_in_order ON public.batches USING btree (id) WHERE (sweep_id IS NOT NULL);
CREATE INDEX sweeps_of_question ON public.batches USING btree (question_id) WHERE (question_id IS NOT NULL);
CREATE TRIGGER forget_announcement BEFORE UPDATE OF state ON public.batches FOR EACH ROW WHEN ((new.changed_at <> old.changed_at)) EXECUTE FUNCTION public.forget_announcement();
CREATE TRIGGER forget_feed_number BEFORE UPDATE OF state ON public.slices FOR EACH ROW WHEN (((old.feed_number IS NOT NULL) AND (new.state <> old.state))) EXECUTE FUNCTION public.forget_feed_number();
CREATE TRIGGER forget_tallies AFTER UPDATE OF winners ON public.results FOR EACH ROW WHEN ((new.winners <> old.winners)) EXECUTE FUNCTION public.forget_tallies();
CREATE TRIGGER note_deletes AFTER DELETE ON public.results REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.note_changes('-1');
CREATE TRIGGER note_inserts AFTER INSERT ON public.results REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.note_changes('1');
CREATE TRIGGER note_lost_batch AFTER DELETE ON public.batches FOR EACH ROW EXECUTE FUNCTION public.note_shelf_change();
CREATE TRIGGER note_lost_key BEFORE DELETE ON public.jobs FOR EACH ROW EXECUTE FUNCTION public.note_lost_key();
CREATE TRIGGER note_new_state AFTER UPDATE OF state ON public.slices FOR EACH ROW WHEN (((new.state <> old.state) AND ((old.state <> 'pending'::text) OR (new.state <> 'solved'::text)))) EXECUTE FUNCTION public.note_shelf_change();
CREATE TRIGGER note_split_off AFTER INSERT ON public.slices FOR EACH ROW WHEN ((new.state = ANY (ARRAY['failed'::text, 'cancelled'::text]))) EXECUTE FUNCTION public.note_shelf_change();
CREATE TRIGGER note_updates_from AFTER UPDATE ON public.results REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.note_changes('-1');
CREATE TRIGGER note_updates_to AFTER UPDATE ON public.results REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.note_changes('1');
ALTER TABLE ONLY public.blob_pieces
    ADD CONSTRAINT blob_pieces_blob_id_fkey FOREIGN KEY (blob_id) REFERENCES public.blobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES public.webhooks(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.slices
    ADD CONSTRAINT slices_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES public.batches(id);
REVOKE ALL ON FUNCTION public.note_changes() FROM PUBLIC;
REVOKE ALL ON FUNCTION public.note_lost_key() FROM PUBLIC;
REVOKE ALL ON FUNCTION public.note_shelf_change() FROM PUBLIC;
