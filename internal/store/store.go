// Package store holds all of Cairn's SQL. Exported methods own their
// transaction, and return a *model.Error for whatever a user may be told.
package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"
)

// Store is a connection pool to Cairn's database.
type Store struct {
	pool *pgxpool.Pool
	// searches keeps slow queries of the history from taking the connections that leases need.
	searches *semaphore.Weighted
}

// sessionSettings make plans independent of statistics, which are always stale
// during a bulk load: a sequential scan planned for an empty table would be
// kept while it grows to millions of rows. The timeout frees the locks of a
// process that freezes in mid-transaction.
const sessionSettings = `SET enable_seqscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan;
	SET idle_in_transaction_session_timeout = '8s'`

// ErrBadURL is returned for a database URL that cannot be read. It omits the
// URL, which may hold a password.
var ErrBadURL = errors.New("the database URL is not valid; it looks like postgres://user:password@host:5432/cairn")

// Open returns a store without connecting yet. It keeps up to the given number
// of connections, unless the URL sets pool_max_conns.
func Open(ctx context.Context, url string, connections int) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, ErrBadURL
	}
	if plain, _ := pgconn.ParseConfig(url); plain != nil && plain.RuntimeParams["pool_max_conns"] == "" {
		config.MaxConns = int32(connections)
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 5 * time.Second
	}
	config.MaxConnIdleTime = time.Minute
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		conn.TypeMap().RegisterType(&pgtype.Type{
			Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
		})
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return &Store{pool, semaphore.NewWeighted(max(int64(config.MaxConns)/2, 1))}, nil
}

// Close waits for queries under way, and closes every connection.
func (s *Store) Close() { s.pool.Close() }

// Ping checks that Postgres answers.
func (s *Store) Ping(ctx context.Context) error { return translate(s.pool.Ping(ctx)) }

// Setting returns the value of a Postgres setting, such as fsync.
func (s *Store) Setting(ctx context.Context, name string) (string, error) {
	return one[string](ctx, s.pool, `SELECT current_setting($1)`, name)
}

// DeploymentID returns a name that is unique to this database.
func (s *Store) DeploymentID(ctx context.Context) (string, error) {
	return one[string](ctx, s.pool, `SELECT id FROM deployment`)
}

// TakeTurn reports whether the caller is the first to ask since the interval last passed.
func (s *Store) TakeTurn(ctx context.Context, interval time.Duration) (bool, error) {
	n, err := exec(ctx, s.pool, `
		UPDATE deployment SET reconciled_at = now()
		WHERE reconciled_at NOT BETWEEN now() - $1::interval AND now() + $1::interval`, interval)
	return n > 0, err
}

// querier is a pool or a transaction.
type querier interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// exec runs a statement and returns how many rows it touched.
func exec(ctx context.Context, q querier, sql string, args ...any) (int64, error) {
	tag, err := q.Exec(ctx, sql, args...)
	return tag.RowsAffected(), translate(err)
}

// one returns the only column of a query's only row.
func one[T any](ctx context.Context, q querier, sql string, args ...any) (value T, err error) {
	err = q.QueryRow(ctx, sql, args...).Scan(&value)
	return value, translate(err)
}

// all returns a query's rows.
func all[T any](ctx context.Context, q querier, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, _ := q.Query(ctx, sql, args...) // CollectRows reports the error
	values, err := pgx.CollectRows(rows, scan)
	return values, translate(err)
}

// transact runs work in a transaction, and again for as long as it loses a
// race for a unique key, or a deadlock. Each loss is another's progress.
func (s *Store) transact(ctx context.Context, work func(pgx.Tx) error) error {
	const maxAttempts = 100
	for attempt := 1; ; attempt++ {
		err := pgx.BeginFunc(ctx, s.pool, work)
		if state := sqlState(err); state != uniqueViolation && state != deadlockDetected || attempt == maxAttempts {
			return translate(err)
		}
	}
}

// Advisory locks. Unlike row locks, they serve an exclusive waiter in its turn
// however many shared ones keep coming.
const (
	// Whoever adds slices to a batch shares its lock; whoever changes them all holds it alone.
	shareBatch = `SELECT pg_advisory_xact_lock_shared(1128352073, ($1::bigint % 2147483647)::int)`
	holdBatch  = `SELECT pg_advisory_xact_lock(1128352073, ($1::bigint % 2147483647)::int)`
	// Whoever refers to jobs shares this one; whoever deletes jobs holds it alone.
	shareJobs = `SELECT pg_advisory_xact_lock_shared(1128352074, 0)`
	holdJobs  = `SELECT pg_advisory_xact_lock(1128352074, 0)`
)

// column returns one field of each row.
func column[R, T any](rows []R, field func(R) T) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}
