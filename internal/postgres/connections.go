package postgres

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// shareFor is how long a caller waits for a process's only connection before it opens a second.
	// So an idle process, whose few statements sometimes coincide, keeps to one.
	shareFor = 10 * time.Millisecond
	// After the server has had no connection to give, the pool makes do with its own for retryAfter.
	retryAfter = 2 * time.Second
	// A caller that has had no connection after giveUpAfter gets an error.
	giveUpAfter = 10 * time.Second
)

// withConnection runs work on a connection of the pool.
func (db *DB) withConnection(ctx context.Context, work func(*pgx.Conn) error) error {
	conn, err := db.acquire(ctx)
	if err != nil {
		return translate(err)
	}
	defer db.release(conn)
	return work(conn.Conn())
}

// acquire takes a connection. If the server has no more to give, it waits for one of the pool's own.
func (db *DB) acquire(ctx context.Context) (*pgxpool.Conn, error) {
	if pool := db.pool.Stat(); pool.TotalConns() == 1 && pool.IdleConns() == 0 {
		db.awaitRelease(ctx, shareFor)
	}
	start := time.Now()
	for {
		conn, err := db.pool.Acquire(ctx)
		if !OutOfConnections(err) || time.Since(start) > giveUpAfter {
			return conn, err
		}
		db.awaitRelease(ctx, retryAfter/10)
	}
}

func (db *DB) release(conn *pgxpool.Conn) {
	conn.Release()
	select {
	case db.released <- struct{}{}:
	default: // nobody waits
	}
}

func (db *DB) awaitRelease(ctx context.Context, limit time.Duration) {
	select {
	case <-db.released:
	case <-time.After(limit):
	case <-ctx.Done():
	}
}

// shortage remembers when the server last had no connection to give, since each new try costs it a process.
type shortage struct {
	mu    sync.Mutex
	cause error
	at    time.Time
}

// recent returns the cause of a shortage that has just been met, or nil.
func (s *shortage) recent() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.at) > retryAfter {
		return nil
	}
	return s.cause
}

// noteShortage records an error in connecting, if it means that connections have run out.
func (db *DB) noteShortage(err error) {
	if !OutOfConnections(err) {
		return
	}
	db.shortage.mu.Lock()
	db.shortage.cause = err
	db.shortage.at = time.Now()
	db.shortage.mu.Unlock()
	if db.config.OnShortage != nil {
		db.config.OnShortage(translate(err))
	}
}

// unserved explains the timeout of a new connection's first statement. A session pool that is full
// lets a client log in, and then leaves it waiting.
func unserved(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errNoConnection
	}
	return err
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
	return translate(unserved(work(ctx, conn)))
}
