package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"cairn/model"
	h "cairn/test/harness"
)

func TestAnIdleWorkerHoldsFewConnections(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--memory", "4GiB", "--concurrency", "8",
		"--database-url", c.DatabaseURL+"&application_name=worker", "--redis-url", c.RedisURL+"?client_name=worker")
	api.Verify(api.Submit("", h.Boards(20_000, 4, 1)), h.Answers(20_000, 4, 1))
	h.Eventually(t, "it has one connection to Postgres", func() bool {
		return c.Count(`SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND application_name = 'worker'`) == 1
	})
	if clients := strings.Count(c.RedisDo("CLIENT", "LIST").(string), "name=worker"); clients < 1 || clients > 4 {
		t.Errorf("it has %d connections to Redis", clients)
	}
}

func TestAHintWakesOneWorker(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	const workers, jobs = 8, 20
	for range workers {
		c.Worker("--concurrency", "1", "--database-url", c.DatabaseURL+"&application_name=worker")
	}
	h.Eventually(t, "all wait for hints", func() bool {
		return strings.Count(c.RedisDo("CLIENT", "LIST").(string), "flags=b") == workers
	})
	// Each claim is an UPDATE of slices that sets leased_at, whether or not it finds one.
	h.Exec(t, c.DatabaseURL, `
		CREATE SEQUENCE claims;
		CREATE FUNCTION count_claim() RETURNS trigger LANGUAGE plpgsql AS
			$$ BEGIN PERFORM nextval('claims'); RETURN NULL; END $$;
		CREATE TRIGGER count_claim AFTER UPDATE OF leased_at ON slices EXECUTE FUNCTION count_claim()`)
	for heap := range jobs {
		api.Post("/v1/jobs?wait=60s", fmt.Sprintln(heap)).Expect(200)
	}
	// A job takes one claim. A task, or the work that maintenance finds waiting, adds one now and then.
	if claims := c.Count(`SELECT last_value FROM claims`); claims < jobs || claims > 4*jobs {
		t.Errorf("%d jobs took %d claims", jobs, claims)
	}
}

func TestProcessesWaitWhenConnectionsRunOut(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	admin := c.DatabaseURL
	h.Exec(t, admin, `CREATE ROLE few LOGIN CONNECTION LIMIT 10; GRANT CREATE ON SCHEMA public TO few`)
	c.DatabaseURL = strings.Replace(admin, "cairn@", "few@", 1)
	c.Cairn("migrate").Expect(t, 0)
	var others []*pgx.Conn
	connectUpTo := func(count int) {
		h.Eventually(t, "other programs have their connections", func() bool {
			if conn, err := pgx.Connect(t.Context(), c.DatabaseURL); err == nil {
				others = append(others, conn)
			}
			return len(others) == count
		})
	}
	connectUpTo(7)
	h.Contains(t, c.Cairn("doctor").Stdout, "warn  Postgres", "of the 10 connections", "raise max_connections",
		"--pooled")
	connectUpTo(10)
	h.Contains(t, c.Cairn("doctor").Expect(t, 3).Stdout, "no connection left", "raise max_connections")

	worker := h.Start(t, c.Command("cairn-worker", "--memory", "256MiB", "--concurrency", "4"))
	worker.Await(`"level":"WARN","msg":"waiting for a connection`)
	h.Check(t, others[0].Close(t.Context()))
	worker.Await("worker ready")

	// The worker makes do with that one connection.
	api := c.API("--database-url", admin)
	api.Verify(api.Submit("", h.Boards(10_000, 4, 1)), h.Answers(10_000, 4, 1))
	h.Equal(t, "lapses and errors", h.Count(t, admin, `SELECT sum(lapses + errors) FROM slices`), 0)
	h.Equal(t, "exit status", worker.Stop(syscall.SIGTERM), 0)
}

func TestAPoolerInTransactionModeMustBeNamed(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	direct := c.DatabaseURL
	c.DatabaseURL = c.Pooler(c.Proxied(0).DatabaseURL, "pool_mode = transaction")
	h.Contains(t, h.Run(t, c.Command("cairn-worker")).Expect(t, 2).Stderr, "transaction mode", "--pooled")
	h.Contains(t, h.Run(t, c.Command("cairn-api", "--listen", "127.0.0.1:0")).Expect(t, 2).Stderr, "--pooled")
	h.Contains(t, c.Cairn("keys", "list").Expect(t, 2).Stderr, "--pooled")
	h.Contains(t, c.Cairn("doctor").Expect(t, 1).Stdout, "transaction mode", "--pooled")

	c.IsPooled = true
	h.Contains(t, h.Run(t, c.Command("cairn-worker")).Expect(t, 3).Stderr, "cairn migrate with a direct")
	h.Contains(t, c.Cairn("migrate").Expect(t, 2).Stderr, "cairn migrate with a direct")
	h.Equal(t, "tables", h.Count(t, direct, `SELECT count(*) FROM pg_tables WHERE schemaname = 'public'`), 0)
	c.Cairn("migrate", "--database-url", direct).Expect(t, 0)
	c.Worker()
	c.Cairn("doctor").Expect(t, 0)
}

func TestEverythingWorksThroughAPoolerAndStaysDurable(t *testing.T) {
	t.Parallel()
	direct := h.New(t)
	h.Exec(t, direct.DatabaseURL, `DO $$ BEGIN
		EXECUTE format('ALTER DATABASE %I SET synchronous_commit = off', current_database());
		EXECUTE format('ALTER DATABASE %I SET default_transaction_isolation = serializable', current_database());
	END $$`)
	c := direct.Pooled()
	for _, table := range []string{"jobs", "batches", "slices", "results", "sweep_rows", "api_keys", "workers"} {
		h.Exec(t, direct.DatabaseURL, `ALTER TABLE `+table+` ADD CHECK (
			current_setting('synchronous_commit') = 'on' AND current_setting('lock_timeout') = '10s'
			AND current_setting('transaction_isolation') = 'read committed') NOT VALID`)
	}
	api := c.GuardedAPI().As(c.NewKey("site", "admin"))
	for range 3 {
		c.Worker()
	}
	large := h.Boards(1, 1500, 1)
	batch := api.Submit("?label=pooled", large+h.Boards(5000, 4, 1))
	api.Verify(batch, append(h.Answers(1, 1500, 1), h.Answers(5000, 4, 1)...))
	h.Contains(t, api.Post("/v1/jobs?wait=60s", board).Expect(200).Body, `"answer":"6 3"`)
	h.Equal(t, "rows", api.FinishSweep(api.Ask("rules?max_move=12", "")).Counts.Solved, 4095)
	h.Equal(t, "results", h.Decode[model.Stats](api.Get("/v1/stats"), 200).Results, 5002)
	h.Equal(t, "the feed", len(h.Decode[model.FeedPage](api.Get("/v1/feed?label=pooled&limit=10"), 200).Data), 10)
	h.Contains(t, c.Cairn("prune", "--older-than", "0s").Expect(t, 0).Stdout, "removed 1 batch and 5,002 jobs")
	h.Equal(t, "settings left on the pooler's sessions", h.Count(t, c.DatabaseURL+"&default_query_exec_mode=exec",
		`SELECT count(*) FROM pg_settings WHERE source = 'session' AND name ~ 'timeout|commit|jit|plan'`), 0)
}

func TestAFullSessionPoolMakesWorkWait(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	direct := c.DatabaseURL
	c.Cairn("migrate").Expect(t, 0)
	c.Worker()
	c.DatabaseURL = c.Pooler(c.Proxied(0).DatabaseURL, "pool_mode = session", "default_pool_size = 2")
	c.Cairn("doctor").Expect(t, 0)
	api := c.API()
	api.Verify(api.Submit("", h.Boards(3000, 4, 1)), h.Answers(3000, 4, 1))

	// A query is held up for longer than the watchdog takes to find that it gets no session.
	c.DatabaseURL = direct
	unlock := lock(t, c, "sweep_questions")
	awaitReply := api.Begin("GET", "/v1/sweeps", nil)
	h.Eventually(t, "the query has waited long", func() bool {
		return c.Count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
			AND query ~ '^/\* questions_of_sweeps' AND query_start < now() - interval '8 s' AND state = 'active'`) > 0
	})
	unlock()
	awaitReply().Expect(200)
}
