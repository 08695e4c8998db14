// Package store holds all of Cairn's SQL, and names no game. Exported methods
// own their transaction, and return a *model.Error for whatever a user may be told.
package store

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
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
	// direct makes connections outside the pool, which have none of its settings.
	direct *pgx.ConnConfig
	// searches keeps slow queries of the history from taking the connections that leases need.
	searches *semaphore.Weighted
	migrated atomic.Bool  // fully, which it then stays
	unfolded atomic.Int64 // changes, when FoldChanges last looked
	shelver  shelver
}

// Config says how to connect.
type Config struct {
	URL         string
	Connections int    // the most, unless the URL sets pool_max_conns
	Worker      string // the id of the worker that this process is, if it is one
}

// ownSettings replace those of the server on which Cairn's correctness or progress rests.
// Each statement must see what was committed while the one before it waited for a lock.
const ownSettings = `SET default_transaction_isolation = 'read committed'; SET statement_timeout = 0;`

// poolSettings make plans independent of statistics, which are always stale
// during a bulk load: a sequential scan planned for an empty table would be
// kept while it grows to millions of rows. The first timeout frees the locks of
// a process that freezes between round trips, and the second outlasts it. The third
// frees a session whose client has left without a word; the pool keeps none idle for that long.
const poolSettings = ownSettings + `SET enable_seqscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan;
	SET idle_in_transaction_session_timeout = '8s'; SET lock_timeout = '10s'; SET idle_session_timeout = '5min'`

const connectTimeout = 5 * time.Second

// ErrBadURL is returned for a database URL that cannot be read. It omits the
// URL, which may hold a password.
var ErrBadURL = errors.New("the database URL is not valid; it looks like postgres://user:password@host:5432/cairn")

// Open returns a store without connecting yet.
func Open(ctx context.Context, c Config) (*Store, error) {
	config, err := pgxpool.ParseConfig(c.URL)
	if err != nil {
		return nil, ErrBadURL
	}
	if plain, _ := pgconn.ParseConfig(c.URL); plain != nil && plain.RuntimeParams["pool_max_conns"] == "" {
		config.MaxConns = int32(c.Connections)
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.MaxConnIdleTime = time.Minute
	return open(ctx, config, c.Worker)
}

func open(ctx context.Context, config *pgxpool.Config, worker string) (s *Store, err error) {
	s = &Store{direct: config.ConnConfig.Copy(), searches: semaphore.NewWeighted(max(int64(config.MaxConns)/2, 1))}
	watch := &watchdog{store: s}
	config.ConnConfig.DialFunc = watch.dialer(config.ConnConfig.DialFunc)
	config.ConnConfig.OnPgError = func(_ *pgconn.PgConn, e *pgconn.PgError) bool {
		if e.Code == readOnlyTransaction {
			go s.pool.Reset() // the address may lead to the primary by now
		}
		return e.SeverityUnlocalized != "FATAL"
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		conn.TypeMap().RegisterType(&pgtype.Type{
			Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
		})
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		_, err := conn.Exec(ctx, poolSettings)
		if err == nil {
			_, err = conn.Exec(ctx, attend, worker)
		}
		if err != nil {
			return err
		}
		return watch.enrol(ctx, conn)
	}
	if s.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return s, nil
}

// Close closes every connection. It does not wait long for a Postgres that is silent.
func (s *Store) Close() {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		s.pool.Close()
	}()
	select {
	case <-closed:
	case <-time.After(time.Second):
	}
}

// Ready checks that Postgres answers, and takes writes.
func (s *Store) Ready(ctx context.Context) error {
	readOnly, err := one[bool](ctx, s.pool, `SELECT current_setting('transaction_read_only')::boolean`)
	if readOnly {
		s.pool.Reset()
		return errReadOnly
	}
	return err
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
	// Every connection of a worker shares its lock, so that it is free once the process is dead.
	// Other processes share that of no name. So these locks also tell Cairn's sessions from any others.
	isAttendance = `classid = 1128352075`
	attend       = `SELECT pg_advisory_lock_shared(1128352075, hashtext($1))`
	workerIsGone = `pg_try_advisory_xact_lock(1128352075, hashtext(worker))`
	// Whoever migrates holds this one.
	tryToMigrate = `SELECT pg_try_advisory_lock(1128352076, 0)`
	// Whoever merges sums holds this one. Its neighbour (1128352077, 0) is that of fold_changes.
	holdKeySums = `SELECT pg_advisory_xact_lock(1128352077, 1)`
	// Whoever changes the shelves holds this one.
	holdShelves = `SELECT pg_advisory_xact_lock(1128352077, 2)`
	// Whoever lists results in volumes shares this one, as the triggers do; whoever starts or removes a volume holds it alone.
	shareVolumes = `SELECT pg_advisory_xact_lock_shared(1128352077, 3)`
	holdVolumes  = `SELECT pg_advisory_xact_lock(1128352077, 3)`
)
