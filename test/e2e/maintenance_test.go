package e2e

import (
	"strings"
	"syscall"
	"testing"

	h "cairn/test/harness"
)

func TestOneProcessRunsTheLoopsAndAnotherTakesOver(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	named := func(name string) *h.API { return c.API("--database-url", c.DatabaseURL+"&application_name="+name) }
	first := named("first")
	h.Eventually(t, "the first leads", func() bool { return c.Count(`SELECT count(holder) FROM maintenance`) == 1 })
	second, third := named("second"), named("third")

	// A loop that merges the totals waits for their table, and so shows who runs it.
	merging := func() int64 {
		return c.Count(`SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event_type = 'Lock' AND application_name <> 'first'`)
	}
	unlock := lock(t, c, "totals")
	h.Eventually(t, "the first has long been merging", func() bool {
		return c.Count(`SELECT count(*) FROM pg_locks
			WHERE relation = 'totals'::regclass AND waitstart < now() - interval '3 s'`) > 0
	})
	h.Equal(t, "others that merge", merging(), 0)
	first.Kill()
	h.Eventually(t, "another merges", func() bool { return merging() == 1 })
	unlock()

	h.Equal(t, "exit status", second.Stop(syscall.SIGTERM), 0)
	third.Submit("", "x")
	h.Eventually(t, "the feed goes on", func() bool { return strings.Contains(third.Get("/v1/feed").Body, "invalid") })
}

func TestAPruneSendsTheEventsThatAreStillOwed(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	receiver := c.Receiver("site", nil)
	// No process can run the loops meanwhile.
	unlock := lock(t, c, "maintenance")
	api := c.API()
	c.Worker()
	for range 4 {
		api.Finish(api.Submit("", "5"))
	}
	api.FinishSweep(api.Ask("rules?max_move=3", ""))
	h.Contains(t, c.Cairn("prune", "--older-than", "0s").Expect(t, 0).Stdout, "removed 4 batches", "removed 1 sweep")
	unlock()
	receiver.Await(t, 5)
}
