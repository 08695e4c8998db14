package postgres_test

import (
	"errors"
	"testing"

	"cairn/internal/postgres"
	h "cairn/test/harness"
)

func TestMain(m *testing.M) { h.Main(m) }

func open(t *testing.T) (*postgres.DB, string) {
	t.Parallel()
	url := h.NewDatabase(t)
	return openAt(t, url), url
}

func openAt(t *testing.T, url string) *postgres.DB {
	db := h.Must(postgres.Open(t.Context(), postgres.Config{URL: url, Connections: 1}))(t)
	t.Cleanup(db.Close)
	return db
}

func statement(text string) postgres.Statement {
	return postgres.ParseStatements("-- name: test\n" + text)[0]
}

func TestParametersAreNumberedByTheirFirstUse(t *testing.T) {
	parsed := postgres.ParseStatements(`-- About the file.

-- name: first
-- About @nothing.
SELECT @b, @a_b, @b WHERE x @> @a_b;

-- name: second
SELECT 1;
`)
	h.Equal(t, "the first", parsed[0].SQL, "/* first */ SELECT $1, $2, $1 WHERE x @> $2;")
	h.Equal(t, "the second", parsed[1].SQL, "/* second */ SELECT 1;")
}

func TestATransactionThatFailsLeavesNothing(t *testing.T) {
	db, url := open(t)
	h.Exec(t, url, `CREATE TABLE notes (number int CHECK (number > 0))`)
	insert := statement(`INSERT INTO notes VALUES (@number)`)
	refusal := errors.New("refused")
	for name, work := range map[string]func(*postgres.Tx) error{
		"in a statement that goes with the commit": func(tx *postgres.Tx) error {
			tx.Queue(insert, postgres.Args{"number": 1})
			tx.Queue(insert, postgres.Args{"number": 0})
			return nil
		},
		"in Go, after a round trip": func(tx *postgres.Tx) error {
			h.Must(postgres.Exec(t.Context(), tx, insert, postgres.Args{"number": 1}))(t)
			return refusal
		},
	} {
		h.Equal(t, "it fails "+name, db.Transact(t.Context(), work) != nil, true)
		h.Equal(t, "rows",
			h.Must(postgres.Value[int](t.Context(), db, statement(`SELECT count(*) FROM notes`), nil))(t), 0)
	}
}

func TestCommitsWaitForTheDiskWhateverTheServersDefault(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{"off": "on", "local": "local", "remote_apply": "remote_apply"} {
		url := h.NewDatabase(t)
		h.Exec(t, url, `DO $$ BEGIN
			EXECUTE format('ALTER DATABASE %I SET synchronous_commit = `+given+`', current_database());
		END $$`)
		setting := statement(`SELECT current_setting('synchronous_commit')`)
		h.Equal(t, given, h.Must(postgres.Value[string](t.Context(), openAt(t, url), setting, nil))(t), want)
	}
}

func TestOnlyATableThatHasDoubledIsAnalysed(t *testing.T) {
	db, url := open(t)
	h.Exec(t, url, `CREATE TABLE jobs (id int) WITH (autovacuum_enabled = off);
		CREATE TABLE theirs (id int) WITH (autovacuum_enabled = off)`)
	for _, step := range []struct{ added, known int64 }{{20_000, 20_000}, {10_000, 20_000}, {20_000, 50_000}} {
		h.Exec(t, url, `WITH theirs AS (INSERT INTO theirs SELECT generate_series(1, $1::int))
			INSERT INTO jobs SELECT generate_series(1, $1)`, step.added)
		h.Check(t, db.AnalyzeGrownTables(t.Context()))
		h.Equal(t, "rows in the statistics",
			h.Count(t, url, `SELECT reltuples::bigint FROM pg_class WHERE relname = 'jobs'`), step.known)
	}
	theirs := h.Count(t, url, `SELECT reltuples::bigint FROM pg_class WHERE relname = 'theirs'`)
	h.Equal(t, "another program's", theirs, -1)
}
