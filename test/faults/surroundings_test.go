//go:build faults

package faults

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/local"
	"cairn/model"
	h "cairn/test/harness"
)

func awaitReadiness(t *testing.T, api *h.API, status int) {
	t.Helper()
	start := time.Now()
	h.Eventually(t, fmt.Sprint("/readyz answers ", status), func() bool { return api.Get("/readyz").Status == status })
	t.Logf("/readyz answered %d after %.1f s", status, time.Since(start).Seconds())
}

func TestAStandbyIsLeftForThePrimaryOrPromoted(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	p := c.Proxied(0)
	api := p.API()
	standby := c.Standby()
	batch := api.Submit("", boards())
	h.Eventually(t, "the standby has the batch", func() bool {
		return h.Count(t, standby.URL, `SELECT count(*) FROM batches WHERE fingerprint IS NOT NULL`) == 1
	})
	onStandby := func() {
		p.ToPostgres.Redirect(h.PostgresSocket(t, standby.URL))
		p.ToPostgres.Cut()
		h.Eventually(t, "the API says why it is not ready",
			func() bool { return strings.Contains(api.Get("/readyz").Body, "standby") })
		api.Post("/v1/batches", "5").Refused(503, model.Unavailable)
	}

	onStandby()
	h.Contains(t, p.Cairn("doctor").Expect(t, 1).Stdout, "read-only standby", "promote")
	h.Equal(t, "the batch, as read there", api.Batch(batch.ID).Counts.Total, items)
	p.ToPostgres.Redirect(h.PostgresSocket(t, c.DatabaseURL)) // the connections to the standby stay open
	awaitReadiness(t, api, 200)
	api.Submit("", "5")

	onStandby()
	c.Postgres.Stop()
	p.Worker()
	h.Exec(t, standby.URL, `SELECT pg_promote()`)
	awaitReadiness(t, api, 200)
	verify(t, api, batch)
}

func TestAServerThatIsMadeReadOnlyIsWaitedOut(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	setReadOnly := func(value string) {
		writable := c.DatabaseURL + "&default_transaction_read_only=off"
		h.Exec(t, writable, `ALTER SYSTEM SET default_transaction_read_only = `+value)
		h.Exec(t, c.DatabaseURL, `SELECT pg_reload_conf()`)
	}
	api, batch := midBatch(t, c, func(*h.API, *h.Process) { setReadOnly("on") })
	awaitReadiness(t, api, 503)
	h.Contains(t, c.Cairn("doctor").Expect(t, 1).Stdout, "default_transaction_read_only is on")
	h.Eventually(t, "the batch says why it waits",
		func() bool { return strings.Contains(model.Text(api.Batch(batch.ID).WaitingFor), "read-only") })
	setReadOnly("off")
	awaitReadiness(t, api, 200)
	verify(t, api, batch)
}

func TestAFullDiskIsNamed(t *testing.T) {
	t.Parallel()
	// With no room in the table of workers, even the heartbeat fails.
	for _, table := range []string{"results", "workers"} {
		t.Run(table, func(t *testing.T) {
			t.Parallel()
			c := h.NewIsolated(t)
			c.Cairn("migrate").Expect(t, 0)
			file := filepath.Join(c.DataFolder(), "base",
				fmt.Sprint(c.Count(`SELECT oid::bigint FROM pg_database WHERE datname = current_database()`)),
				fmt.Sprint(c.Count(`SELECT pg_relation_filenode($1)::bigint`, table)))
			h.Check(t, os.Rename(file, file+".kept"))
			h.Check(t, os.Symlink("/dev/full", file)) // each write to it gets ENOSPC
			api := c.API()
			worker := c.Worker()
			batch := api.Submit("", "5\n"+h.SlowGame)
			h.Eventually(t, "the status names the disk",
				func() bool { return strings.Contains(model.Text(api.Status().WaitingFor), "disk is full") })
			worker.Await(`"level":"WARN".*disk is full.*No space left on device`)
			h.Contains(t, c.Cairn("doctor").Expect(t, 1).Stdout, "disk is full", "free space")

			h.Check(t, os.Rename(file+".kept", file))
			h.Exec(t, c.DatabaseURL, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
				WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`)
			h.Eventually(t, "work goes on, with no game blamed", func() bool {
				reply := api.Get("/v1/batches/" + batch.ID)
				return strings.Contains(reply.Body, `"pending":1,"solved":1,"failed":0`) &&
					strings.Contains(reply.Body, `"waiting_for":null`)
			})
		})
	}
}

func TestAServersTimeoutsFailNoRequestAndNoGame(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	admin := c.DatabaseURL + "&statement_timeout=0&lock_timeout=0"
	h.Exec(t, admin, `ALTER ROLE cairn SET statement_timeout = '20ms'; ALTER ROLE cairn SET lock_timeout = '1ms'`)
	api := c.API()
	// Its text is read in pieces, by the solver.
	large := h.Boards(1, 1500, 1)
	batch := api.Submit("", large+boards())

	holder := h.Must(pgx.Connect(t.Context(), admin))(t)
	defer holder.Close(t.Context())
	h.Must(holder.Exec(t.Context(), `BEGIN; LOCK blob_pieces, results`))(t)
	c.Worker()
	h.Contains(t, api.Get("/v1/results").Refused(503, model.Unavailable).Detail, "held a query up")
	h.Must(holder.Exec(t.Context(), `SELECT pg_cancel_backend(pid) FROM pg_locks WHERE NOT granted; COMMIT`))(t)
	api.Verify(batch, append(h.Answers(1, 1500, 1), answers()...))
}

func TestSentinelFailsOver(t *testing.T) {
	t.Parallel()
	first, second, sentinel := h.FreePort(t), h.FreePort(t), h.FreePort(t)
	c := h.New(t)
	c.Redis.Stop()
	c.StartRedis("--bind", "127.0.0.1", "--port", first, "--repl-diskless-sync-delay", "0")
	settings := []string{"--bind", "127.0.0.1", "--port", second, "--replicaof", "127.0.0.1", first}
	replica := h.Must(local.StartRedis(t.Context(), t.TempDir(), settings...))(t)
	t.Cleanup(replica.Stop)
	h.Eventually(t, "the replica is in step",
		func() bool { return strings.Contains(c.RedisDo("INFO", "replication").(string), "state=online") })
	config := "bind 127.0.0.1\nport " + sentinel + "\n" +
		"sentinel monitor queue 127.0.0.1 " + first + " 1\n" +
		"sentinel down-after-milliseconds queue 2000\n"
	redis := h.Must(local.FindRedis())(t)
	watcher := h.Start(t, exec.CommandContext(t.Context(), redis, h.WriteFile(t, "conf", config), "--sentinel"))
	watcher.Await(`\+slave`)

	c.RedisURL = "redis-sentinel://127.0.0.1:" + sentinel + "?master=queue"
	api, batch := midBatch(t, c, func(*h.API, *h.Process) { c.Redis.Signal(syscall.SIGKILL) })
	watcher.Await(`\+switch-master`)
	verify(t, api, batch)
	api.Verify(api.Submit("", "5"), []string{"SK"})
}
