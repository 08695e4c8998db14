package postgres

import (
	"context"

	"github.com/jackc/pgx/v5/pgconn"
)

// TakeConnection takes a connection out of the pool for good.
func (db *DB) TakeConnection(ctx context.Context) (*pgconn.PgConn, error) {
	conn, err := db.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	return conn.Hijack().PgConn(), nil
}
