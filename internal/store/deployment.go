package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// thisDatabase differs in a database that was restored from a dump of this one, or copied from it as a template.
const thisDatabase = `(SELECT system_identifier || '/' || d.oid FROM pg_control_system(), pg_database d WHERE datname = current_database())`

// DeploymentID returns a name that is unique to this database, even among its restored copies.
//
// Schema 3 recorded no home, so it keeps its id only while some process is at
// work under it. No process is, on a copy that has just been restored.
func (s *Store) DeploymentID(ctx context.Context) (string, error) {
	const moved = `home IS DISTINCT FROM ` + thisDatabase
	var id string
	var adopt bool
	if err := s.pool.QueryRow(ctx, `SELECT id, `+moved+` FROM deployment`).Scan(&id, &adopt); err != nil || !adopt {
		return id, translate(err)
	}
	var statements pgx.Batch
	statements.Queue(`
		UPDATE deployment SET home = ` + thisDatabase + `,
			id = CASE WHEN home IS NULL AND reconciled_at > now() - interval '3 seconds' THEN id ELSE left(gen_random_uuid()::text, 8) END
		WHERE ` + moved)
	statements.Queue(`SELECT id FROM deployment`).QueryRow(func(row pgx.Row) error { return row.Scan(&id) })
	err := send(ctx, s.pool, &statements)
	return id, err
}

// TakeTurn reports whether the caller is the first to ask since the interval last passed.
func (s *Store) TakeTurn(ctx context.Context, interval time.Duration) (bool, error) {
	n, err := exec(ctx, s.pool, `
		UPDATE deployment SET reconciled_at = now()
		WHERE reconciled_at NOT BETWEEN now() - $1::interval AND now() + $1::interval`, interval)
	return n > 0, err
}
