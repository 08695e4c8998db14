package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// ConnectionsInUse returns how many of the pool's connections are doing work now.
func (db *DB) ConnectionsInUse() int { return int(db.pool.Stat().AcquiredConns()) }

// ServerConnections returns the connections that are open, and allowed, under the limit nearest to being reached.
func (db *DB) ServerConnections(ctx context.Context) (used, allowed int, err error) {
	err = db.withConnection(ctx, func(conn *pgx.Conn) error {
		return translate(conn.QueryRow(ctx, nearestLimit).Scan(&used, &allowed))
	})
	return used, allowed, err
}
