package bench

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

const (
	queueItems = 200_000
	side       = 16
)

// ingest times a batch from its first byte sent to its last result stored.
func ingest(b *testing.B, api *h.API, text string) (batch model.Batch, took time.Duration) {
	start := time.Now()
	batch = api.Finish(api.Submit("", text))
	h.Equal(b, "solved", batch.Counts.Solved, batch.Counts.Total)
	return batch, batch.FinishedAt.Sub(start)
}

func isolated(b *testing.B) (*h.API, *h.Process) {
	c := h.NewIsolated(b)
	return c.API(), c.Worker()
}

func rate(items int, took time.Duration) float64 { return float64(items) / took.Seconds() }

func BenchmarkQueue(b *testing.B) {
	row := newTable(b, "200,000 distinct 16x16 boards, first byte to last result; fsync on",
		"method\titems/s\tCairn is")
	text := h.Boards(queueItems, side, 1)
	var boards []string
	for board := range slices.Chunk([]byte(text), len(text)/queueItems) {
		boards = append(boards, string(board))
	}

	api, worker := isolated(b)
	batch, first := ingest(b, api, text)
	again, second := ingest(b, api, text)
	api.Verify(batch, h.Answers(queueItems, side, 1))
	h.Equal(b, "cached", again.Counts.Cached, queueItems)
	api.Kill()
	worker.Kill()
	api.Cluster.Postgres.Stop()
	row("Cairn\t%.0f\t", rate(queueItems, first))
	row("Cairn, the same batch again\t%.0f\t", rate(queueItems, second))

	for _, peer := range []struct {
		name string
		run  func(*testing.B, *h.Cluster, []string) time.Duration
	}{
		{"asynq, a task and an INSERT each", runAsynq},
		{"River, bulk insert, an INSERT each", runRiver},
		{"bare COPY of the finished rows", runCopy},
	} {
		c := h.NewIsolated(b)
		took := peer.run(b, c, boards)
		h.Equal(b, peer.name, c.Count(`SELECT count(*) FROM results`), queueItems)
		c.Postgres.Stop()
		row("%s\t%.0f\t%.2fx", peer.name, rate(queueItems, took), took.Seconds()/first.Seconds())
	}
}

func BenchmarkLargeBatch(b *testing.B) {
	const items = 2_000_000
	row := newTable(b, "2,000,000 distinct 16x16 boards", "figure\tvalue")
	text := h.Boards(items, side, 1)
	api, _ := isolated(b)
	_, small := ingest(b, api, text[:len(text)/items*queueItems])
	api.Cluster.Postgres.Stop()

	api, worker := isolated(b)
	before := cpuSeconds(b, api.Cluster.Postgres.PID())
	batch, large := ingest(b, api, text)
	row("items/s\t%.0f, %.0f%% of the rate for 200,000", rate(items, large),
		100*rate(items, large)/rate(queueItems, small))
	row("peak memory\tAPI %s, worker %s, Redis %s", mib(api.PeakBytes()), mib(worker.PeakBytes()),
		mib(redisFigure(b, api.Cluster, "memory", "used_memory_peak")))
	row("reading its progress\t%s", ms(median(21, func() { api.Batch(batch.ID) })))
	perItem := func(seconds float64) float64 { return seconds / items * 1e6 }
	row("CPU per item\tAPI %.1f µs, worker %.1f µs, Postgres %.1f µs", perItem(cpuSeconds(b, api.PID())),
		perItem(cpuSeconds(b, worker.PID())), perItem(cpuSeconds(b, api.Cluster.Postgres.PID())-before))
	row("disk per item\t%d bytes, and %d of WAL",
		api.Cluster.Count(`SELECT pg_database_size(current_database())`)/items,
		api.Cluster.Count(`SELECT (pg_current_wal_lsn() - '0/0')::bigint`)/items)
}

// redisFigure returns a number from a section of Redis's INFO.
func redisFigure(t testing.TB, c *h.Cluster, section, name string) int64 {
	t.Helper()
	info := c.RedisDo("INFO", section).(string)
	digits := regexp.MustCompile(name + `:(\d+)`).FindStringSubmatch(info)[1]
	return h.Must(strconv.ParseInt(digits, 10, 64))(t)
}

func BenchmarkLatency(b *testing.B) {
	row := newTable(b, "Latency", "figure\tvalue")
	api := h.NewIsolated(b).API()
	seed := uint64(1)
	million := api.Submit("", h.Boards(1_000_000, side, 1))
	api.Cluster.Worker()
	h.Eventually(b, "the million runs", func() bool { return api.Batch(million.ID).Counts.Solved > 0 })
	row("ten items behind a running million, median\t%s", ms(median(5, func() {
		seed++
		ingest(b, api, h.Boards(10, side, seed))
	})))
	h.Equal(b, "the million's state", api.Batch(million.ID).State, model.BatchRunning)

	api.Post("/v1/batches/"+million.ID+"/cancel", "").Expect(200)
	for _, game := range h.SlowGames(500) {
		api.Submit("?priority=high", game)
	}
	var slowest time.Duration
	for range 21 {
		seed++
		slowest = max(slowest, timed(func() { api.Submit("?priority=low&wait=60s", h.Boards(1, side, seed)) }))
	}
	row("one low item behind 500 high games that are slow, slowest of 21\t%s", ms(slowest))
}

func BenchmarkScaleOut(b *testing.B) {
	row := newTable(b, "Solver-bound work: 60 mazes of 4000x4000, already stored",
		"single-threaded workers\ttime\tspeed-up")
	maze := string(shape("maze", 4000, 4000).Text())
	header, rest, _ := strings.Cut(maze, "\n")
	var text strings.Builder
	for i := range 60 { // a different speed for player 1 makes each a job of its own
		text.WriteString(header + "\n" + strconv.Itoa(i+1) + rest[1:])
	}
	var alone time.Duration
	for workers := 1; workers <= 2; workers++ {
		c := h.New(b)
		api := c.API()
		batch := api.Submit("", text.String())
		start := time.Now()
		for range workers {
			cmd := c.Command("cairn-worker", "--memory", "256MiB", "--concurrency", "1")
			cmd.Env = append(cmd.Env, "GOMAXPROCS=1")
			h.Start(b, cmd)
		}
		took := api.Finish(batch).FinishedAt.Sub(start)
		if workers == 1 {
			alone = took
		}
		row("%d\t%.1f s\t%.2fx", workers, took.Seconds(), alone.Seconds()/took.Seconds())
	}
}
