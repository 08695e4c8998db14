package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	h "cairn/test/harness"
)

// counting restarts a cluster's Postgres with a count of its statements, and with some limit on connections.
// It returns a function that reads the count.
func counting(t testing.TB, c *h.Cluster, maxConnections int) (statements func() int64) {
	t.Helper()
	c.Postgres.Stop()
	c.StartPostgres("shared_preload_libraries=pg_stat_statements", fmt.Sprint("max_connections=", maxConnections))
	other := c.Postgres.DatabaseURL("template1") // Cairn's own tables stay as they are
	h.Exec(t, other, `CREATE EXTENSION pg_stat_statements`)
	return func() int64 { return h.Count(t, other, `SELECT sum(calls) FROM pg_stat_statements`) }
}

func postgresConnections(c *h.Cluster) int64 {
	return c.Count(`SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'`)
}

func redisConnections(c *h.Cluster) int {
	return strings.Count(c.RedisDo("CLIENT", "LIST").(string), "\n") - 1
}

func startWorkers(c *h.Cluster, count int) {
	for range count {
		c.Worker("--concurrency", "2")
	}
}

// statementsPerJob sends single jobs one after another, and takes off what the service spends when idle.
func statementsPerJob(api *h.API, statements func() int64, idleRate float64) float64 {
	const jobs = 300
	before := statements()
	took := timed(func() {
		for range jobs {
			api.Post("/v1/jobs?wait=30s", smallBoard()).Expect(200)
			time.Sleep(30 * time.Millisecond)
		}
	})
	return (float64(statements()-before) - idleRate*took.Seconds()) / jobs
}

func BenchmarkManyWorkers(b *testing.B) {
	row := newTable(b, "An API and idle workers of 256 MiB", versusHeadings)
	compare(b, 1, row, "workers", func(b *testing.B, c *h.Cluster) []figure {
		statements := counting(b, c, 1000)
		api := c.API()
		startWorkers(c, 1)
		idleWithOne := perSecond(statements)
		postgresWithOne := postgresConnections(c)
		redisWithOne := redisConnections(c)
		jobWithOne := statementsPerJob(api, statements, idleWithOne)

		startWorkers(c, 99)
		idle := perSecond(statements)
		return []figure{
			{"Postgres connections of each further worker", "", float64(postgresConnections(c)-postgresWithOne) / 99},
			{"Redis connections of each", "", float64(redisConnections(c)-redisWithOne) / 99},
			{"statements of each", "a second", (idle - idleWithOne) / 99},
			{"statements of the API and one worker", "a second", idleWithOne},
			{"a single job beside one worker", "statements", jobWithOne},
			{"a single job beside 100", "statements", statementsPerJob(api, statements, idle)},
		}
	})
}

func BenchmarkDefaultPostgres(b *testing.B) {
	row := newTable(b, "200,000 boards and 100 single jobs, with max_connections = 100",
		"workers\tconnections when idle\titems/s\ta single job\tleases that lapsed")
	text := h.Boards(queueItems, side, 1)
	for _, setup := range []struct {
		name    string
		workers int
		pooled  bool
	}{{"1", 1, false}, {"60", 60, false}, {"1, through PgBouncer", 1, true}, {"100, through PgBouncer", 100, true}} {
		b.Run(strings.ReplaceAll(setup.name, ", through ", "-"), func(b *testing.B) {
			direct := h.NewIsolated(b)
			counting(b, direct, 100)
			c := direct
			if setup.pooled {
				c = direct.Pooled()
			}
			api := c.API()
			startWorkers(c, setup.workers)
			time.Sleep(8 * time.Second) // for the workers to close what they do not use
			idle := postgresConnections(direct)
			_, took := ingest(b, api, text)
			time.Sleep(8 * time.Second)
			single := medianApart(101, 20*time.Millisecond, func() {
				api.Post("/v1/jobs?wait=30s", smallBoard()).Expect(200)
			})
			lapses := direct.Count(`SELECT sum(lapses) FROM slices`)
			row("%s\t%d\t%.0f\t%s\t%d", setup.name, idle, rate(queueItems, took), ms(single), lapses)
		})
	}
}

func BenchmarkHeldSnapshot(b *testing.B) {
	row := newTable(b, "20 single jobs a second, beside a snapshot such as pg_dump holds", "when\tmedian of a job")
	api, _ := isolated(b)
	steadily := func(period time.Duration) time.Duration {
		var times []time.Duration
		ticker := time.NewTicker(time.Second / 20)
		defer ticker.Stop()
		for end := time.Now().Add(period); time.Now().Before(end); <-ticker.C {
			times = append(times, timed(func() { api.Post("/v1/jobs?wait=30s", smallBoard()).Expect(200) }))
		}
		return middle(times)
	}
	row("before\t%s", ms(steadily(20*time.Second)))
	holder := h.Must(pgx.Connect(b.Context(), api.Cluster.DatabaseURL))(b)
	h.Must(holder.Exec(b.Context(), `BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM slices`))(b)
	for minute := 1; minute <= 10; minute++ {
		row("minute %d\t%s", minute, ms(steadily(time.Minute)))
	}
	h.Check(b, holder.Close(b.Context()))
	row("the 20 s after\t%s", ms(steadily(20*time.Second)))
	h.Equal(b, "lapses and errors", api.Cluster.Count(`SELECT sum(lapses + errors) FROM slices`), 0)
}
