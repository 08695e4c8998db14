package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"cairn/model"
	h "cairn/test/harness"
)

// lock holds a table until the test ends, or until unlock is called.
func lock(t *testing.T, c *h.Cluster, table string) (unlock func()) {
	holder := h.Must(pgx.Connect(t.Context(), c.DatabaseURL))(t)
	h.Must(holder.Exec(t.Context(), `BEGIN; LOCK `+table))(t)
	unlock = func() { _ = holder.Close(t.Context()) }
	t.Cleanup(unlock)
	return unlock
}

func waitingFor(c *h.Cluster, table string) int64 {
	return c.Count(`SELECT count(*) FROM pg_locks WHERE relation = $1::regclass AND NOT granted
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, table)
}

func TestSlowSearchesHoldUpNoOtherList(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	batch := api.Finish(api.Submit("", "5"))
	unlock := lock(t, api.Cluster, "names")
	awaitSearches := h.Together(20, func(int) func() h.Reply { return api.Begin("GET", "/v1/items?name=a", nil) })
	h.Eventually(t, "the searches wait", func() bool { return waitingFor(api.Cluster, "names") >= 4 })
	for _, list := range []string{"results", "stats", "batches", "feed", "batches/" + batch.ID + "/items"} {
		api.Get("/v1/" + list).Expect(200)
	}
	unlock()
	for _, reply := range awaitSearches() {
		reply.Expect(200)
	}
}

func TestASearchEndsAtTheQueryTimeout(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API("--query-timeout", "1s")
	lock(t, c, "results")
	for _, path := range []string{"/v1/results", "/v1/results?format=csv", "/v1/stats?min_cells=4"} {
		h.Contains(t, api.Get(path).Refused(503, model.QueryTimeout).Detail, "--query-timeout", "narrow it")
	}
	h.Contains(t, api.Cairn("results").Expect(t, 3).Stderr, "narrow it")
	h.Eventually(t, "Postgres has ended them too", func() bool { return waitingFor(c, "results") == 0 })
}

func TestAnExportOfLargeGamesFetchesEachOnce(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	var games strings.Builder
	for heap := range 20 {
		fmt.Fprintf(&games, "heaps=%d%s moves=any\n", heap, strings.Repeat(",1", 150_000))
	}
	batch := api.Finish(api.Submit("", games.String()))
	p := api.Cluster.Proxied(0)
	reader := p.API()
	for _, path := range []string{"/v1/results", "/v1/items", "/v1/batches/" + batch.ID + "/items"} {
		before := p.ToPostgres.Answered.Load()
		export := reader.Get(path + "?format=ndjson").Expect(200).Body
		h.Equal(t, "rows", strings.Count(export, "\n"), 20)
		if fetched := p.ToPostgres.Answered.Load() - before; fetched > int64(len(export))*11/10 {
			t.Errorf("%s fetched %d bytes to send %d", path, fetched, len(export))
		}
	}
}

func TestNoReadWrites(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	c := api.Cluster
	batch := api.Finish(api.Submit("?label=a", board+"5\n"))
	sweep := api.FinishSweep(api.Ask("map", corridor))
	h.Exec(t, c.DatabaseURL, `CREATE ROLE only_reads LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO only_reads`)
	reading := *c
	reading.DatabaseURL = strings.Replace(c.DatabaseURL, "cairn@", "only_reads@", 1)
	reader := reading.API()
	fresh := api.Finish(api.Submit("", "6\n"))
	h.Contains(t, reader.Get("/v1/feed").Expect(200).Body, fresh.ID)
	for _, path := range []string{
		"results?winner=1", "results?label=a", "stats?group_by=day", "stats?group_by=moves", "items?name=a*", "batches",
		"batches/" + batch.ID + "/stats", "jobs/" + hashOf(board), "sweeps", "sweeps/" + sweep.ID + "/rows", "status",
	} {
		reader.Get("/v1/" + path).Expect(200)
	}
}

func TestReadingAFinishedMapSweepReadsNoRows(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	sweep := api.Ask("map", h.Map("rooms", 40, 1))
	c.Worker()
	h.Eventually(t, "it finishes",
		func() bool { return c.Count(`SELECT count(*) FROM slices WHERE state = 'pending'`) == 0 })
	lock(t, c, "sweep_rows")
	h.Equal(t, "best rows", len(api.Sweep(sweep.ID).Best), 10)
}

func TestACursorSkipsNoRowOfARunningSweep(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	sweep := api.Ask("rules?max_move=12", "")
	// The rows from 1,000 to 1,999 are held back, while those after them are finished.
	h.Exec(t, c.DatabaseURL, `
		WITH whole AS (DELETE FROM slices RETURNING *)
		INSERT INTO slices (batch_id, first_index, last_index, size, state, class, needs, length, retry_at)
		SELECT DISTINCT batch_id, first, last, last - first + 1, state, class, needs, length, due::timestamptz
		FROM whole, (VALUES (0, 999, NULL), (1000, 1999, 'infinity'), (2000, 4094, NULL)) AS part (first, last, due)`)
	c.Worker()
	h.Eventually(t, "the others are finished", func() bool { return api.Sweep(sweep.ID).Counts.Pending == 1000 })

	var seen int64
	cursor := "0"
	follow := func() {
		for next := &cursor; next != nil; {
			cursor = *next
			reply := api.Get("/v1/sweeps/" + sweep.ID + "/rows?limit=300&cursor=" + cursor)
			page := h.Decode[model.Page[model.Row]](reply, 200)
			for _, row := range page.Data {
				h.Equal(t, "the next row", row.Index, seen)
				seen++
			}
			next = page.Next
		}
	}
	follow()
	h.Equal(t, "rows before the gap", seen, 1000)
	h.Exec(t, c.DatabaseURL, `UPDATE slices SET retry_at = NULL`)
	api.FinishSweep(sweep)
	follow()
	h.Equal(t, "rows in all", seen, 4095)
}

func TestASweepIsReadWhileItTakesOverAnothersAnswer(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	first := api.Ask("map", h.Map("open", 8, 1))
	// Each path has a sweep of the same question, which is cancelled so that it waits until it is retried.
	later := map[string]model.Sweep{}
	for _, path := range []string{"/rows", "/rows?format=csv", "/rows/3/input", "/rows/3/board.png", "/heat.png"} {
		later[path] = api.Ask("map", h.Map("open", 8, 1))
		api.Post("/v1/sweeps/"+later[path].ID+"/cancel", "").Expect(200)
	}
	c.Worker()
	api.FinishSweep(first)

	const blockedReaders = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
		AND wait_event_type = 'Lock' AND query LIKE '%SELECT first_index, size, data%'`
	for path, second := range later {
		want := api.Get("/v1/sweeps/" + first.ID + path).Expect(200)
		unlock := lock(t, c, "sweep_rows")
		await := api.Begin("GET", "/v1/sweeps/"+second.ID+path, nil)
		h.Eventually(t, "the request has found the sweep", func() bool { return c.Count(blockedReaders) > 0 })
		api.Post("/v1/sweeps/"+second.ID+"/retry", "").Expect(200)
		h.Equal(t, "cached", api.FinishSweep(second).Cached, true)
		unlock()
		got := await().Expect(200)
		h.Equal(t, path, got.Body, want.Body)
		h.Equal(t, path+" is marked as partial", got.Header.Get("Cairn-Partial"), "")
		h.Equal(t, "its name", got.Header.Get("Content-Disposition"), want.Header.Get("Content-Disposition"))
	}
}
