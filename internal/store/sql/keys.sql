-- name: add_api_key
INSERT INTO api_keys (hash, name, role) VALUES (@hash, @name, @role);

-- name: live_api_keys
SELECT hash, name, role, created_at, revoked_at FROM api_keys WHERE revoked_at IS NULL;

-- name: api_keys
SELECT name, role, created_at, revoked_at FROM api_keys ORDER BY created_at;

-- name: revoke_api_key
UPDATE api_keys SET revoked_at = now() WHERE name = @name AND revoked_at IS NULL;
