package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
	"cairn/internal/postgres"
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

// Key returns the live key that has a secret.
func (s *Store) Key(ctx context.Context, secret string) (model.Key, error) {
	key, err := postgres.One(ctx, s.DB, pgx.RowToStructByPos[model.Key], sql("live_api_key"),
		args{"hash": hashSecret(secret)})
	return key, orNotFound(err, "no live key has that secret")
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
