package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// ErrPooler is the refusal to work through a pooler in transaction mode without having been told of it.
var ErrPooler = errors.New("the database URL leads to a pooler in transaction mode; " +
	"give --pooled (CAIRN_POOLED=true), or connect to Postgres directly")

// ErrPooledMigration is the refusal to migrate through such a pooler.
var ErrPooledMigration = errors.New(
	"a migration cannot run through a pooler in transaction mode; run cairn migrate with a direct --database-url")

// CheckPooler returns ErrPooler if the URL leads to a pooler that [Config.Pooled] should have named.
// It must come before any use of the pool, whose settings would reach the pooler's other clients.
func (db *DB) CheckPooler(ctx context.Context) error {
	if db.config.Pooled {
		return nil
	}
	return db.directly(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		shared, err := db.sharesSessions(ctx, conn)
		if shared {
			return ErrPooler
		}
		return err
	})
}

// sharesSessions reports whether a connection leads to a pooler in transaction mode.
func (db *DB) sharesSessions(ctx context.Context, first *pgx.Conn) (shared bool, err error) {
	backend, err := backendOf(ctx, first)
	if err != nil || backend == first.PgConn().PID() { // a pooler makes up the number that it gives at login
		return false, err
	}
	err = db.directly(ctx, func(ctx context.Context, second *pgx.Conn) error {
		const tries = 5 // on a busy pooler, one could miss it by chance
		for try := 0; try < tries && !shared && err == nil; try++ {
			shared, err = swapsBackend(ctx, first, second, backend)
		}
		return err
	})
	if OutOfConnections(err) && SQLState(err) == "" {
		return false, nil // the second got in and was left waiting, while the first keeps its session
	}
	return shared, err
}

// swapsBackend has a second client ask for a server while the first is between transactions.
// A pooler in transaction mode gives it the first's backend, or the first another.
func swapsBackend(ctx context.Context, first, second *pgx.Conn, backend uint32) (swapped bool, err error) {
	err = pgx.BeginFunc(ctx, second, func(pgx.Tx) error {
		ofSecond, err := backendOf(ctx, second)
		swapped = ofSecond == backend
		if swapped || err != nil {
			return err
		}
		ofFirst, err := backendOf(ctx, first)
		swapped = err == nil && ofFirst != backend
		return err
	})
	return swapped, err
}

func backendOf(ctx context.Context, conn *pgx.Conn) (pid uint32, err error) {
	err = conn.QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&pid)
	return pid, err
}
