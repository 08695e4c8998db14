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
	config Config
	pool   *pgxpool.Pool
	// direct makes connections outside the pool, which have none of its settings.
	direct *pgx.ConnConfig

	released chan struct{} // wakes a caller that waits for a connection
	shortage shortage
}

// Config says how to connect.
type Config struct {
	URL         string
	Connections int    // the most, unless the URL sets pool_max_conns
	Worker      string // the id of the worker that this process is, if it is one
	Pooled      bool   // the URL leads to a pooler in transaction mode

	// Deadline ends a wait for an answer where Postgres cannot be asked whether one is coming. Zero means never.
	Deadline time.Duration

	// OnShortage, if set, is told whenever the server has no connection to give.
	OnShortage func(error)
	// OnNotice, if set, gets the server's notices.
	OnNotice func(message string)
}

const (
	connectTimeout = 5 * time.Second
	setUpTimeout   = 2 * time.Second
)

// ErrBadURL is returned for a database URL that cannot be read. It omits the URL, which may hold a password.
var ErrBadURL = errors.New("the database URL is not valid; it looks like postgres://user:password@host:5432/cairn")

// Open returns a pool without connecting yet.
func Open(ctx context.Context, c Config) (*DB, error) {
	config, err := parseConfig(c)
	if err != nil {
		return nil, ErrBadURL
	}
	db := &DB{config: c, direct: config.ConnConfig.Copy(), released: make(chan struct{})}
	watch := &watchdog{db: db}
	config.ConnConfig.DialFunc = watch.dialer(config.ConnConfig.DialFunc)
	config.ConnConfig.OnPgError = db.onServerError
	config.BeforeConnect = func(context.Context, *pgx.ConnConfig) error { return db.shortage.recent() }
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		err := unserved(db.setUp(ctx, conn, watch))
		db.noteShortage(err)
		return err
	}
	if db.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return db, nil
}

// onServerError sees each error that Postgres sends, and says whether its connection can stay open.
func (db *DB) onServerError(_ *pgconn.PgConn, e *pgconn.PgError) bool {
	if e.Code == pgerrcode.ReadOnlySQLTransaction {
		go db.pool.Reset() // the address may lead to the primary by now
	}
	db.noteShortage(e)
	return e.Severity != "FATAL" && e.SeverityUnlocalized != "FATAL" // a pooler sends only the first
}

// setUp prepares a new connection of the pool.
func (db *DB) setUp(ctx context.Context, conn *pgx.Conn, watch *watchdog) error {
	ctx, cancel := context.WithTimeout(ctx, setUpTimeout)
	defer cancel()
	conn.TypeMap().RegisterType(&pgtype.Type{
		Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
	})
	if db.config.Pooled {
		watch.enrol(conn, session{})
		return nil
	}
	if err := db.setUpSession(ctx, conn); err != nil {
		return err
	}
	own, err := listSessions(ctx, conn, ownSession)
	if err == nil {
		watch.enrol(conn, own[0])
	}
	return err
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
	if c.Worker != "" {
		// Workers are many, so each soon closes what it does not use. A check reverses the order in which the pool
		// hands connections out. So it must come less often than the limit, or two would take turns and both stay.
		config.MaxConnIdleTime = 2 * time.Second
		config.HealthCheckPeriod = 3 * time.Second
	}
	// By default, each statement of an idle process would be preceded by a ping.
	config.ShouldPing = func(_ context.Context, conn pgxpool.ShouldPingParams) bool {
		return conn.IdleDuration > 2*time.Second
	}
	if c.Pooled {
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe // it prepares no statement
	}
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

// Pooled reports whether the URL is said to lead to a pooler in transaction mode.
func (db *DB) Pooled() bool { return db.config.Pooled }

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

var isReadOnly = newStatement("is_read_only", `SELECT current_setting('transaction_read_only')::boolean`)

// Ready checks that Postgres answers, and takes writes.
func (db *DB) Ready(ctx context.Context) error {
	readOnly, err := Value[bool](ctx, db, isReadOnly, nil)
	if readOnly {
		db.pool.Reset()
		return errReadOnly
	}
	return err
}
