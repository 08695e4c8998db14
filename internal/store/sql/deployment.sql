-- A database's home differs in one that was restored from a dump of it, or copied from it as a template.

-- name: deployment
SELECT id, home IS DISTINCT FROM system_identifier || '/' || d.oid AS has_moved
FROM deployment, pg_control_system(), pg_database d
WHERE d.datname = current_database();

-- name: adopt_deployment
UPDATE deployment SET home = system_identifier || '/' || d.oid, id = left(gen_random_uuid()::text, 8)
FROM pg_control_system(), pg_database d
WHERE d.datname = current_database() AND home IS DISTINCT FROM system_identifier || '/' || d.oid;

-- name: lead_maintenance
-- Renews the process's lease on the background loops, or takes one that has run out.
-- It also takes it from a process that is less fit for it.
UPDATE maintenance SET holder = @process, fitness = @fitness, renewed_at = now()
WHERE holder IS NULL OR holder = @process
    OR renewed_at NOT BETWEEN now() - @term::interval AND now() + @term::interval
    OR fitness < @fitness;

-- name: resign_maintenance
UPDATE maintenance SET holder = NULL WHERE holder = @process;

-- name: database_bytes
SELECT pg_database_size(current_database());
