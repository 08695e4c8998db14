package e2e

import (
	"testing"

	"cairn/internal/game"
	"cairn/model"
	h "cairn/test/harness"
)

func TestPruneByLabel(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	c := api.Cluster
	exam := api.Finish(api.Submit("?label=exam&label=bulk", "11\n2\n"))
	api.Finish(api.Submit("?label=bulk", "2\n3\n4\n5\n"))
	api.Finish(api.Submit("?label=bulk&label=more", "5\n6\n"))
	unlabelled := api.Finish(api.Submit("", "7\n"))
	api.Do("DELETE", "/v1/batches/"+api.Finish(api.Submit("", "8\n")).ID, "").Expect(204)
	api.Post("/v1/jobs?wait=60s", "4").Expect(200)
	api.FinishSweep(api.Ask("rules?max_move=3&label=bulk", ""))
	examSweep := api.FinishSweep(api.Ask("rules?max_move=4&label=exam", ""))
	c.Age("40 days")
	recent := api.Finish(api.Submit("?label=bulk", "9\n"))
	prune := func(want string, flags ...string) {
		t.Helper()
		flags = append([]string{"prune", "--older-than", "30d"}, flags...)
		h.Contains(t, c.Cairn(append(flags, "--dry-run")...).Expect(t, 0).Stdout, "would remove "+want+"\n")
		h.Contains(t, c.Cairn(flags...).Expect(t, 0).Stdout, "removed "+want+"\n")
	}

	// The exam keeps 2, the single submission keeps 4, and 8 was never in such a batch.
	prune("2 batches and 3 jobs", "--label", "bulk", "--except-label", "exam")
	h.Equal(t, "results", len(results(api, "").Data), 6)
	api.Batch(unlabelled.ID)
	h.Equal(t, "sweeps", len(every[model.Sweep](api, "/v1/sweeps?label=bulk", 10)), 0)

	prune("1 batch and 3 jobs", "--except-label", "exam")
	api.Verify(exam, []string{"SK", "CY"})
	api.Verify(recent, []string{"SK"})
	api.Get("/v1/sweeps/" + examSweep.ID).Expect(200)

	h.Contains(t, c.Cairn("prune", "--older-than", "1d", "--dry-run", "--except-label", "exams").Stderr,
		`no batch or sweep has the label "exams"`)
	for _, wrong := range [][]string{{}, {"--compact", "--label", "bulk"}, {"--older-than", "1d", "--label", ""}} {
		c.Cairn(append([]string{"prune"}, wrong...)...).Expect(t, 2)
	}
}

func TestCompactGivesTheDiskBack(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	c := api.Cluster
	api.Finish(api.Submit("?label=bulk", h.Boards(10_000, 4, 1)))
	exam := api.Finish(api.Submit("?label=exam", board))
	const size = `SELECT pg_total_relation_size('jobs')`
	before := c.Count(size)
	h.Contains(t, c.Cairn("prune", "--older-than", "0s", "--label", "bulk").Expect(t, 0).Stdout, "removed 1 batch")
	// A transaction that began before the prune can keep its rows in one rewrite.
	h.Eventually(t, "the table has shrunk", func() bool {
		out := c.Cairn("prune", "--compact").Expect(t, 0)
		h.Contains(t, out.Stderr, "blocks all reads and writes", "rewriting the table jobs")
		h.Contains(t, out.Stdout, "gave back ")
		return c.Count(size) < before/10
	})
	api.Verify(exam, []string{"6 3"})
}

func TestTheServersCarryOutTheRetention(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	c := api.Cluster
	retention := func(args ...string) string {
		return c.Cairn(append([]string{"retention"}, args...)...).Expect(t, 0).Stdout
	}
	exam := api.Finish(api.Submit("?label=exam", board))
	old := api.Finish(api.Submit("", board+tied))
	c.Age("40 days")
	recent := api.Finish(api.Submit("", "5"))
	h.Equal(t, "at first", retention(), "retention is off\n")

	retention("1440h", "--except-label", "exam")
	h.Contains(t, retention(), "retention is 1440h, except for what has the label exam")
	shorter := c.Cairn("retention", "30d").Expect(t, 0)
	h.Contains(t, shorter.Stdout, "retention is 30d, except for what has the label exam")
	h.Contains(t, shorter.Stderr, `"exam" is still spared`)
	h.Eventually(t, "the prune has run", func() bool { return c.Count(`SELECT count(pruned_at) FROM retention`) == 1 })
	api.Get("/v1/batches/" + old.ID).Expect(404)
	api.Verify(exam, []string{"6 3"})
	api.Verify(recent, []string{"SK"})
	h.Equal(t, "results", len(results(api, "").Data), 2)
	h.Contains(t, c.Cairn("doctor").Expect(t, 0).Stdout, "ok    retention 30d", "last pruned at")

	c.Age("40 days")
	h.Exec(t, c.DatabaseURL, `UPDATE retention SET pruned_at = now() - interval '1 hour'`)
	h.Eventually(t, "it has run again", func() bool { return len(results(api, "").Data) == 1 })

	h.Contains(t, c.Cairn("retention", "90d", "--except-label", "final").Stderr, `"exam" is no longer spared`)
	mistyped := t.TempDir()
	h.Contains(t, c.Cairn("retention", "off", "--data", mistyped).Expect(t, 2).Stderr, "has no data")
	h.Equal(t, "at last", retention("off"), "retention is off\n")
	h.Contains(t, retention("90d"), "retention is 90d; ")
	for _, wrong := range [][]string{{"soon"}, {"30"}, {"--except-label", "exam"}, {"off", "--except-label", "exam"}} {
		c.Cairn(append([]string{"retention"}, wrong...)...).Expect(t, 2)
	}
}

func TestADeleteSaysHowManyResultsItRemoved(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	api.Finish(api.Submit("", board))
	api.Finish(api.Submit("", "2\n"))
	large := api.Finish(api.Submit("", board+h.Boards(8000, 6, 1)))
	stored := api.Cluster.Count(`SELECT count(*) FROM jobs`)
	h.Contains(t, api.Cairn("delete", large.ID, "--results").Expect(t, 0).Stderr,
		"removed "+game.Counted(stored-2, "job"))

	path := "/v1/batches/" + api.Finish(api.Submit("", "2\n3\n3\n4\nx\n")).ID
	api.Do("DELETE", path+"?progress=true", "").Refused(422, model.InvalidParameter)
	reports := h.Lines[model.Removal](t, api.Do("DELETE", path+"?results=true&progress=true", "").Expect(200).Body)
	last := reports[len(reports)-1]
	h.Equal(t, "the last report", last, model.Removal{Items: 4, ItemsDone: 4, Jobs: 2, Finished: true})
	api.Do("DELETE", path+"?results=true&progress=true", "").Refused(404, model.NotFound)
}
