package store

import (
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"

	"cairn/migrations"
)

// NeededSchema is the least version on which this build serves. The later
// migrations can take minutes, and only make the history quick.
const NeededSchema = 6

// fullyMigrated reports whether those have been applied too.
func (s *Store) fullyMigrated(ctx context.Context) (bool, error) {
	if !s.migrated.Load() {
		version, err := one[int](ctx, s.pool, selectVersion)
		if err != nil || version < LatestSchema() {
			return false, err
		}
		s.migrated.Store(true)
	}
	return true, nil
}

const selectVersion = `SELECT coalesce(max(greatest(version - dirty::int, 0)), 0) FROM schema_migrations`

// LatestSchema returns the last version that this build has.
func LatestSchema() int { return latestIn(migrations.Files) }

func latestIn(files fs.FS) int { return len(upFiles(files)) }

func upFiles(files fs.FS) []string {
	paths, _ := fs.Glob(files, "*.up.sql") // the pattern is valid
	return paths
}

// ownSchema is the id of the Postgres schema in which Cairn makes its tables.
const ownSchema = `(SELECT oid FROM pg_namespace WHERE nspname = current_schema())`

// ForeignTable is the error of a database in which another program's table has a name that Cairn needs.
type ForeignTable string

// Finding says what is wrong.
func (t ForeignTable) Finding() string {
	return "the database has a table " + string(t) + " that is not Cairn's, so nothing was changed"
}

func (t ForeignTable) Error() string { return t.Finding() + "; " + OwnSchemaAdvice }

// OwnSchemaAdvice is the cure for a ForeignTable.
const OwnSchemaAdvice = "give Cairn a schema of its own: run CREATE SCHEMA cairn, and add search_path=cairn to the query of the database URL"

// Schema returns the last migration that is wholly applied; zero in an empty database.
func (s *Store) Schema(ctx context.Context) (int, error) {
	tables, err := s.tables(ctx)
	if err != nil {
		return 0, err
	}
	// The first migration makes this table, and no other program has one of its name.
	ours := slices.Contains(tables, "blob_pieces")
	for _, made := range tablesByMigration() {
		// A migration makes all of its tables, or none.
		found := slices.DeleteFunc(slices.Clone(made), func(name string) bool { return !slices.Contains(tables, name) })
		if len(found) > 0 && (!ours || len(found) < len(made)) {
			return 0, ForeignTable(found[0])
		}
	}
	if !slices.Contains(tables, "schema_migrations") {
		return 0, nil
	}
	version, err := one[int](ctx, s.pool, selectVersion)
	if ours || outageOf(err) != nil {
		return version, err
	}
	// Cairn's own first migration may have been interrupted, or have ended since the look at the tables.
	if now, failure := s.tables(ctx); failure != nil || slices.Contains(now, "blob_pieces") {
		return version, failure
	}
	if err != nil || version > 0 || len(tables) > 1 {
		return 0, ForeignTable("schema_migrations")
	}
	return 0, nil
}

// tablesByMigration returns the names that each migration would take for its own.
var tablesByMigration = sync.OnceValue(func() (names [][]string) {
	for _, path := range upFiles(migrations.Files) {
		text, _ := fs.ReadFile(migrations.Files, path) // it is embedded
		var made []string
		for _, match := range regexp.MustCompile(`CREATE TABLE IF NOT EXISTS (\w+)`).FindAllSubmatch(text, -1) {
			made = append(made, string(match[1]))
		}
		names = append(names, made)
	}
	return names
})

func (s *Store) tables(ctx context.Context) ([]string, error) {
	return all(ctx, s.pool, pgx.RowTo[string], `
		SELECT relname FROM pg_class WHERE relnamespace = `+ownSchema+` AND relkind IN ('r', 'p') ORDER BY relname`)
}

// CheckSchema returns an error if this build needs a migration that has not been applied.
func (s *Store) CheckSchema(ctx context.Context) error {
	version, err := s.Schema(ctx)
	if err == nil && version < NeededSchema {
		return fmt.Errorf("the schema is at version %d, and this build needs %d; run cairn migrate", version, NeededSchema)
	}
	return err
}
