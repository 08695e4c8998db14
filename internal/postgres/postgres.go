// Package postgres is how Cairn talks to Postgres, whatever it has to say: the pool and its settings,
// transactions, errors, migrating, and the probes of cairn doctor. Package store has the statements.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
)

// DB is a pool of connections to Cairn's database.
type DB struct {
	pool *pgxpool.Pool
	// direct makes connections outside the pool, which have none of its settings.
	direct *pgx.ConnConfig
}

// Config says how to connect.
type Config struct {
	URL         string
	Connections int    // the most, unless the URL sets pool_max_conns
	Worker      string // the id of the worker that this process is, if it is one

	// OnNotice, if set, gets the server's notices.
	OnNotice func(message string)
}

// requiredSettings replace those defaults of a server that would make Cairn wrong, or stop it.
//
//   - Each statement must see what was committed while the one before it waited for a lock.
//   - A commit must be on disk before anyone is told of it. Any level but "off" sees to that, and so stays.
//   - Cairn bounds its statements itself.
const requiredSettings = `
	SET default_transaction_isolation = 'read committed';
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
	SET statement_timeout = 0;`

// poolSettings are those of every session in the pool.
//
//   - Compiling a statement takes longer than any of Cairn's gains by it.
//   - The first timeout frees the locks of a process that freezes between round trips, and the second outlasts it.
//   - The third ends a session whose client has left without a word. The pool keeps none idle for that long.
const poolSettings = requiredSettings + `
	SET jit = off;
	SET idle_in_transaction_session_timeout = '8s';
	SET lock_timeout = '10s';
	SET idle_session_timeout = '5min'`

// SessionLockClass is the class of the advisory lock that each session of the pool holds for as long as it lasts.
// A worker's sessions share a lock on its id, which is therefore free once the worker is dead. Those of other
// processes share one on the empty name. So these locks also tell Cairn's sessions from any others.
const SessionLockClass = 1128352075

const connectTimeout = 5 * time.Second

// ErrBadURL is returned for a database URL that cannot be read. It omits the URL, which may hold a password.
var ErrBadURL = errors.New("the database URL is not valid; it looks like postgres://user:password@host:5432/cairn")

// Open returns a pool without connecting yet.
func Open(ctx context.Context, c Config) (*DB, error) {
	config, err := parseConfig(c)
	if err != nil {
		return nil, ErrBadURL
	}
	db := &DB{direct: config.ConnConfig.Copy()}
	watch := &watchdog{db: db}
	config.ConnConfig.DialFunc = watch.dialer(config.ConnConfig.DialFunc)
	config.ConnConfig.OnPgError = func(_ *pgconn.PgConn, e *pgconn.PgError) bool {
		if e.Code == pgerrcode.ReadOnlySQLTransaction {
			go db.pool.Reset() // the address may lead to the primary by now
		}
		return e.SeverityUnlocalized != "FATAL"
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		if err := setUpSession(ctx, conn, c.Worker); err != nil {
			return err
		}
		return watch.enrol(ctx, conn)
	}
	if db.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return db, nil
}

// parseConfig reads the URL, and fills in what it leaves unsaid.
func parseConfig(c Config) (*pgxpool.Config, error) {
	asGiven, err := pgconn.ParseConfig(c.URL)
	if err != nil {
		return nil, err
	}
	config, err := pgxpool.ParseConfig(c.URL)
	if err != nil {
		return nil, err
	}
	config.MaxConnIdleTime = time.Minute
	if asGiven.RuntimeParams["pool_max_conns"] == "" {
		config.MaxConns = int32(c.Connections)
	}
	if asGiven.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	if asGiven.RuntimeParams["client_encoding"] == "" {
		config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"
	}
	if c.OnNotice != nil {
		config.ConnConfig.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { c.OnNotice(notice.Message) }
	}
	return config, nil
}

func setUpSession(ctx context.Context, conn *pgx.Conn, worker string) error {
	conn.TypeMap().RegisterType(&pgtype.Type{
		Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
	})
	if _, err := conn.Exec(ctx, poolSettings); err != nil {
		return err
	}
	_, err := conn.Exec(ctx, `SELECT pg_advisory_lock_shared($1, hashtext($2))`, SessionLockClass, worker)
	return err
}

// MaxConnections returns the size of the pool.
func (db *DB) MaxConnections() int { return int(db.pool.Config().MaxConns) }

// Close closes every connection. It does not wait long for a Postgres that is silent.
func (db *DB) Close() {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		db.pool.Close()
	}()
	select {
	case <-closed:
	case <-time.After(time.Second):
	}
}

// Ready checks that Postgres answers, and takes writes.
func (db *DB) Ready(ctx context.Context) error {
	var readOnly bool
	err := db.pool.QueryRow(ctx, `SELECT current_setting('transaction_read_only')::boolean`).Scan(&readOnly)
	if readOnly {
		db.pool.Reset()
		return errReadOnly
	}
	return translate(err)
}

// directly does a little work on a new connection, outside the pool.
// It names no prepared statement, and so also works through any pooler.
func (db *DB) directly(ctx context.Context, work func(context.Context, *pgx.Conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	config := db.direct.Copy()
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return translate(err)
	}
	defer conn.Close(ctx)
	return translate(work(ctx, conn))
}
