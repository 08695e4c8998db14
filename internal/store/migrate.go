package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/golang-migrate/migrate/v4"
	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"
	"github.com/golang-migrate/migrate/v4/source/iofs"
	"github.com/jackc/pgx/v5/stdlib"

	"cairn/migrations"
)

// LatestSchema returns the schema version that this build needs.
func LatestSchema() int {
	files, _ := fs.Glob(migrations.Files, "*.up.sql") // the pattern is valid
	return len(files)
}

// Schema returns the last migration that is wholly applied; zero in an empty database.
func (s *Store) Schema(ctx context.Context) (int, error) {
	version, err := one[int](ctx, s.pool, `SELECT coalesce(max(version - dirty::int), 0) FROM schema_migrations`)
	if sqlState(err) == undefinedTable {
		return 0, nil
	}
	return version, err
}

// CheckSchema returns an error if this build needs a migration that has not been applied.
func (s *Store) CheckSchema(ctx context.Context) error {
	version, err := s.Schema(ctx)
	if err == nil && version < LatestSchema() {
		return fmt.Errorf("the schema is at version %d, and this build needs %d; run cairn migrate", version, LatestSchema())
	}
	return err
}

// Migrate applies the pending migrations. Any number of processes may call it
// at once. It accepts a newer schema, as in a rolling upgrade.
func (s *Store) Migrate(ctx context.Context) error {
	if version, err := s.Schema(ctx); err != nil || version >= LatestSchema() {
		return err
	}
	db := stdlib.OpenDB(*s.pool.Config().ConnConfig)
	defer db.Close()
	driver, err := migratepgx.WithInstance(db, &migratepgx.Config{})
	if err != nil {
		return fmt.Errorf("prepare to migrate: %w", translate(err))
	}
	defer driver.Close()
	files, err := iofs.New(migrations.Files, ".")
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	m, err := migrate.NewWithInstance("iofs", files, "pgx5", driver)
	if err == nil {
		err = up(m)
	}
	if err != nil && !errors.Is(err, migrate.ErrNoChange) {
		return fmt.Errorf("migrate: %w", err)
	}
	return nil
}

// up also finishes a migration that a kill interrupted, by running it again.
func up(m *migrate.Migrate) error {
	err := m.Up()
	dirty, interrupted := errors.AsType[migrate.ErrDirty](err)
	if !interrupted {
		return err
	}
	previous := dirty.Version - 1
	if previous == 0 {
		previous = -1 // golang-migrate's "no version"
	}
	if err := m.Force(previous); err != nil {
		return err
	}
	return m.Up()
}
