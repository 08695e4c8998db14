package store_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/internal/store"
	h "cairn/test/harness"
)

var update = flag.Bool("update", false, "rewrite migrations/schema.sql")

func TestSchemaFileIsCurrent(t *testing.T) {
	const path = "../../migrations/schema.sql"
	_, url := migrated(t)
	if *update {
		const header = "-- The schema that the migrations add up to. Run make schema to write this file again.\n" +
			"-- The migrations explain the tables, and so does docs/architecture.md.\n\n"
		h.Check(t, os.WriteFile(path, []byte(header+h.Dump(t, url, "--schema-only")), 0o600))
	}
	// Each version of Postgres spells a dump in its own way, so the file goes through this one too.
	loaded := h.NewDatabase(t)
	h.Exec(t, loaded, string(h.Must(os.ReadFile(path))(t)))
	if diff := cmp.Diff(schemaOf(t, url), schemaOf(t, loaded)); diff != "" {
		t.Errorf("migrations/schema.sql is out of date; run make schema:\n%s", diff)
	}
}

// schemaOf dumps a schema, less the names that Postgres 18 gives to NOT NULL, which depend on a table's past.
func schemaOf(t *testing.T, url string) string {
	return regexp.MustCompile(`CONSTRAINT \w+ NOT NULL`).ReplaceAllString(h.Dump(t, url, "--schema-only"), "NOT NULL")
}

func TestEveryReleasedSchemaBecomesThatOfANewDatabase(t *testing.T) {
	_, fresh := migrated(t)
	dumps := h.Must(filepath.Glob("../../test/e2e/testdata/releases/*.sql"))(t)
	h.Equal(t, "there are dumps", len(dumps) > 0, true)
	for _, dump := range dumps {
		url := h.NewDatabase(t)
		h.Exec(t, url, string(h.Must(os.ReadFile(dump))(t)))
		h.Check(t, openAt(t, url).Migrate(t.Context(), nil))
		if diff := cmp.Diff(schemaOf(t, fresh), schemaOf(t, url)); diff != "" {
			t.Errorf("%s:\n%s", dump, diff)
		}
	}
}

func TestMigratorsTakeTurns(t *testing.T) {
	db, _ := open(t)
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() { h.Equal(t, "concurrent migration", db.Migrate(t.Context(), nil), nil) })
	}
	racers.Wait()
	h.Equal(t, "version", h.Must(db.Schema(t.Context()))(t), postgres.LatestSchema())
}

func TestAMigrationThatWasInterruptedIsFinished(t *testing.T) {
	t.Parallel()
	for version := 1; version <= postgres.LatestSchema(); version++ {
		// The kill came before the migration's commit, or else after it.
		for _, applied := range []int{version - 1, version} {
			url := h.NewDatabase(t)
			h.MigrateTo(t, url, version-1)
			h.Exec(t, url, `DELETE FROM schema_migrations`)
			h.Exec(t, url, `INSERT INTO schema_migrations VALUES ($1, true)`, version)
			if applied == version {
				h.Exec(t, url, h.Migration(t, version))
			}
			db := openAt(t, url)
			err := errors.Join(db.Migrate(t.Context(), nil), db.CheckSchema(t.Context()))
			h.Equal(t, fmt.Sprintf("killed in migration %d, with %d applied", version, applied), err, nil)
			db.Close()
		}
	}
}

func TestTheNewestMigrationIsRefusedBesideARunningProcess(t *testing.T) {
	t.Parallel()
	url := h.NewDatabase(t)
	h.MigrateTo(t, url, postgres.LatestSchema()-1)
	db := openAt(t, url)
	const heartbeat = `UPDATE maintenance SET renewed_at = now()`
	h.Exec(t, url, heartbeat)
	outcome := make(chan error, 1)
	go func() { outcome <- db.Migrate(t.Context(), nil) }()
	h.Eventually(t, "the migration ends", func() bool {
		h.Exec(t, url, heartbeat)
		return len(outcome) > 0
	})
	h.Equal(t, "beside a process", <-outcome, store.ErrStillRunning)
	h.Equal(t, "once it has stopped", db.Migrate(t.Context(), nil), nil)
}

func TestANewerSchemaIsRefused(t *testing.T) {
	db, url := migrated(t)
	for _, dirty := range []bool{true, false} {
		h.Exec(t, url, `UPDATE schema_migrations SET version = $1, dirty = $2`, postgres.LatestSchema()+1, dirty)
		for _, err := range []error{db.Migrate(t.Context(), nil), db.CheckSchema(t.Context())} {
			h.Equal[error](t, "error", err, postgres.NewerSchema(postgres.LatestSchema()+1))
		}
	}
}

func TestAMigrationGivesWayToABackup(t *testing.T) {
	t.Parallel()
	for _, table := range []string{"schema_migrations", "slices"} {
		url := h.NewDatabase(t)
		h.MigrateTo(t, url, 3)
		backup := h.Must(pgx.Connect(t.Context(), url))(t)
		h.Must(backup.Exec(t.Context(), `BEGIN; LOCK `+table+` IN ACCESS SHARE MODE`))(t)
		steps := make(chan string, 100)
		ended := make(chan error)
		db := openAt(t, url)
		go func() { ended <- db.Migrate(t.Context(), func(step string) { steps <- step }) }()
		h.Eventually(t, "the migration waits", func() bool {
			const waiting = `SELECT count(*) FROM pg_locks WHERE relation = $1::regclass AND NOT granted`
			return h.Count(t, url, waiting, table) > 0
		})
		// This fails if it stays behind the migration.
		h.Count(t, url+"&lock_timeout=1min", `SELECT count(*) FROM `+table)
		for !regexp.MustCompile("waiting for a backup").MatchString(<-steps) {
			continue
		}
		h.Check(t, backup.Close(t.Context()))
		h.Check(t, <-ended)
	}
}

func TestAnotherProgramsTableBesideTheReleasedOnesIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, table := range []string{"webhooks", "names", "retention", "solvers"} {
		url := h.NewDatabase(t)
		h.MigrateTo(t, url, 3)
		h.Exec(t, url, `CREATE TABLE `+table+` (theirs text)`)
		h.Contains(t, fmt.Sprint(openAt(t, url).Migrate(t.Context(), nil)), "a table "+table+" that is not Cairn's")
		h.Equal(t, "version", h.Count(t, url, `SELECT version FROM schema_migrations`), 3)
	}

	// Schema 8 had a table of this name, but this database was never at schema 8.
	url := h.NewDatabase(t)
	h.MigrateTo(t, url, 3)
	h.Exec(t, url, `CREATE TABLE volumes AS SELECT 'theirs' AS title`)
	h.Check(t, openAt(t, url).Migrate(t.Context(), nil))
	h.Equal(t, "their rows", h.Count(t, url, `SELECT count(*) FROM volumes`), 1)
}

func TestAnotherProgramsTablesAreLeftAlone(t *testing.T) {
	t.Parallel()
	const versions = `CREATE TABLE schema_migrations (version bigint PRIMARY KEY, dirty boolean NOT NULL); `
	for _, theirs := range []string{
		versions + `INSERT INTO schema_migrations VALUES (2, false)`,
		versions + `INSERT INTO schema_migrations VALUES (20240101120000, false)`,
		versions + `CREATE TABLE users ()`,
		`CREATE TABLE schema_migrations (version varchar PRIMARY KEY)`,
		`CREATE TABLE jobs (title text)`,
		`CREATE TABLE totals (title text); CREATE TABLE old_results (title text)`,
	} {
		url := h.NewDatabase(t)
		h.Exec(t, url, theirs)
		const relations = `SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace`
		before := h.Count(t, url, relations)
		db := openAt(t, url)
		h.Contains(t, fmt.Sprint(db.Migrate(t.Context(), nil)), "not Cairn's", "search_path=cairn")
		h.Contains(t, fmt.Sprint(db.CheckSchema(t.Context())), "not Cairn's")
		db.Close()

		h.Exec(t, url, `CREATE SCHEMA cairn`)
		db = openAt(t, url+"&search_path=cairn,public")
		h.Check(t, errors.Join(db.Migrate(t.Context(), nil), db.CheckSchema(t.Context())))
		db.Close()
		h.Equal(t, "their relations", h.Count(t, url, relations), before)
	}
}
