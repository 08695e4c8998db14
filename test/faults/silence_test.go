//go:build faults

package faults

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/model"
	h "cairn/test/harness"
)

// holdWaits has 30 clients wait for a job each, and returns a function that collects their replies.
func holdWaits(t *testing.T, api *h.API) func() []h.Reply {
	const clients = 30
	awaitReplies := h.Together(clients, func(i int) func() h.Reply {
		return api.Begin("POST", "/v1/jobs?wait=60s", strings.NewReader(fmt.Sprint(i)))
	})
	h.Eventually(t, "all wait", func() bool { return api.Status().PendingItems == clients })
	return awaitReplies
}

func TestAnAPIAnswersWhenItsConnectionsGoSilent(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	p := c.Proxied(0)
	api := p.API()
	replies := holdWaits(t, api)
	p.ToPostgres.Silence()
	p.ToRedis.Silence()
	start := time.Now()
	var askers sync.WaitGroup
	for _, path := range strings.Fields(strings.Repeat("/v1/results /v1/stats /v1/status /v1/batches /readyz ", 6)) {
		askers.Go(func() {
			if status := h.Must(api.Try("GET", path, nil))(t).Status; status != 200 && status != 503 {
				t.Errorf("%s: status %d", path, status)
			}
		})
	}
	askers.Wait()
	t.Logf("30 requests were answered %.1f s after the fault", time.Since(start).Seconds())
	c.Worker()
	for _, reply := range replies() {
		reply.Expect(200)
	}
	h.Eventually(t, "the API is whole again",
		func() bool { return api.Get("/readyz").Status == 200 && api.Status().RedisReachable })
}

func TestAnAPIStopsAtSIGTERMWhileItsConnectionsAreSilent(t *testing.T) {
	t.Parallel()
	p := h.New(t).Proxied(0)
	api := p.API()
	replies := holdWaits(t, api)
	p.ToPostgres.Silence()
	p.ToRedis.Silence()
	start := time.Now()
	h.Equal(t, "exit status", api.Stop(syscall.SIGTERM), 0)
	t.Logf("it stopped after %.1f s", time.Since(start).Seconds())
	for _, reply := range replies() {
		reply.Expect(202)
	}
}

func TestAFrozenPostgresGivesA503(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	p := c.Proxied(0)
	api := p.API()
	c.Postgres.Signal(syscall.SIGSTOP) // new connections hang
	p.ToPostgres.Silence()
	start := time.Now()
	api.Post("/v1/jobs", "5").Refused(503, model.Unavailable)
	t.Logf("the request was answered after %.1f s", time.Since(start).Seconds())
	c.Postgres.Signal(syscall.SIGCONT)
	h.Eventually(t, "the API is ready", func() bool { return api.Get("/readyz").Status == 200 })
}

func TestWorkGoesOnWhenAllOfAWorkersConnectionsGoSilent(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	p := c.Proxied(0)
	api, batch := midBatch(t, p.Cluster, func(*h.API, *h.Process) {
		p.ToPostgres.Silence()
		p.ToRedis.Silence()
	})
	api.Kill()
	verify(t, c.API(), batch)
	h.Equal(t, "lapses", lapses(c), 0)
}

func TestOneSilentConnectionStrandsNoSlice(t *testing.T) {
	t.Parallel()
	// A statement is sent by name once it is prepared; unprepared, each shows by its text.
	for step, text := range map[string]string{
		"claim":     "claim_slice",
		"load":      "jobs_of_slice",
		"settle":    "add_results",
		"heartbeat": "record_heartbeat",
	} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			c := h.New(t)
			api := c.API()
			p := c.Proxied(0)
			p.Worker("--database-url", p.DatabaseURL+"&default_query_exec_mode=cache_describe")
			api.Verify(api.Submit("", h.Boards(500, 4, 1)), h.Answers(500, 4, 1))
			sprung := p.ToPostgres.SilenceAfter(text)
			start := time.Now()
			api.Verify(api.Submit("", h.Boards(500, 4, 2)), h.Answers(500, 4, 2))
			t.Logf("the batch took %.1f s", time.Since(start).Seconds())
			h.Eventually(t, "a connection has gone silent", sprung)
			h.Equal(t, "lapses", lapses(c), 0)
		})
	}
}

func TestAWorkerThatVanishesInMidStatementKeepsNoSlice(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	p := c.Proxied(0)
	worker := p.Worker()
	sprung := p.ToPostgres.SilenceAfter(`{"answer"`) // the rest of the results, and the commit, never arrive
	batch := api.Submit("", boards())
	h.Eventually(t, "a connection has gone silent", sprung)
	worker.Kill() // of which that connection passes on nothing
	c.Worker()
	verify(t, api, batch)
}

func TestAnAPIThatVanishesInMidStatementKeepsNoJob(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	p := c.Proxied(0)
	api := c.API()
	doomed := p.API()
	// The names follow the jobs, and are too long for the commit to arrive with the first of them.
	var games strings.Builder
	for heap := range 500 {
		fmt.Fprintf(&games, `{"stones":%d,"name":"%s"}`, heap, strings.Repeat("a long name ", 80))
	}
	sprung := p.ToPostgres.SilenceAfter("a long name")
	go func() { _, _ = doomed.Try("POST", "/v1/batches", strings.NewReader(games.String())) }()
	h.Eventually(t, "a connection has gone silent", sprung)
	doomed.Kill()
	c.Worker()
	h.Eventually(t, "the same games are accepted",
		func() bool { return api.Post("/v1/batches", games.String()).Status != 503 })
	api.Verify(api.Submit("", games.String()), slices.Repeat([]string{"CY", "SK"}, 250))
}

func TestASlowQueryIsNotTakenForASilentConnection(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	holder := h.Must(pgx.Connect(t.Context(), c.DatabaseURL))(t)
	defer holder.Close(t.Context())
	h.Must(holder.Exec(t.Context(), `BEGIN; LOCK results`))(t)
	awaitReply := api.Begin("GET", "/v1/results", nil)
	h.Eventually(t, "the query has waited past the watchdog's looks", func() bool {
		return c.Count(`SELECT count(*) FROM pg_locks
			WHERE relation = 'results'::regclass AND waitstart < now() - interval '5 s'`) > 0
	})
	h.Must(holder.Exec(t.Context(), `COMMIT`))(t)
	awaitReply().Expect(200)
}
