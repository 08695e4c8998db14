package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/golang-migrate/migrate/v4"
	"github.com/golang-migrate/migrate/v4/database"
	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"
	"github.com/golang-migrate/migrate/v4/source/iofs"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"cairn/migrations"
)

// Migrate applies the pending migrations. Any number of processes may call it
// at once. It accepts a newer schema, as in a rolling upgrade.
func (s *Store) Migrate(ctx context.Context) error { return s.migrate(ctx, migrations.Files) }

func (s *Store) migrate(ctx context.Context, files fs.FS) error {
	if major, err := one[int](ctx, s.pool, `SELECT `+majorVersion); err != nil {
		return err
	} else if major < OldestPostgres {
		return fmt.Errorf("this is Postgres %d, which is too old; upgrade to Postgres %d or later", major, OldestPostgres)
	}
	for {
		if version, err := s.Schema(ctx); err != nil || version >= latestIn(files) {
			return err
		}
		// Waiting for the turn inside Postgres would hold a snapshot, which CREATE INDEX CONCURRENTLY waits for in turn.
		err := s.migrateInTurn(ctx, files)
		if err == nil {
			return nil
		}
		if state := sqlState(err); !errors.Is(err, errNotOurTurn) && state != lockNotAvailable && state != deadlockDetected {
			return fmt.Errorf("migrate: %w", translate(err))
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

var errNotOurTurn = errors.New("another process is migrating")

// migrateInTurn does everything in one session. If this process is killed, the
// turn so lasts for as long as Postgres goes on with the migration.
func (s *Store) migrateInTurn(ctx context.Context, files fs.FS) error {
	db := stdlib.OpenDB(*s.direct, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		if _, err := conn.Exec(ctx, ownSettings+`SET lock_timeout = 0`); err != nil {
			return err
		}
		ours, err := one[bool](ctx, conn, tryToMigrate)
		if err == nil && !ours {
			err = errors.Join(errNotOurTurn, conn.Close(ctx))
		}
		return err
	}))
	defer db.Close()
	db.SetMaxOpenConns(1)
	if err := dropBrokenIndexes(ctx, db, files); err != nil {
		return err
	}
	driver, err := migratepgx.WithInstance(db, &migratepgx.Config{})
	if err != nil {
		return withoutQuery(err)
	}
	defer driver.Close()
	source, err := iofs.New(files, ".")
	if err != nil {
		return err
	}
	m, err := migrate.NewWithInstance("iofs", source, "pgx5", oneByOne{driver})
	if err != nil {
		return err
	}
	if version, dirty, err := m.Version(); err == nil && (int(version) > latestIn(files) || int(version) == latestIn(files) && !dirty) {
		return nil // another process had its turn first
	}
	return withoutQuery(up(m))
}

// oneByOne runs each statement of a migration by itself, if they are concurrent builds, which no transaction may hold.
type oneByOne struct{ database.Driver }

func (d oneByOne) Run(migration io.Reader) error {
	text, err := io.ReadAll(migration)
	statements := [][]byte{text}
	if bytes.Contains(text, []byte("INDEX CONCURRENTLY")) {
		statements = bytes.Split(text, []byte(";\n"))
	}
	for i := 0; err == nil && i < len(statements); i++ {
		err = d.Driver.Run(bytes.NewReader(statements[i]))
	}
	return err
}

// dropBrokenIndexes removes what an interrupted CREATE INDEX CONCURRENTLY left, which IF NOT EXISTS would keep.
func dropBrokenIndexes(ctx context.Context, db *sql.DB, files fs.FS) error {
	var names string
	err := db.QueryRowContext(ctx, `
		SELECT coalesce(string_agg(relname, ' '), '') FROM pg_index JOIN pg_class c ON c.oid = indexrelid
		WHERE NOT indisvalid AND relnamespace = `+ownSchema).Scan(&names)
	if err != nil {
		return err
	}
	var all []byte
	for _, path := range upFiles(files) {
		text, err := fs.ReadFile(files, path)
		if err != nil {
			return err
		}
		all = append(all, text...)
	}
	for name := range strings.FieldsSeq(names) {
		if bytes.Contains(all, []byte("CONCURRENTLY IF NOT EXISTS "+name+" ")) {
			if _, err := db.ExecContext(ctx, "DROP INDEX CONCURRENTLY "+pgx.Identifier{name}.Sanitize()); err != nil {
				return err
			}
		}
	}
	return nil
}

// up also finishes a migration that was interrupted, by running it again.
func up(m *migrate.Migrate) error {
	err := m.Up()
	dirty, interrupted := errors.AsType[migrate.ErrDirty](err)
	if !interrupted {
		return err
	}
	previous := dirty.Version - 1
	if previous == 0 {
		previous = database.NilVersion
	}
	if err := m.Force(previous); err != nil {
		return err
	}
	return m.Up()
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
