package postgres

import (
	"context"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"cairn/migrations"
)

// Objects names what is Cairn's in a schema, which it may share with other programs.
// It leaves out what belongs to a table: indexes, constraints, triggers, and the sequences of ids.
type Objects struct {
	Tables, Views, Sequences, Functions, Types []string

	// FunctionSQL makes the functions. It is empty if the migrations do not have them all.
	FunctionSQL string
	// RevokeSQL takes back rights that everyone has on a new function. A restore leaves out all other rights.
	RevokeSQL string
}

// OwnObjects returns the objects of a version of the schema. tables are all that the schema has, whoever owns them.
func OwnObjects(version int, tables []string) Objects {
	own := objectsAt(version)
	own.Tables = append(own.Tables, "schema_migrations")
	if version == 9 || version == 10 { // migration 9 sets these aside, and migration 10 drops them
		own.Tables = append(own.Tables, among([]string{"old_items", "old_results"}, tables)...)
	}
	if slices.Contains(tables, markOfRelease8) {
		own.Tables = append(own.Tables, release8.Tables...)
		own.Views = append(own.Views, release8.Views...)
		own.Functions = append(own.Functions, release8.Functions...)
		own.Types = release8.Types
		own.FunctionSQL = ""
		own.RevokeSQL = release8.RevokeSQL
	}
	return own
}

// release8 is what the release of schema 8 had beyond what the first eight migrations now make.
var release8 = Objects{
	Tables: strings.Fields(`result_changes sums_by_time sums_by_key volumes shelves shelf_keys shelf_changes`),
	Views:  strings.Fields(`cairn_batches cairn_items cairn_results`),
	Functions: strings.Fields(`fold_changes note_changes note_lost_key note_shelf_change forget_tallies
		forget_feed_number forget_announcement moves_of volume_at result_group folder_key last_part_key name_key`),
	Types:     []string{"result_change"},
	RevokeSQL: `REVOKE ALL ON FUNCTION note_changes, note_lost_key, note_shelf_change FROM PUBLIC`,
}

// markOfRelease8 is one of those tables, whose name no other program would choose.
const markOfRelease8 = "sums_by_key"

// IsOfRelease8 reports whether the release of schema 8 made the objects.
func (o Objects) IsOfRelease8() bool { return slices.Contains(o.Tables, markOfRelease8) }

var (
	createRelation = regexp.MustCompile(`CREATE (?:OR REPLACE )?(TABLE|VIEW|SEQUENCE) (?:IF NOT EXISTS )?(\w+)`)
	createFunction = regexp.MustCompile(`(?s)CREATE (?:OR REPLACE )?FUNCTION (\w+).*?\$\$;`)
)

// objectsAt returns what the migrations up to a version make. A later one among them may have dropped some of it.
func objectsAt(version int) Objects {
	relations := map[string][]string{}
	definitions := map[string]string{}
	var made Objects
	for _, path := range upFiles()[:version] {
		text, _ := fs.ReadFile(migrations.Files, path) // it is embedded
		for _, match := range createRelation.FindAllStringSubmatch(string(text), -1) {
			kind, name := match[1], match[2]
			relations[kind] = append(without(relations[kind], []string{name}), name)
		}
		for _, match := range createFunction.FindAllStringSubmatch(string(text), -1) {
			name := match[1]
			made.Functions = append(without(made.Functions, []string{name}), name)
			definitions[name] = match[0]
		}
	}
	made.Tables = relations["TABLE"]
	made.Views = relations["VIEW"]
	made.Sequences = relations["SEQUENCE"]
	for _, name := range made.Functions {
		made.FunctionSQL += definitions[name] + "\n"
	}
	return made
}

// Relations returns the names of the tables, views and sequences.
func (o Objects) Relations() []string { return slices.Concat(o.Tables, o.Views, o.Sequences) }

// Contents is what the schema that Cairn uses has.
type Contents struct {
	Schema  string // its name, as SQL spells it
	Version int
	Own     Objects  // nothing, in a new database
	Others  []string // the relations of other programs, as SQL spells them
}

var (
	quotedSchema = newStatement("quoted_schema", `SELECT coalesce(quote_ident(current_schema()), '')`)
	// The sequence of an identity column goes with its table.
	otherRelations = newStatement("other_relations", `
		SELECT quote_ident(relname) FROM pg_class c
		WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
			AND relkind IN ('r', 'p', 'v', 'm', 'S', 'f') AND relname <> ALL(coalesce(@own::text[], '{}'))
			AND NOT EXISTS (
				SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'i'
			)`)
	begunVersion = newStatement("begun_version", `SELECT coalesce(max(version), 0) FROM schema_migrations`)
)

// Contents looks at the schema, which may be damaged, or in the middle of an upgrade.
func (db *DB) Contents(ctx context.Context) (found Contents, err error) {
	if _, err := db.Schema(ctx); err != nil && !IsDamaged(err) {
		return found, err
	}
	if found.Schema, err = Value[string](ctx, db, quotedSchema, nil); err != nil {
		return found, err
	}
	tables, err := All(ctx, db, pgx.RowTo[string], ownTables, nil)
	if err != nil {
		return found, err
	}
	// Schema has made sure that this table is Cairn's. A migration that was interrupted may have made its objects.
	if slices.Contains(tables, "schema_migrations") {
		if found.Version, err = Value[int](ctx, db, begunVersion, nil); err != nil {
			return found, err
		}
		found.Own = OwnObjects(found.Version, tables)
		found.Own.Tables = among(found.Own.Tables, tables)
	}
	found.Others, err = All(ctx, db, pgx.RowTo[string], otherRelations, Args{"own": found.Own.Relations()})
	return found, err
}
