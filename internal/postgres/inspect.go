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

	Connections, MaxConnections int // in use, and allowed, under whichever limit is nearest to being reached
}

// nearestLimit picks among the limits on connections of the server, the database and the user.
const nearestLimit = `
	WITH sessions AS (SELECT datid, usesysid FROM pg_stat_activity WHERE datid IS NOT NULL AND usesysid IS NOT NULL)
	SELECT * FROM (
		SELECT (SELECT count(*) FROM sessions),
			current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
		UNION ALL
		SELECT (SELECT count(*) FROM sessions WHERE datid = d.oid), datconnlimit
		FROM pg_database d WHERE datname = current_database()
		UNION ALL
		SELECT (SELECT count(*) FROM sessions WHERE usesysid = r.oid), rolconnlimit
		FROM pg_roles r WHERE rolname = session_user
	) AS limits (used, allowed)
	WHERE allowed > 0
	ORDER BY used::float8 / allowed DESC
	LIMIT 1`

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
		if err := conn.QueryRow(ctx, nearestLimit).Scan(&found.Connections, &found.MaxConnections); err != nil {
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
	create := `CREATE TEMPORARY TABLE`
	if mayCreate {
		create = `CREATE TABLE`
	}
	_, err := conn.Exec(ctx, `BEGIN; `+create+` cairn_probe AS SELECT repeat('x', 1000) FROM generate_series(1, 1000)`)
	_, _ = conn.Exec(ctx, `ROLLBACK`) // if this fails, so does the next look
	return DiskFull(err)
}
