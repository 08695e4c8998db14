package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"strings"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

func hashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// CreateKey makes an API key and returns its secret, of which only a hash is kept.
func (s *Store) CreateKey(ctx context.Context, name string, role model.Role) (string, error) {
	secret := "cairn_" + strings.ToLower(rand.Text())
	_, err := exec(ctx, s.pool, `INSERT INTO api_keys (hash, name, role) VALUES ($1, $2, $3)`, hashSecret(secret), name, role)
	if sqlState(err) == uniqueViolation {
		return "", model.Errorf(model.Conflict, "a key named %q exists; revoke it first, or choose another name", name)
	}
	return secret, err
}

const selectKeys = `SELECT name, role, created_at, revoked_at FROM api_keys `

// Key returns the live key that has a secret.
func (s *Store) Key(ctx context.Context, secret string) (model.Key, error) {
	rows, _ := s.pool.Query(ctx, selectKeys+`WHERE hash = $1 AND revoked_at IS NULL`, hashSecret(secret))
	key, err := pgx.CollectExactlyOneRow(rows, pgx.RowToStructByPos[model.Key])
	return key, orNotFound(err, "no live key has that secret")
}

// Keys returns every key, revoked or not, oldest first.
func (s *Store) Keys(ctx context.Context) ([]model.Key, error) {
	return all(ctx, s.pool, pgx.RowToStructByPos[model.Key], selectKeys+`ORDER BY created_at`)
}

// RevokeKey ends the live key that has a name.
func (s *Store) RevokeKey(ctx context.Context, name string) error {
	n, err := exec(ctx, s.pool, `UPDATE api_keys SET revoked_at = now() WHERE name = $1 AND revoked_at IS NULL`, name)
	if err == nil && n == 0 {
		return model.Errorf(model.NotFound, "no live key is named %q", name)
	}
	return err
}
