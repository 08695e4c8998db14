package postgres

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"

	"cairn/migrations"
)

// LatestSchema returns the version of the schema that this build runs on.
func LatestSchema() int { return len(upFiles()) }

func upFiles() []string {
	paths, _ := fs.Glob(migrations.Files, "*.up.sql") // the pattern is valid
	return paths
}

// ForeignTable is the error of a database in which another program's table has a name that Cairn needs.
type ForeignTable string

// Finding says what is wrong.
func (t ForeignTable) Finding() string {
	return "the database has a table " + string(t) + " that is not Cairn's, so nothing was changed"
}

func (t ForeignTable) Error() string { return t.Finding() + "; " + OwnSchemaAdvice }

// OwnSchemaAdvice is the cure for a ForeignTable.
const OwnSchemaAdvice = "give Cairn a schema of its own: run CREATE SCHEMA cairn, " +
	"and add search_path=cairn to the query of the database URL"

// NewerSchema is the error of a database that a later release has migrated, or begun to migrate, to this version.
type NewerSchema int

// Finding says what is wrong.
func (version NewerSchema) Finding() string {
	return fmt.Sprintf("the schema is at version %d, and this build knows only up to %d", int(version), LatestSchema())
}

func (version NewerSchema) Error() string { return version.Finding() + "; " + NewerBuildAdvice }

// NewerBuildAdvice is the cure for a NewerSchema.
const NewerBuildAdvice = "run the release that migrated the database, or a later one"

var (
	ownTables = newStatement("own_tables", `
		SELECT relname FROM pg_class
		WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()) AND relkind IN ('r', 'p')`)
	schemaVersion = newStatement("schema_version", `
		SELECT coalesce(max(version), 0), coalesce(max(version - dirty::int), 0) FROM schema_migrations`)
)

// versions are the last migration that was begun, and the last that is wholly applied.
type versions struct{ Begun, Applied int }

// FirstTable is made by the first migration, and no other program has a table of its name.
const FirstTable = "blob_pieces"

// Schema returns the last migration that is wholly applied, or zero in an empty database.
// It also returns that beside a [DamagedSchema].
func (db *DB) Schema(ctx context.Context) (int, error) {
	tables, err := All(ctx, db, pgx.RowTo[string], ownTables, nil)
	if err != nil {
		return 0, err
	}
	var found versions
	if slices.Contains(tables, "schema_migrations") {
		found, err = One(ctx, db, pgx.RowToStructByPos[versions], schemaVersion, nil)
		if outageOf(err) != nil {
			return 0, err
		}
	}
	if !slices.Contains(tables, FirstTable) {
		return db.schemaOfNewDatabase(ctx, tables, err != nil || found.Applied > 0)
	}
	if found.Begun > LatestSchema() {
		return 0, NewerSchema(found.Begun)
	}
	// A migration makes all of its tables, or none.
	for i, made := range tablesByMigration() {
		present := among(made, tables)
		switch {
		case len(present) == 0:
		case len(present) == len(made) && (i <= found.Begun || err != nil): // it has run, or is running
		case i < found.Applied:
			return found.Applied, DamagedSchema{found.Applied, lacking("table ", made, tables)}
		default:
			return 0, ForeignTable(present[0])
		}
	}
	return found.Applied, err
}

// schemaOfNewDatabase is Schema where Cairn had no table yet. hasVersion says that schema_migrations was in use.
func (db *DB) schemaOfNewDatabase(ctx context.Context, tables []string, hasVersion bool) (int, error) {
	// Another process may have run the first migration since the look at the tables.
	now, err := All(ctx, db, pgx.RowTo[string], ownTables, nil)
	if err != nil {
		return 0, err
	}
	if slices.Contains(now, FirstTable) {
		return db.Schema(ctx)
	}
	if taken := among(slices.Concat(tablesByMigration()...), tables); len(taken) > 0 {
		return 0, ForeignTable(taken[0])
	}
	// If Cairn's first migration was interrupted, this table is the only one.
	if slices.Contains(tables, "schema_migrations") && (hasVersion || len(tables) > 1) {
		return 0, ForeignTable("schema_migrations")
	}
	return 0, nil
}

// among returns those of some names that a list has.
func among(names, list []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(list, name) })
}

// without returns those of some names that a list lacks.
func without(names, list []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(list, name) })
}

// tablesByMigration returns the names that each migration is the first to take for a table.
var tablesByMigration = sync.OnceValue(func() (names [][]string) {
	for version := 1; version <= LatestSchema(); version++ {
		names = append(names, without(objectsAt(version).Tables, objectsAt(version-1).Tables))
	}
	return names
})

// CheckSchema returns an error unless the schema is the one that this build runs on.
func (db *DB) CheckSchema(ctx context.Context) error {
	version, err := db.Schema(ctx)
	if err == nil && version < LatestSchema() {
		return fmt.Errorf("the schema is at version %d, and this build needs %d; "+
			"stop every API and worker, and run cairn migrate", version, LatestSchema())
	}
	return err
}
