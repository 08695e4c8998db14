package store_test

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"

	"cairn/internal/store"
	"cairn/migrations"
	h "cairn/test/harness"
)

func TestMigrationsAreNamedSoThatNoneIsSkipped(t *testing.T) {
	files := h.Must(fs.Glob(migrations.Files, "*"))
	h.Equal(t, "files", len(files), 2*store.LatestSchema())
	for i, name := range files {
		if pattern := fmt.Sprintf(`^%04d_[a-z_]+\.%s\.sql$`, i/2+1, []string{"down", "up"}[i%2]); !regexp.MustCompile(pattern).MatchString(name) {
			t.Errorf("%s does not match %s", name, pattern)
		}
	}
}

func TestMigrateAtOnceAfterAKillAndOnANewerSchema(t *testing.T) {
	db, url := open(t)
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() { h.Equal(t, "concurrent migration", db.Migrate(t.Context()), nil) })
	}
	racers.Wait()
	for version := 1; version <= store.LatestSchema(); version++ {
		h.Exec(url, `UPDATE schema_migrations SET version = $1, dirty = true`, version)
		h.Equal(t, "migration after a kill", db.Migrate(t.Context()), nil)
		h.Equal(t, "version", h.Must(db.Schema(t.Context())), store.LatestSchema())
	}
	h.Exec(url, `UPDATE schema_migrations SET version = version + 1, dirty = true`)
	h.Equal(t, "a newer schema", errors.Join(db.Migrate(t.Context()), db.CheckSchema(t.Context())), nil)
}

func TestDownMigrationsLeaveNothing(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	downs := h.Must(fs.Glob(migrations.Files, "*.down.sql"))
	for i := range downs {
		h.Exec(url, string(h.Must(migrations.Files.ReadFile(downs[len(downs)-1-i]))))
	}
	h.Equal(t, "relations", h.Count(url, `SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relname NOT LIKE 'schema_migrations%'`), 0)
}

func migrationsUpTo(version int) fstest.MapFS {
	files := fstest.MapFS{}
	for _, name := range h.Must(fs.Glob(migrations.Files, "*"))[:2*version] {
		files[name] = &fstest.MapFile{Data: h.Must(migrations.Files.ReadFile(name))}
	}
	return files
}

// withIndex returns the migrations, and one more that builds an index concurrently.
func withIndex() fs.FS {
	files := migrationsUpTo(store.LatestSchema())
	files[fmt.Sprintf("%04d_index.up.sql", store.LatestSchema()+1)] = &fstest.MapFile{Data: []byte(`CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS one_batch_a_name ON batches (name)`)}
	return files
}

const validIndexes = `SELECT count(*) FROM pg_index WHERE indexrelid = to_regclass('one_batch_a_name') AND indisvalid`

func TestMigratorsTakeTurnsAtAConcurrentIndex(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	// An open transaction keeps the first build waiting while the other migrators arrive.
	conn := h.Must(pgx.Connect(t.Context(), url))
	defer conn.Close(t.Context())
	h.Must(conn.Exec(t.Context(), `BEGIN; UPDATE batches SET name = 'x'`))
	var racers sync.WaitGroup
	race := func() { h.Equal(t, "concurrent migration", db.MigrateWith(t.Context(), withIndex()), nil) }
	racers.Go(race)
	h.Eventually(t, "the build waits", func() bool {
		return h.Count(url, `SELECT count(*) FROM pg_stat_progress_create_index WHERE datname = current_database()`) == 1
	})
	sessions := func() int64 {
		return h.Count(url, `SELECT xact_commit FROM pg_stat_database WHERE datname = current_database()`)
	}
	before := sessions()
	for range 3 {
		racers.Go(race)
	}
	h.Eventually(t, "the others have asked for their turn", func() bool { return sessions() > before+100 })
	h.Must(conn.Exec(t.Context(), `ROLLBACK`))
	racers.Wait()
	h.Equal(t, "valid indexes", h.Count(url, validIndexes), 1)
	h.Equal(t, "deadlocks", h.Count(url, `SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()`), 0)
}

func TestAnIndexLeftInvalidIsBuiltAgain(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	h.Exec(url, `INSERT INTO batches (name, priority, state) VALUES ('twice', 'low', 'running'), ('twice', 'low', 'running')`)
	h.Contains(t, fmt.Sprint(db.MigrateWith(t.Context(), withIndex())), "could not create unique index")
	h.Exec(url, `UPDATE batches SET name = id`)
	h.Check(db.MigrateWith(t.Context(), withIndex()))
	h.Equal(t, "valid indexes", h.Count(url, validIndexes), 1)
}

func TestAMigrationGivesWayToALongReader(t *testing.T) {
	db, url := open(t)
	h.Check(db.Migrate(t.Context()))
	h.Exec(url, `UPDATE schema_migrations SET version = 3`)
	backup := h.Must(pgx.Connect(t.Context(), url))
	defer backup.Close(t.Context())
	h.Must(backup.Exec(t.Context(), `BEGIN; SELECT FROM slices`))
	migrated := make(chan error)
	go func() { migrated <- db.Migrate(t.Context()) }()
	h.Eventually(t, "the migration waits", func() bool {
		return h.Count(url, `SELECT count(*) FROM pg_locks WHERE relation = 'slices'::regclass AND NOT granted`) > 0
	})
	h.Must(db.Windows(t.Context())) // it would queue behind the migration, and time out
	h.Must(backup.Exec(t.Context(), `COMMIT`))
	h.Check(<-migrated)
}

func TestAnotherProgramsTableBesideTheReleasedOnesIsLeftAlone(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	c.Released().Cairn("migrate").Expect(t, 0)
	h.Exec(c.DatabaseURL, `CREATE TABLE webhooks (theirs text)`)
	h.Contains(t, h.Run(c.Command("cairn", "migrate")).Stderr, "a table webhooks that is not Cairn's")
	h.Equal(t, "version", c.Count(`SELECT version FROM schema_migrations`), 3)
}

func TestAnotherProgramsTablesAreLeftAlone(t *testing.T) {
	t.Parallel()
	for _, theirs := range []string{
		`CREATE TABLE schema_migrations (version bigint PRIMARY KEY, dirty boolean NOT NULL); INSERT INTO schema_migrations VALUES (2, false)`,
		`CREATE TABLE schema_migrations (version bigint PRIMARY KEY, dirty boolean NOT NULL); INSERT INTO schema_migrations VALUES (20240101120000, false)`,
		`CREATE TABLE schema_migrations (version bigint PRIMARY KEY, dirty boolean NOT NULL); CREATE TABLE users ()`,
		`CREATE TABLE schema_migrations (version varchar PRIMARY KEY)`,
		`CREATE TABLE jobs (title text)`,
	} {
		url := h.NewDatabase(t)
		h.Exec(url, theirs)
		const relations = `SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace`
		before := h.Count(url, relations)
		db := h.Must(store.Open(t.Context(), store.Config{URL: url, Connections: 1}))
		h.Contains(t, fmt.Sprint(db.Migrate(t.Context())), "not Cairn's", "search_path=cairn")
		h.Contains(t, fmt.Sprint(db.CheckSchema(t.Context())), "not Cairn's")
		db.Close()

		h.Exec(url, `CREATE SCHEMA cairn`)
		db = h.Must(store.Open(t.Context(), store.Config{URL: url + "&search_path=cairn,public", Connections: 1}))
		h.Check(errors.Join(db.Migrate(t.Context()), db.CheckSchema(t.Context())))
		db.Close()
		h.Equal(t, "their relations", h.Count(url, relations), before)
	}
}
