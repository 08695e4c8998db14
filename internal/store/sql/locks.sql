-- Advisory locks, which last until their transaction ends. Unlike row locks, they serve an exclusive waiter in
-- its turn, however many shared ones keep coming. A transaction takes them in the order of this file.

-- name: share_batch
-- Whoever adds slices to a batch shares its lock.
SELECT pg_advisory_xact_lock_shared(1128352073, (@batch::bigint % 2147483647)::int);

-- name: hold_batch
-- Whoever changes all the slices of a batch holds its lock alone.
SELECT pg_advisory_xact_lock(1128352073, (@batch::bigint % 2147483647)::int);

-- name: hold_sweep_hash
-- Whoever adds a sweep holds its hash. So sweeps of one question commit in the order of their ids.
SELECT pg_advisory_xact_lock(1128352079, hashtext(encode(@hash, 'hex')));

-- name: share_jobs
-- Whoever comes to refer to jobs shares this lock.
SELECT pg_advisory_xact_lock_shared(1128352074, 0);

-- name: hold_jobs
-- Whoever deletes jobs holds it alone.
SELECT pg_advisory_xact_lock(1128352074, 0);

-- name: hold_blocks
-- Whoever adds or removes results holds their blocks, and only then looks at what those have.
-- The blocks share 256 locks, since Postgres has room for only so many.
SELECT pg_advisory_xact_lock(1128352078, number)
FROM (SELECT DISTINCT (block % 256)::int AS number FROM unnest(@blocks::bigint[]) block) locks
ORDER BY number;
