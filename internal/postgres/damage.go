package postgres

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"cairn/migrations"
)

// DamagedSchema is the error of a schema that is not what its version says.
type DamagedSchema struct {
	Version int
	Faults  []string // each such as "it lacks the index names_by_whole"
}

// Finding says what is wrong.
func (d DamagedSchema) Finding() string {
	const most = 5
	faults := d.Faults
	if len(faults) > most {
		faults = append(faults[:most:most], fmt.Sprintf("and %d more", len(faults)-most))
	}
	return fmt.Sprintf("the schema is not what its version, %d, says: %s", d.Version, strings.Join(faults, "; "))
}

func (d DamagedSchema) Error() string { return d.Finding() + "; " + DamageAdvice }

// DamageAdvice is the cure for a DamagedSchema.
const DamageAdvice = "stop Cairn, and run cairn restore --replace with a backup; " +
	"or make it as migrations/schema.sql has it"

// IsDamaged reports whether an error is a DamagedSchema.
func IsDamaged(err error) bool {
	_, damaged := errors.AsType[DamagedSchema](err)
	return damaged
}

// schemaParts describes each part of some relations, and each function, in the words of expectedParts.
var schemaParts = newStatement("schema_parts", `
	WITH here AS (
		SELECT oid FROM pg_namespace WHERE nspname = current_schema()
	), own AS (
		SELECT oid, relname, relkind FROM pg_class WHERE relnamespace = (TABLE here) AND relname = ANY(@relations)
	)
	SELECT CASE relkind WHEN 'v' THEN 'view ' WHEN 'S' THEN 'sequence ' ELSE 'table ' END || relname FROM own
	UNION ALL
	SELECT format('column %s.%s (%s)', relname, attname, format_type(atttypid, atttypmod))
	FROM own JOIN pg_attribute ON attrelid = own.oid
	WHERE relkind = 'r' AND attnum > 0 AND NOT attisdropped
	UNION ALL
	SELECT 'index ' || (SELECT relname FROM pg_class WHERE oid = indexrelid)
	FROM own JOIN pg_index ON indrelid = own.oid WHERE indisvalid
	UNION ALL
	SELECT 'constraint ' || conname FROM own JOIN pg_constraint ON conrelid = own.oid
	UNION ALL
	SELECT 'function ' || proname FROM pg_proc WHERE pronamespace = (TABLE here)`)

var (
	namedPart = regexp.MustCompile(
		`\b(?:CREATE (?:UNIQUE )?(TABLE|VIEW|FUNCTION|INDEX)|(CONSTRAINT)) (?:public\.)?(\w+)`,
	)
	tableBody  = regexp.MustCompile(`(?s)CREATE TABLE public\.(\w+) \((.*?)\n\);`)
	columnLine = regexp.MustCompile(`(?m)^    "?([a-z_0-9]+)"? ([a-z0-9 ()\[\]]*[a-z0-9)\]])`)
)

// expectedParts describes each part of migrations/schema.sql.
func expectedParts() (parts []string) {
	// Postgres 18 gives names to NOT NULL, which others do not.
	schema := regexp.MustCompile(`CONSTRAINT \w+ NOT NULL`).ReplaceAllString(migrations.Schema, "NOT NULL")
	for _, match := range namedPart.FindAllStringSubmatch(schema, -1) {
		parts = append(parts, strings.ToLower(match[1]+match[2])+" "+match[3])
	}
	for _, table := range tableBody.FindAllStringSubmatch(schema, -1) {
		for _, column := range columnLine.FindAllStringSubmatch(table[2], -1) {
			parts = append(parts, fmt.Sprintf("column %s.%s (%s)", table[1], column[1], column[2]))
		}
	}
	return parts
}

var countVersions = newStatement("count_versions", `SELECT count(*) FROM schema_migrations`)

// FindDamage compares a schema of the latest version with what the migrations make, and returns any DamagedSchema.
// Indexes, constraints and triggers that an operator has added are no damage.
func (db *DB) FindDamage(ctx context.Context) error {
	contents, err := db.Contents(ctx)
	if err != nil {
		return err
	}
	found, err := All(ctx, db, pgx.RowTo[string], schemaParts, Args{"relations": contents.Own.Relations()})
	if err != nil {
		return err
	}
	versions, err := Value[int](ctx, db, countVersions, nil)
	if err != nil {
		return err
	}
	var faults []string
	if versions > 1 || slices.Contains(contents.Own.Tables, markOfRelease8) {
		faults = append(faults, "a dump of another version was loaded on top of it")
	}
	expected := expectedParts()
	faults = append(faults, lacking("", expected, found)...)
	for _, part := range without(found, expected) {
		if strings.HasPrefix(part, "column ") {
			faults = append(faults, "it should not have the "+part)
		}
	}
	if len(faults) > 0 {
		return DamagedSchema{LatestSchema(), faults}
	}
	return nil
}

// lacking returns a fault for each expected name that was not found.
func lacking(kind string, expected, found []string) (faults []string) {
	for _, name := range without(expected, found) {
		faults = append(faults, "it lacks the "+kind+name)
	}
	return faults
}
