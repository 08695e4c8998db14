package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
)

// Only its owner may analyse a table. Autovacuum sees to the others.
var grownTables = newStatement("grown_tables", `
	SELECT oid::regclass::text FROM pg_class
	WHERE oid = ANY(ARRAY(SELECT to_regclass(name) FROM unnest(@tables::text[]) name))
		AND pg_has_role(relowner, 'USAGE')
		AND pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages + 16`)

// AnalyzeGrownTables takes the statistics of Cairn's tables that have doubled since they were last taken.
// Autovacuum does that within a minute or so, but by then a large upload has added millions of rows.
// New statistics also make every session plan its statements again.
func (db *DB) AnalyzeGrownTables(ctx context.Context) error {
	grown, err := All(ctx, db, pgx.RowTo[string], grownTables, Args{"tables": slices.Concat(tablesByMigration()...)})
	if err != nil {
		return err
	}
	for _, table := range grown { // Postgres has quoted the name
		if _, err := Exec(ctx, db, Statement{SQL: `ANALYZE (SKIP_LOCKED) ` + table}, nil); err != nil {
			return err
		}
	}
	return nil
}
