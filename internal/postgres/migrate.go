package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/golang-migrate/migrate/v4"
	"github.com/golang-migrate/migrate/v4/database"
	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"
	"github.com/golang-migrate/migrate/v4/source/iofs"
	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"cairn/migrations"
)

// Migration is what migrating takes beyond the SQL files.
type Migration struct {
	// Before runs ahead of the file that follows a version, for work that needs Go or many transactions.
	// It must be safe to run again. An error stops the migration.
	Before func(ctx context.Context, version int, session *Session) error
	// Progress is told what an upgrade is doing. It is not called for a new database.
	Progress func(message string)
}

// Session is the one connection of a migration, or of other work that is done [DB.Alone]. If this process is killed,
// its turn therefore lasts for as long as Postgres goes on with the last statement.
type Session struct {
	conn *pgx.Conn
	// Report tells of progress.
	Report func(format string, args ...any)
}

// Transact runs work in a transaction.
func (s *Session) Transact(ctx context.Context, work func(*Tx) error) error {
	return transactOn(ctx, s.conn, `BEGIN`, func(tx *Tx) error {
		tx.PlanAfresh()
		return work(tx)
	})
}

// migrationSettings make a migration give way to a backup or a long query, since all else would queue behind
// its wait for a table. And no timeout of the server's may end a step that is merely long.
const migrationSettings = `
	SET lock_timeout = '500ms';
	SELECT set_config(name, '0', false) FROM pg_settings
	WHERE name IN ('transaction_timeout', 'idle_in_transaction_session_timeout', 'idle_session_timeout')`

var (
	majorVersion = newStatement("major_version", `SELECT current_setting('server_version_num')::int / 10000`)

	errNotOurTurn = errors.New("another process is migrating")
)

// Major returns the server's major version. It is an error if Cairn cannot run on that.
func (db *DB) Major(ctx context.Context) (int, error) {
	major, err := Value[int](ctx, db, majorVersion, nil)
	if err == nil && major < OldestPostgres {
		return 0, fmt.Errorf("this is Postgres %d, which is too old; upgrade to Postgres %d or later",
			major, OldestPostgres)
	}
	return major, err
}

// Migrate applies the pending migrations. Any number of processes may call it at once.
func (db *DB) Migrate(ctx context.Context, m Migration) error {
	if _, err := db.Major(ctx); err != nil {
		return err
	}
	version, err := db.Schema(ctx)
	if err != nil || version == LatestSchema() {
		return err
	}
	if db.config.Pooled {
		return fmt.Errorf("the schema is at version %d, and this build needs %d; %w",
			version, LatestSchema(), ErrPooledMigration)
	}
	report := reporter(m.Progress)
	if version == 0 {
		report = func(string, ...any) {}
	}
	err = patiently(ctx, report, func() error { return db.migrateInTurn(ctx, m, &Session{Report: report}) })
	if err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return db.CheckSchema(ctx)
}

// Alone runs work that needs Cairn's tables to itself. Like a migration, it takes its turn, and gives way to a
// backup or a long query. The work then starts again. It needs a direct URL.
func (db *DB) Alone(ctx context.Context, progress func(message string), work func(*Session) error) error {
	report := reporter(progress)
	return patiently(ctx, report, func() error {
		conn, err := pgx.ConnectConfig(ctx, db.direct)
		if err != nil {
			return err
		}
		defer conn.Close(ctx)
		if err := takeTurn(ctx, conn); err != nil {
			return err
		}
		return work(&Session{conn: conn, Report: report})
	})
}

// patiently tries something again for as long as others are in its way.
func patiently(ctx context.Context, report func(format string, args ...any), try func() error) error {
	for {
		err := try()
		switch state := SQLState(err); {
		case errors.Is(err, errNotOurTurn):
			report("waiting for another process, which is migrating, restoring or compacting the database")
		case state == pgerrcode.LockNotAvailable, state == pgerrcode.DeadlockDetected:
			report("waiting for a backup or a long query, which holds Cairn's tables")
		case OutOfConnections(err):
			report("waiting for Postgres, which has no connection left")
		default:
			return translate(err)
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// reporter returns a function that passes on each message once, however often a step is tried.
func reporter(progress func(string)) func(format string, args ...any) {
	said := map[string]bool{}
	return func(format string, args ...any) {
		message := fmt.Sprintf(format, args...)
		if progress != nil && !said[message] {
			said[message] = true
			progress(message)
		}
	}
}

// migrateInTurn migrates, unless another process is doing so.
func (db *DB) migrateInTurn(ctx context.Context, m Migration, session *Session) error {
	pool := stdlib.OpenDB(*db.direct, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		session.conn = conn
		return takeTurn(ctx, conn)
	}))
	defer pool.Close()
	pool.SetMaxOpenConns(1)
	driver, err := migratepgx.WithInstance(pool, &migratepgx.Config{})
	if err != nil {
		return withoutQuery(err)
	}
	defer driver.Close()
	source, err := iofs.New(migrations.Files, ".")
	if err != nil {
		return err
	}
	migrator, err := migrate.NewWithInstance("iofs", source, "pgx5", driver)
	if err != nil {
		return err
	}
	return withoutQuery(applyPending(ctx, migrator, m, session))
}

func takeTurn(ctx context.Context, conn *pgx.Conn) error {
	if _, err := Exec(ctx, &Tx{conn: conn}, applySettings, Args{"local": false}); err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, migrationSettings); err != nil {
		return err
	}
	var ours bool
	err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock(1128352076, 0)`).Scan(&ours)
	if err == nil && !ours {
		return errors.Join(errNotOurTurn, conn.Close(ctx))
	}
	return err
}

// applyPending starts again with a migration that was interrupted.
func applyPending(ctx context.Context, migrator *migrate.Migrate, m Migration, session *Session) error {
	begun, interrupted, err := migrator.Version()
	if err != nil && !errors.Is(err, migrate.ErrNilVersion) {
		return err
	}
	if int(begun) > LatestSchema() {
		return NewerSchema(begun)
	}
	version := int(begun)
	if interrupted {
		version--
	}
	for ; version < LatestSchema(); version++ {
		if err := m.Before(ctx, version, session); err != nil {
			return err
		}
		if interrupted {
			if err := forceVersion(migrator, version); err != nil {
				return err
			}
			interrupted = false
		}
		session.Report("applying migration %d of %d", version+1, LatestSchema())
		if err := migrator.Steps(1); err != nil {
			return err
		}
	}
	return nil
}

func forceVersion(migrator *migrate.Migrate, version int) error {
	if version == 0 {
		return migrator.Force(database.NilVersion)
	}
	return migrator.Force(version)
}

// withoutQuery returns Postgres's own error, which golang-migrate hides in one that quotes the whole migration.
func withoutQuery(err error) error {
	if e, ok := errors.AsType[database.Error](err); ok && e.OrigErr != nil {
		return e.OrigErr
	}
	if e, ok := errors.AsType[*database.Error](err); ok && e.OrigErr != nil {
		return e.OrigErr
	}
	return err
}
