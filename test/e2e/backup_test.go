package e2e

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"cairn/internal/solver/expansion/shapes"
	h "cairn/test/harness"
)

// backUp returns the path of a new backup of a cluster.
func backUp(t *testing.T, c *h.Cluster) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "cairn.backup")
	c.Cairn("backup", file).Expect(t, 0)
	return file
}

// postgresProgram runs one of Postgres's own programs, and returns what it prints.
func postgresProgram(t *testing.T, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(h.Postgres(t).Bin, name), args...)
	return h.Run(t, cmd).Expect(t, 0).Stdout
}

// plainDump returns the path of a dump of a whole database, as pg_dump makes it.
func plainDump(t *testing.T, databaseURL string, flags ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "cairn.dump")
	postgresProgram(t, "pg_dump", append(flags, "--format=custom", "--file", file, "--dbname", databaseURL)...)
	return file
}

// everything returns a database as SQL, less the rows that a restore changes on purpose.
func everything(t *testing.T, c *h.Cluster) string {
	return h.Dump(t, c.DatabaseURL,
		"--exclude-table-data=deployment", "--exclude-table-data=maintenance", "--exclude-table-data=workers")
}

// stocked returns a cluster that holds a key and two finished batches, and on which nothing runs.
func stocked(t *testing.T) *h.Cluster {
	c := h.New(t)
	c.NewKey("grader", "submit")
	api := c.API()
	worker := c.Worker()
	large := string(shapes.New("open", 1100, 1000, 1).Text())
	body, header := form(t, `public.jobs \. 시험.in`, board+broken+large)
	api.Finish(api.Submit("?label=exam&name=public.jobs", body, header))
	const likeADump = "\n\\.\n-- Name: jobs; Type: TABLE; Schema: public; Owner: -\nDROP TABLE public.items;\n"
	api.Finish(api.Submit("?name="+url.QueryEscape(likeADump), board))
	worker.Stop(syscall.SIGTERM)
	api.Stop(syscall.SIGTERM)
	return c
}

func TestARestoreGivesBackEveryObjectAndRow(t *testing.T) {
	t.Parallel()
	c := stocked(t)
	file := backUp(t, c)
	h.Equal(t, "mode", h.Must(os.Stat(file))(t).Mode().Perm(), 0o600)
	empty, migrated, used := h.New(t), h.New(t), h.New(t)
	migrated.Cairn("migrate").Expect(t, 0)
	used.NewKey("other", "read")
	h.Contains(t, used.Cairn("restore", file).Expect(t, 1).Stderr, "nothing was restored", "--replace")
	h.Contains(t, used.Cairn("keys", "list").Stdout, "other")

	empty.Cairn("restore", file).Expect(t, 0)
	migrated.Cairn("restore", file).Expect(t, 0)
	used.Cairn("restore", file, "--replace").Expect(t, 0)
	for _, twin := range []*h.Cluster{empty, migrated, used} {
		h.Equal(t, "the copy", everything(t, twin), everything(t, c))
		const unanalysed = `SELECT count(*) FROM pg_class WHERE relname IN ('jobs', 'items') AND reltuples <= 0`
		h.Equal(t, "tables without statistics", twin.Count(unanalysed), 0)
	}
}

func TestACopyTakenInMidBatchFinishesItAndCallsNoWebhook(t *testing.T) {
	t.Parallel()
	c, twin := h.New(t), h.New(t)
	receiver := c.Receiver("site", nil)
	api := c.API()
	c.Worker()
	slow := api.Submit("", h.SlowGame)
	h.Eventually(t, "a slice is leased", func() bool { return len(api.Status().Running) > 0 })
	batch := api.Submit("", h.Boards(5000, 4, 1))
	file := backUp(t, c)
	h.Contains(t, c.Cairn("restore", file, "--replace").Expect(t, 1).Stderr, "is running on this database")
	api.Verify(batch, h.Answers(5000, 4, 1))
	receiver.Await(t, 1)

	h.Contains(t, twin.Cairn("restore", file).Expect(t, 0).Stderr, "paused 1 webhook")
	const leases = `SELECT count(*) FROM slices WHERE state = 'pending' AND worker IS NOT NULL`
	h.Equal(t, "leases and workers", twin.Count(leases)+twin.Count(`SELECT count(*) FROM workers`), 0)
	twin.Worker()
	copied := twin.API()
	copied.Verify(batch, h.Answers(5000, 4, 1))
	copied.Post("/v1/batches/"+slow.ID+"/cancel", "").Expect(200)
	h.Eventually(t, "the copy has made its events",
		func() bool { return twin.Count(`SELECT count(*) FROM batches WHERE id > 0 AND NOT announced`) == 0 })
	h.Equal(t, "paused receivers", twin.Count(`SELECT count(*) FROM webhooks WHERE paused_reason = 'restored'`), 1)
	h.Equal(t, "calls", len(receiver.Calls()), 1)
}

func TestARestoreThatIsKilledChangesNothing(t *testing.T) {
	t.Parallel()
	file := backUp(t, stocked(t))
	c := h.New(t)
	c.NewKey("other", "read")
	// The trigger holds the restore up at its first index, when it has dropped the old tables and filled the new.
	h.Exec(t, c.DatabaseURL, `
		CREATE FUNCTION hold_up() RETURNS event_trigger LANGUAGE plpgsql
			AS 'BEGIN PERFORM pg_advisory_xact_lock(7); END';
		CREATE EVENT TRIGGER hold_up ON ddl_command_start WHEN TAG IN ('CREATE INDEX') EXECUTE FUNCTION hold_up()`)
	before := everything(t, c)
	gate := h.Must(pgx.Connect(t.Context(), c.DatabaseURL))(t)
	h.Must(gate.Exec(t.Context(), `SELECT pg_advisory_lock(7)`))(t)
	restore := h.Start(t, c.Command("cairn", "restore", file, "--replace"))
	h.Eventually(t, "the restore is held up", func() bool {
		return c.Count(`SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 7 AND NOT granted`) > 0
	})
	restore.Kill()
	h.Check(t, gate.Close(t.Context()))
	h.Equal(t, "the database", everything(t, c), before)
	c.Cairn("restore", file, "--replace").Expect(t, 0)
	h.Contains(t, c.Cairn("keys", "list").Stdout, "grader")
}

func TestARestoreRefusesWhatIsNoWholeBackup(t *testing.T) {
	t.Parallel()
	c := stocked(t)
	whole := read(backUp(t, c))
	foreign := h.NewDatabase(t)
	h.Exec(t, foreign, `CREATE TABLE jobs (title text)`)
	refusals := map[string]string{
		h.WriteFile(t, "empty", ""):                                   "not a backup of Cairn",
		h.WriteFile(t, "board", board):                                "not a backup of Cairn",
		h.WriteFile(t, "sql", postgresProgram(t, "pg_dump", foreign)): "with psql",
		h.WriteFile(t, "start", whole[:2000]):                         "cut short",
		h.WriteFile(t, "most", whole[:len(whole)-100]):                "cut short",
		h.WriteFile(t, "later", whole[:6]+"\x63"+whole[7:]):           "too old",
		plainDump(t, foreign):                                         "lacks Cairn's tables",
		plainDump(t, c.DatabaseURL, "--schema-only"):                  "not a whole backup",
		plainDump(t, c.DatabaseURL, "--exclude-table-data=results"):   "lacks the rows of results",
		plainDump(t, c.DatabaseURL, "--exclude-table=names"):          "lacks the rows of names",
		plainDump(t, c.DatabaseURL, "--inserts"):                      "as INSERT statements",
		t.TempDir():                                                   "not a regular file",
	}
	h.Exec(t, c.DatabaseURL, `UPDATE schema_migrations SET version = version + 1`)
	refusals[plainDump(t, c.DatabaseURL)] = "a later release"
	target := h.New(t)
	target.NewKey("other", "read")
	before := everything(t, target)
	for file, reason := range refusals {
		h.Contains(t, target.Cairn("restore", file, "--replace").Expect(t, 1).Stderr, reason)
	}
	h.Equal(t, "the database", everything(t, target), before)
}

func TestABackupOfAReleasedSchemaIsAWayBackAndAWayOn(t *testing.T) {
	t.Parallel()
	for _, release := range []string{"schema-3", "schema-8"} {
		c := restored(t, release)
		if release == "schema-8" {
			h.Exec(t, c.DatabaseURL, `INSERT INTO webhooks (name, url, secret, labels) VALUES ('site', '', '', '{}')`)
		}
		before := everything(t, c)
		files := []string{backUp(t, c), plainDump(t, c.DatabaseURL)}
		for _, file := range files {
			c.Cairn("migrate").Expect(t, 0)
			h.Contains(t, c.Cairn("restore", file, "--replace").Expect(t, 0).Stderr, "run cairn migrate")
			h.Equal(t, release, everything(t, c), before)
		}
		h.Exec(t, c.DatabaseURL, `CREATE SCHEMA moved`)
		c.DatabaseURL += "&search_path=moved"
		c.Cairn("restore", files[0]).Expect(t, 0)
		checkRelease(t, c, release)
		unpaused := c.Count(`SELECT count(*) FROM webhooks WHERE paused_reason IS NULL`)
		h.Equal(t, "receivers that are not paused", unpaused, 0)
	}
}

const theirProgram = `
	CREATE TYPE their_mood AS ENUM ('fine');
	CREATE FUNCTION their_audit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
	CREATE TABLE their_users (id serial PRIMARY KEY, name text, mood their_mood);
	CREATE INDEX their_index ON their_users (name);
	INSERT INTO their_users (name) VALUES ('their secret');
	CREATE SCHEMA theirs;
	CREATE TABLE theirs.jobs AS SELECT 'their job' AS title`

func TestABackupOfASharedDatabaseHasOnlyWhatIsCairns(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	admin := c.DatabaseURL
	h.Exec(t, admin, theirProgram+`; CREATE ROLE lodger LOGIN; GRANT CREATE ON SCHEMA public TO lodger`)
	c.DatabaseURL = strings.Replace(admin, "cairn@", "lodger@", 1) + "&pool_max_conns=3"
	c.NewKey("grader", "submit")
	file := backUp(t, c)
	h.Equal(t, "the backup has something of theirs",
		strings.Contains(postgresProgram(t, "pg_restore", "--file=-", file), "their_"), false)
	c.Cairn("restore", file, "--replace").Expect(t, 0)
	h.Equal(t, "their rows", h.Count(t, admin, `SELECT count(*) FROM their_users, theirs.jobs`), 1)

	h.Exec(t, admin, `CREATE VIEW their_report AS TABLE cairn_results`)
	h.Contains(t, c.Cairn("restore", file, "--replace").Expect(t, 1).Stderr, "their_report depends on")

	// Of a dump of the whole database, too, a restore takes only what is Cairn's.
	h.Exec(t, admin, `CREATE TRIGGER audit AFTER INSERT ON api_keys FOR EACH ROW EXECUTE FUNCTION their_audit()`)
	twin := h.New(t)
	twin.Cairn("restore", plainDump(t, admin)).Expect(t, 0)
	h.Equal(t, "the copy has something of theirs", strings.Contains(everything(t, twin), "their_"), false)

	taken := h.New(t)
	h.Exec(t, taken.DatabaseURL, `CREATE TABLE jobs AS SELECT 'their job' AS title`)
	h.Contains(t, taken.Cairn("restore", file, "--replace").Expect(t, 1).Stderr, "a table jobs that is not Cairn's")
}

func TestABackupMovesBetweenSchemasAndRoles(t *testing.T) {
	t.Parallel()
	file := backUp(t, stocked(t))
	var c *h.Cluster
	for i, schema := range []string{`"Odd $1 name"`, "b"} {
		c = h.New(t)
		role := fmt.Sprint("mover_", i)
		h.Exec(t, c.DatabaseURL, fmt.Sprintf(`CREATE TABLE jobs (title text); CREATE ROLE %[1]s LOGIN;
			CREATE SCHEMA %[2]s AUTHORIZATION %[1]s; ALTER ROLE %[1]s SET search_path = %[2]s, public`, role, schema))
		c.DatabaseURL = strings.Replace(c.DatabaseURL, "cairn@", role+"@", 1)
		c.Cairn("restore", file).Expect(t, 0)
		file = backUp(t, c)
	}
	h.Equal(t, "batches", c.Count(`SELECT count(*) FROM cairn_batches WHERE name = 'public.jobs'`), 1)
	useEverything(t, c)
}

func TestABackupKeepsThePasswordOffTheCommandLineAndTheOldFileUntilItIsWhole(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	c.Cairn("migrate").Expect(t, 0)
	c.DatabaseURL = strings.Replace(c.DatabaseURL, "cairn@", "cairn:open%20sesame@", 1)
	c.DatabaseURL += "&sslmode=disable&sslpassword=key%20sesame"
	bin := folder(t, "pg_dump", fmt.Sprintf(`#!/bin/sh
		[ "$1" = --version ] && exec %s/pg_dump --version
		echo half a dump
		{ read -r service; read -r key; } < "$PGSERVICEFILE"
		echo "arguments: $* password: $PGPASSWORD $PGSSLMODE $service $key" >&2
		exit 1`, h.Postgres(t).Bin))
	h.Check(t, os.Chmod(filepath.Join(bin, "pg_dump"), 0o700))
	file := h.WriteFile(t, "cairn.backup", "yesterday's")
	backup := c.Command("cairn", "backup", file)
	backup.Env = append(backup.Env, "PATH="+bin)
	arguments, password, _ := strings.Cut(h.Run(t, backup).Expect(t, 1).Stderr, "password: ")
	h.Equal(t, "the arguments have the password", strings.Contains(arguments, "sesame"), false)
	h.Equal(t, "the variables", password, "open sesame disable [cairn] sslpassword=key sesame\n")
	h.Equal(t, "the file", read(file), "yesterday's")
	h.Equal(t, "files in its folder", len(h.Must(os.ReadDir(filepath.Dir(file)))(t)), 1)
	h.Contains(t, c.Cairn("backup", filepath.Dir(file)).Expect(t, 1).Stderr, "not a regular file")
}

func TestABackupIsOfCairnsDatabaseWhateverPsqlsVariablesSay(t *testing.T) {
	t.Parallel()
	c, other := h.New(t), h.New(t)
	c.NewKey("grader", "read")
	other.NewKey("other", "read")
	otherName := h.Must(pgx.ParseConfig(other.DatabaseURL))(t).Database
	services := h.WriteFile(t, "services", "[other]\ndbname="+otherName+"\n")
	file := filepath.Join(t.TempDir(), "cairn.backup")
	backup := c.Command("cairn", "backup", file)
	backup.Env = append(backup.Env, "PGSERVICEFILE="+services, "PGSERVICE=other", "PGHOSTADDR=no-address")
	h.Run(t, backup).Expect(t, 0)
	h.Contains(t, postgresProgram(t, "pg_restore", "--file=-", "--data-only", "--table=api_keys", file), "grader")
}

func TestABackupNeedsADirectURL(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	pooled := c.Pooled()
	file := backUp(t, c)
	for _, command := range [][]string{{"backup", file}, {"restore", file}, {"prune", "--compact"}} {
		h.Contains(t, pooled.Cairn(command...).Expect(t, 2).Stderr, "a direct --database-url")
	}
}

// Under make test-postgres-18, that version is first on PATH. So there this backup of Postgres 15 goes into 18.
func TestABackupOfPostgres15IsRestored(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	c.Cairn("restore", "testdata/releases/schema-8.postgres-15.backup").Expect(t, 0)
	checkRelease(t, c, "schema-8")
	c.Cairn("doctor").Expect(t, 0)
}

func TestDoctorFindsASchemaThatIsNotWhatItsVersionSays(t *testing.T) {
	t.Parallel()
	original := stocked(t)
	file := backUp(t, original)
	c := h.New(t)
	for damage, finding := range map[string]string{
		`DROP INDEX names_by_whole`:                       "lacks the index names_by_whole",
		`DROP TABLE cache_hits`:                           "lacks the table cache_hits",
		`DROP VIEW cairn_items`:                           "lacks the view cairn_items",
		`DROP FUNCTION hold_slice`:                        "lacks the function hold_slice",
		`ALTER TABLE jobs DROP CONSTRAINT jobs_hash_key`:  "lacks the constraint jobs_hash_key",
		`ALTER TABLE workers DROP COLUMN heartbeat_at`:    "lacks the column workers.heartbeat_at",
		`ALTER TABLE workers ALTER memory_bytes TYPE int`: "not have the column workers.memory_bytes (integer)",
	} {
		c.Cairn("restore", file, "--replace").Expect(t, 0)
		h.Exec(t, c.DatabaseURL, damage)
		h.Contains(t, c.Cairn("doctor").Expect(t, 1).Stdout, "FAIL  schema", finding, "cairn restore --replace")
	}
	for dump, finding := range map[string]string{
		plainDump(t, original.DatabaseURL):                "items whose batch is missing",
		plainDump(t, restored(t, "schema-8").DatabaseURL): "a dump of another version",
	} {
		c := h.New(t)
		c.Cairn("migrate").Expect(t, 0)
		pgRestore := filepath.Join(h.Postgres(t).Bin, "pg_restore")
		cmd := exec.CommandContext(t.Context(), pgRestore, "--no-owner", "--dbname", c.DatabaseURL, dump)
		h.Run(t, cmd).Expect(t, 1)
		h.Contains(t, c.Cairn("doctor").Expect(t, 1).Stdout, "FAIL  schema", finding)
		c.Cairn("restore", file, "--replace").Expect(t, 0)
		h.Equal(t, "the mended database", everything(t, c), everything(t, original))
	}
}

func TestCommandsUseADataFolderWhetherCairnIsUpOrNot(t *testing.T) {
	t.Parallel()
	base := t.TempDir()
	data := filepath.Join(base, "cairn")
	moved := filepath.Join(base, strings.Repeat("긴 이름 ", 10))
	cairn := func(args ...string) h.Output {
		cmd := h.Command(t, "cairn", args...)
		cmd.Env = append(cmd.Env, "XDG_DATA_HOME="+base)
		return h.Run(t, cmd)
	}
	up := func(dir string) (*h.Process, *h.API) {
		p := h.Start(t, h.Command(t, "cairn", "up", "--data", dir, "--listen", "127.0.0.1:0"))
		return p, h.At(t, p.Await(`up at (\S+)\n(?s:.*)Next`))
	}
	file := filepath.Join(base, "cairn.backup")
	h.Contains(t, cairn("backup", file).Expect(t, 2).Stderr, data+" has no data")
	h.Contains(t, cairn("backup", file, "--data", data, "--database-url", "x").Expect(t, 2).Stderr, "not both")

	first, api := up(data)
	batch := api.Verify(api.Submit("", board), []string{"6 3"})
	cairn("keys", "create", "grader", "--role", "read").Expect(t, 0)
	h.Contains(t, cairn("doctor").Expect(t, 0).Stdout, "ok    Redis")
	cairn("backup", file).Expect(t, 0)
	h.Contains(t, cairn("restore", file, "--replace").Expect(t, 1).Stderr, "cairn up is running")
	first.Stop(syscall.SIGINT)

	h.Contains(t, cairn("doctor").Expect(t, 1).Stdout, "ok    schema", "cairn up is not running")
	h.Equal(t, "Postgres's pid file", read(data, "postgres/data/postmaster.pid"), "missing")
	cairn("restore", file, "--data", moved).Expect(t, 0)
	second, api := up(moved)
	api.Verify(batch, []string{"6 3"})
	// The flag overrides the variable, which leads to an empty database.
	h.Contains(t, h.New(t).Cairn("keys", "list", "--data", moved).Expect(t, 0).Stdout, "grader")
	second.Stop(syscall.SIGINT)
}
