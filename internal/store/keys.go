package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

func hashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// CreateKey makes an API key and returns its secret, of which only a hash is kept.
func (s *Store) CreateKey(ctx context.Context, name string, role model.Role) (string, error) {
	secret := "cairn_" + strings.ToLower(rand.Text())
	_, err := postgres.Exec(ctx, s.DB, sql("add_api_key"), args{"hash": hashSecret(secret), "name": name, "role": role})
	if postgres.SQLState(err) == pgerrcode.UniqueViolation {
		return "", model.Errorf(model.Conflict, "a key named %q exists; revoke it first, or choose another name", name)
	}
	return secret, err
}

// LiveKeys holds the API keys that are not revoked, by the hash of their secrets.
type LiveKeys map[string]model.Key

// Find returns the key that has a secret.
func (k LiveKeys) Find(secret string) (model.Key, bool) {
	key, found := k[string(hashSecret(secret))]
	return key, found
}

// LiveKeys returns every key that is not revoked.
func (s *Store) LiveKeys(ctx context.Context) (LiveKeys, error) {
	type hashedKey struct {
		Hash []byte
		model.Key
	}
	rows, err := postgres.All(ctx, s.DB, pgx.RowToStructByPos[hashedKey], sql("live_api_keys"), nil)
	if err != nil {
		return nil, err
	}
	keys := make(LiveKeys, len(rows))
	for _, row := range rows {
		keys[string(row.Hash)] = row.Key
	}
	return keys, nil
}

// Keys returns every key, revoked or not, oldest first.
func (s *Store) Keys(ctx context.Context) ([]model.Key, error) {
	return postgres.All(ctx, s.DB, pgx.RowToStructByPos[model.Key], sql("api_keys"), nil)
}

// RevokeKey ends the live key that has a name.
func (s *Store) RevokeKey(ctx context.Context, name string) error {
	n, err := postgres.Exec(ctx, s.DB, sql("revoke_api_key"), args{"name": name})
	if err == nil && n == 0 {
		return model.Errorf(model.NotFound, "no live key is named %q", name)
	}
	return err
}
