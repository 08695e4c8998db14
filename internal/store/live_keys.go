package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// LiveKeys holds the API keys that are not revoked, by the hash of their secrets.
type LiveKeys map[string]model.Key

// Find returns the key that has a secret.
func (k LiveKeys) Find(secret string) (model.Key, bool) {
	key, found := k[string(hashSecret(secret))]
	return key, found
}

const selectLiveKeys = `
SELECT hash, name, role, created_at, revoked_at
FROM api_keys
WHERE revoked_at IS NULL`

// LiveKeys returns every key that is not revoked.
func (s *Store) LiveKeys(ctx context.Context) (LiveKeys, error) {
	type hashedKey struct {
		Hash []byte
		model.Key
	}
	rows, err := all(ctx, s.pool, pgx.RowToStructByPos[hashedKey], selectLiveKeys)
	if err != nil {
		return nil, err
	}
	keys := make(LiveKeys, len(rows))
	for _, row := range rows {
		keys[string(row.Hash)] = row.Key
	}
	return keys, nil
}
