package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// OldestPostgres is the least major version that Cairn runs on.
const OldestPostgres = 15

// Server is what a look at Postgres found.
type Server struct {
	Version      string
	Major        int
	Standby      bool
	ReadOnly     bool // for whatever reason
	Fsync        bool
	User, Schema string // the schema is empty if the search path has none that exists
	MayCreate    bool   // tables in that schema

	SharedSessions bool // a pooler gives one session's server to another between transactions
	DiskFull       bool
}

// Inspect looks at the server. It relies on nothing that it checks, and so does not use the pool.
func (db *DB) Inspect(ctx context.Context) (found Server, err error) {
	err = db.directly(ctx, func(ctx context.Context, conn *pgx.Conn) (err error) {
		row := conn.QueryRow(ctx, `
			SELECT current_setting('server_version'), current_setting('server_version_num')::int / 10000,
				pg_is_in_recovery(), current_setting('transaction_read_only')::boolean,
				current_setting('fsync')::boolean, current_user, coalesce(current_schema(), ''),
				coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)`)
		err = row.Scan(&found.Version, &found.Major, &found.Standby, &found.ReadOnly,
			&found.Fsync, &found.User, &found.Schema, &found.MayCreate)
		if err != nil {
			return err
		}
		found.DiskFull = !found.ReadOnly && diskIsFull(ctx, conn, found.MayCreate)
		found.SharedSessions, err = db.sharesSessions(ctx, conn)
		return err
	})
	return found, err
}

// diskIsFull writes a table of a megabyte or so, and takes it back.
func diskIsFull(ctx context.Context, conn *pgx.Conn, mayCreate bool) bool {
	table := map[bool]string{true: "TABLE", false: "TEMPORARY TABLE"}[mayCreate]
	_, err := conn.Exec(ctx, `BEGIN; CREATE `+table+` cairn_probe AS SELECT repeat('x', 1000) FROM generate_series(1, 1000)`)
	_, _ = conn.Exec(ctx, `ROLLBACK`) // if this fails, so does the next look
	return DiskFull(err)
}

// sharesSessions has a second client ask for a server while the first is between
// transactions. A pooler in transaction mode gives it the first's, or the first another.
func (db *DB) sharesSessions(ctx context.Context, first *pgx.Conn) (shared bool, err error) {
	before, err := backendOf(ctx, first)
	if err != nil {
		return false, err
	}
	err = db.directly(ctx, func(ctx context.Context, second *pgx.Conn) error {
		return pgx.BeginFunc(ctx, second, func(tx pgx.Tx) error {
			other, err := backendOf(ctx, tx.Conn())
			shared = other == before
			if shared || err != nil {
				return err
			}
			after, err := backendOf(ctx, first)
			shared = after != before
			return err
		})
	})
	return shared, err
}

func backendOf(ctx context.Context, conn *pgx.Conn) (pid int, err error) {
	err = conn.QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&pid)
	return pid, err
}
