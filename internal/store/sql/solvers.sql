-- name: add_solver
-- The first worker to offer a name decides what it stands for.
INSERT INTO solvers (name, sha256, memory_bytes) VALUES (@name, @file_hash, @memory_bytes)
ON CONFLICT (name) DO NOTHING;

-- name: solvers
-- Lists them all, or only the one of some name.
SELECT name, sha256, memory_bytes, created_at, '{}'::text[] AS workers
FROM solvers
WHERE @name::text IS NULL OR name = @name
ORDER BY name;
