package e2e

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"cairn/model"
	h "cairn/test/harness"
)

func TestPruneSparesTheJobsOfABatchAcceptedWhileItWaits(t *testing.T) {
	t.Parallel()
	for _, level := range []string{"repeatable read", "serializable"} {
		c := h.New(t)
		name := strings.TrimPrefix(h.Must(url.Parse(c.DatabaseURL))(t).Path, "/")
		h.Exec(t, c.DatabaseURL, `ALTER DATABASE `+name+` SET default_transaction_isolation = '`+level+`'`)
		api := c.API()
		c.Worker()
		api.Do("DELETE", "/v1/batches/"+api.Verify(api.Submit("", board), []string{"6 3"}).ID, "").Expect(204)
		h.Eventually(t, "nothing refers to the job",
			func() bool { return c.Count(`SELECT count(*) FROM batches WHERE id > 0`) == 0 })
		h.Exec(t, c.DatabaseURL, `UPDATE jobs SET created_at = '2000-01-01';
			UPDATE results SET solved_at = '2000-01-01'`)

		// The submission has found the job, and is held up just before it refers to it. Prune comes to wait for it.
		h.Exec(t, c.DatabaseURL, `
			CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql
			AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
			CREATE TRIGGER pause BEFORE INSERT ON items FOR EACH ROW EXECUTE FUNCTION pause()`)
		holder := h.Must(pgx.Connect(t.Context(), c.DatabaseURL))(t)
		h.Must(holder.Exec(t.Context(), `SELECT pg_advisory_lock(7)`))(t)
		awaitWaiters := func(n int64) {
			h.Eventually(t, fmt.Sprint(n, " wait for a lock"), func() bool {
				return c.Count(`SELECT count(*) FROM pg_stat_activity
					WHERE datname = current_database() AND wait_event = 'advisory'`) == n
			})
		}
		prune := c.Command("cairn", "prune", "--older-than", "1d")
		awaitReply := api.Begin("POST", "/v1/batches", strings.NewReader(board))
		awaitWaiters(1)
		pruning := h.Start(t, prune)
		awaitWaiters(2)
		h.Check(t, holder.Close(t.Context()))
		pruning.Await("removed 0 batches and 0 jobs")
		api.Verify(h.Decode[model.Batch](awaitReply(), 202), []string{"6 3"})
	}
}

// dumpAndRestore copies a cluster's database to another's, with Postgres's own programs and no help from Cairn.
func dumpAndRestore(t *testing.T, from, to *h.Cluster) {
	postgresProgram(t, "pg_restore", "--no-owner", "--dbname", to.DatabaseURL, plainDump(t, from.DatabaseURL))
}

func TestRestoreInMidBatchBesideAnEmptyRedis(t *testing.T) {
	t.Parallel()
	c, twin := h.New(t), h.New(t)
	api := c.API()
	worker := c.Worker()
	api.Finish(api.Submit("", h.Boards(1000, 4, 1)))
	worker.Stop(syscall.SIGTERM)
	batch := api.Submit("", h.Boards(3000, 4, 1))
	dumpAndRestore(t, c, twin)
	twin.Worker()
	after := twin.API()
	after.Verify(batch, h.Answers(3000, 4, 1))
	after.Verify(after.Submit("", board), []string{"6 3"})
}

func TestARestoredCopyOnTheSameRedisTakesNoTaskOfTheOriginal(t *testing.T) {
	t.Parallel()
	c, twin := h.New(t), h.New(t)
	api := c.API()
	batch := api.Submit("", board)
	dumpAndRestore(t, c, twin)
	var queues []any
	h.Eventually(t, "the original's task is queued", func() bool {
		queues = c.RedisDo("KEYS", "asynq:*:pending").([]any)
		return len(queues) == 1
	})
	task := c.RedisDo("LRANGE", queues[0], 0, -1)

	twin.RedisURL = c.RedisURL
	twin.Worker()
	twin.API().Verify(batch, []string{"6 3"})
	h.Equal(t, "the original's tasks", c.RedisDo("LRANGE", queues[0], 0, -1), task)
	const id = `SELECT hashtext(id) FROM deployment`
	h.Equal(t, "the ids are the same", c.Count(id) == twin.Count(id), false)
}

func TestProcessesFollowTheirAddressToARestoredCopy(t *testing.T) {
	t.Parallel()
	c, twin := h.NewIsolated(t), h.NewIsolated(t)
	p := c.Proxied(0)
	p.Worker()
	dumpAndRestore(t, c, twin)
	p.ToPostgres.Redirect(h.PostgresSocket(t, twin.DatabaseURL))
	p.ToPostgres.Cut()
	twin.RedisURL = c.RedisURL
	api := twin.API()
	api.Verify(api.Submit("", board), []string{"6 3"})
	const id = `SELECT count(*) FROM deployment WHERE id = $1`
	h.Eventually(t, "the worker serves the copy's queues", func() bool {
		for _, server := range c.RedisDo("KEYS", "asynq:servers:*").([]any) {
			queue := regexp.MustCompile(`cairn-(\w+)-8MiB`).FindStringSubmatch(fmt.Sprint(c.RedisDo("GET", server)))
			if queue != nil && twin.Count(id, queue[1]) == 1 {
				return true
			}
		}
		return false
	})
}

func TestDoctorNamesWhatIsWrongWithPostgres(t *testing.T) {
	t.Parallel()
	doctor := func(databaseURL string) string {
		return h.Run(t, h.Command(t, "cairn", "doctor", "--database-url", databaseURL)).Expect(t, 1).Stdout
	}
	guest := h.NewDatabase(t)
	h.Exec(t, guest, `CREATE ROLE guest LOGIN`)
	h.Contains(t, doctor(strings.Replace(guest, "cairn@", "guest@", 1)), "lacks the CREATE privilege",
		`GRANT CREATE ON SCHEMA "public" TO "guest"`)
	h.Contains(t, doctor(guest+"&search_path=absent"), "no schema on the search path exists")

	taken := h.NewDatabase(t)
	h.Exec(t, taken, `CREATE TABLE schema_migrations (version bigint, dirty boolean);
		INSERT INTO schema_migrations VALUES (2, false)`)
	h.Contains(t, doctor(taken), "not Cairn's", "search_path=cairn")
	api := h.Command(t, "cairn-api",
		"--database-url", taken, "--redis-url", "unix:///absent", "--listen", "127.0.0.1:0")
	h.Contains(t, h.Run(t, api).Expect(t, 3).Stderr, "search_path=cairn")
	h.Equal(t, "their version", h.Count(t, taken, `SELECT version FROM schema_migrations`), 2)

	// A server that says it is old stands in for one.
	old := h.NewDatabase(t)
	h.Exec(t, old, `CREATE FUNCTION current_setting(text) RETURNS text LANGUAGE sql
		RETURN CASE $1 WHEN 'server_version' THEN '13.4' WHEN 'server_version_num' THEN '130004'
			ELSE pg_catalog.current_setting($1) END`)
	h.Contains(t, doctor(old+"&search_path=public,pg_catalog"), "version 13.4 is too old", "Postgres 15 or later")
	migrate := h.Command(t, "cairn", "migrate", "--database-url", old+"&search_path=public,pg_catalog")
	h.Contains(t, h.Run(t, migrate).Expect(t, 1).Stderr, "Postgres 13, which is too old")
}

func TestDoctorAndStatusNameWhatIsWrongWithRedis(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker()
	c.RedisDo("ACL", "SETUSER", "default", "-@scripting")
	h.Contains(t, c.Cairn("doctor").Expect(t, 1).Stdout, "may not run the queue's scripts", "+@scripting")
	h.Eventually(t, "the API notices", func() bool { return !api.Status().RedisReachable })

	// The cure that doctor gives is enough.
	c.RedisDo("ACL", "SETUSER", "cairn", "on", ">own", "~asynq:*", "&asynq:*", "+@read", "+@write", "+@scripting",
		"+@pubsub", "+@connection")
	cured := h.New(t)
	cured.RedisURL = strings.Replace(c.RedisURL, "//", "//cairn:own@", 1)
	api = cured.API()
	batch := api.Submit("", board)
	cured.Worker()
	api.Verify(batch, []string{"6 3"})
	cured.Cairn("doctor").Expect(t, 0)

	cluster := h.New(t)
	cluster.Redis.Stop()
	cluster.StartRedis("--bind", "127.0.0.1", "--port", h.FreePort(t), "--cluster-port", h.FreePort(t),
		"--cluster-enabled", "yes")
	for _, query := range []string{"", "?db=1"} {
		h.Contains(t, cured.Cairn("doctor", "--redis-url", cluster.RedisURL+query).Expect(t, 1).Stdout, "Redis Cluster",
			"Sentinel")
	}
}
