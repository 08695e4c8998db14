package e2e

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"cairn/internal/model"
	h "cairn/test/harness"
)

func TestTheReleasedProgramsRunBesideTheseInMidBatch(t *testing.T) {
	t.Parallel()
	const n = 20_000
	c := h.New(t)
	released := c.Released()
	oldAPI := released.API()
	first := oldAPI.Submit("", h.Boards(n, 8, 1))
	oldWorker := released.Worker("--concurrency", "1")
	h.Eventually(t, "the batch is under way", func() bool { return oldAPI.Batch(first.ID).Counts.Solved > 0 })
	slow := oldAPI.Submit("", h.SlowGame+"5\n") // which keeps the released worker in mid-slice
	h.Eventually(t, "the slow game runs", func() bool {
		return c.Count(`SELECT count(*) FROM slices WHERE batch_id = 2 AND size = 1 AND lease_until IS NOT NULL`) == 1
	})
	second := oldAPI.Submit("", h.Boards(n, 8, 2))

	const queues = `SELECT hashtext(id) FROM deployment`
	before := c.Count(queues)
	c.Cairn("migrate").Expect(t, 0)
	newAPI := c.API()
	h.Equal(t, "the queues' name", c.Count(queues), before)
	third := newAPI.Submit("", h.Boards(n, 8, 2)+h.Boards(n, 8, 3))
	h.Equal(t, "the second batch at the upgrade", newAPI.Batch(second.ID).State, model.BatchRunning)
	newAPI.Post("/v1/batches/"+slow.ID+"/cancel", "").Expect(200)
	newAPI.Post("/v1/jobs?wait=60s", "9").Expect(200) // by the released worker
	newWorker := c.Worker("--concurrency", "1")

	for _, api := range []*h.API{oldAPI, newAPI} {
		api.Verify(first, h.Answers(n, 8, 1))
		api.Verify(second, h.Answers(n, 8, 2))
		api.Verify(third, append(h.Answers(n, 8, 2), h.Answers(n, 8, 3)...))
	}
	h.Equal(t, "results", c.Count(`SELECT count(*) FROM results`), 3*n+2)
	h.Equal(t, "both workers solved slices", c.Count(`SELECT count(DISTINCT worker IS NULL) FROM slices WHERE batch_id > 2 AND NOT cached`), 2)

	// Each command line against the other's API.
	oldToNew, newToOld := *newAPI, *oldAPI
	oldToNew.Cluster, newToOld.Cluster = released, c
	files := folder(t, "1.in", board, "2.in", "6 moves=1,3,4 misere\n")
	for _, api := range []*h.API{&oldToNew, &newToOld} {
		h.Equal(t, "answers", api.Cairn("submit", files, "--format", "text").Expect(t, 0).Stdout, "6 3\nSK\n")
		h.Contains(t, api.Cairn("status").Expect(t, 0).Stdout, "workers  2", "released")
		h.Contains(t, api.Cairn("batches").Expect(t, 0).Stdout, third.ID)
	}
	for _, command := range [][]string{{"results", "--format", "csv", "--limit", "50"}, {"results", "--misere"}, {"show", files}, {"items", slow.ID, "--format", "csv"}} {
		want := oldAPI.Cairn(command...).Expect(t, 0).Stdout
		if slices.Contains(command, "csv") { // Later games' columns follow the released ones, and are empty here.
			const added = ",heaps,nim_value,nim_values,winning_takes,nim_cycle_start,nim_cycle_period,from,to,first_losses"
			header, rows, _ := strings.Cut(want, "\n")
			want = header + added + "\n" + strings.ReplaceAll(rows, "\n", strings.Repeat(",", strings.Count(added, ","))+"\n")
		}
		h.Equal(t, strings.Join(command, " "), newAPI.Cairn(command...).Expect(t, 0).Stdout, want)
	}

	// What overstayed on a new worker is still work that a released one can take.
	oldWorker.Stop(syscall.SIGTERM)
	long := newAPI.Submit("", "5000001 moves=1,2,5000000\n1000000000 moves=1,2,999999999\n")
	h.Eventually(t, "it has been handed on", func() bool { return c.Count(`SELECT count(*) FROM slices WHERE overstayed`) > 0 })
	newWorker.Stop(syscall.SIGTERM)
	released.Worker()
	oldAPI.Verify(long, []string{"CY", "CY"})
	released.Cairn("doctor").Expect(t, 0)
	released.Cairn("prune", "--older-than", "1d").Expect(t, 0)
}
