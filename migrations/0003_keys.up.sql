CREATE TABLE IF NOT EXISTS api_keys (
    hash       bytea PRIMARY KEY, -- SHA-256 of the secret, which is random and so needs no salt
    name       text NOT NULL,
    role       text NOT NULL CHECK (role IN ('read', 'submit', 'admin')),
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);
CREATE UNIQUE INDEX IF NOT EXISTS api_keys_live_name ON api_keys (name) WHERE revoked_at IS NULL;
