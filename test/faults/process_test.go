//go:build faults

package faults

import (
	"syscall"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

func TestWorkerKilled(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api, batch := midBatch(t, c, func(_ *h.API, worker *h.Process) { worker.Kill() })
	c.Worker()
	verify(t, api, batch)
}

func TestAPIKilled(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	_, batch := midBatch(t, c, func(api *h.API, _ *h.Process) { api.Kill() })
	h.Eventually(t, "the worker finishes with no API",
		func() bool { return c.Count(`SELECT count(*) FROM slices WHERE state = 'pending'`) == 0 })
	verify(t, c.API(), batch)
}

func TestEverythingKilled(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	_, batch := midBatch(t, c, func(api *h.API, worker *h.Process) {
		c.Postgres.Signal(syscall.SIGKILL)
		c.Redis.Signal(syscall.SIGKILL)
		api.Kill()
		worker.Kill()
	})
	c.Postgres.Stop()
	c.Redis.Stop()
	c.StartPostgres()
	c.StartRedis()
	c.Worker()
	verify(t, c.API(), batch)
}

func TestWorkerFrozenPastItsLease(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api, batch := midBatch(t, c, func(api *h.API, _ *h.Process) {
		other := c.Worker()
		h.Eventually(t, "another worker finishes the batch", func() bool { return api.Status().PendingItems == 0 })
		other.Kill()
	})
	api.Verify(api.Submit("", "5"), []string{"SK"}) // by the thawed worker, after its stale leases
	verify(t, api, batch)
}

func TestWorkerDrainsOrHandsBackAtSIGTERM(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api, batch := midBatch(t, c, func(_ *h.API, worker *h.Process) {
		worker.Signal(syscall.SIGTERM)
		h.Equal(t, "exit status", worker.Stop(syscall.SIGCONT), 0)
	})
	h.Equal(t, "workers and leases", []int{len(api.Status().Workers), int(leases(c))}, []int{0, 0})

	impatient := c.Worker("--drain", "100ms")
	slow := api.Submit("", h.SlowGame)
	verify(t, api, batch)
	h.Eventually(t, "the slow game runs", func() bool { return leases(c) == 1 })
	h.Equal(t, "exit status", impatient.Stop(syscall.SIGTERM), 0)
	h.Equal(t, "leases, lapses and pending items",
		[]int64{leases(c), lapses(c), api.Batch(slow.ID).Counts.Pending}, []int64{0, 0, 1})
}

func TestAnInputThatKillsItsWorkerFailsAlone(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	// The workers believe that they have 1 GiB, and this test plays a kernel that
	// kills them at 400 MiB: enough for the innocent game's window, but not for the other's.
	const innocent, poison = "1700000000 moves=1,2,1600000002\n", "6000000000 moves=1,2,5900000001\n"
	batch := api.Submit("", "5\n"+innocent+poison+"6\n")
	deaths := 0
	for !api.Batch(batch.ID).Finished() {
		worker := c.Worker("--memory", "1GiB")
		h.Eventually(t, "the worker outgrows its memory, or the batch ends", func() bool {
			return worker.PeakBytes() > 400<<20 || api.Batch(batch.ID).Finished()
		})
		worker.Kill()
		if !api.Batch(batch.ID).Finished() {
			deaths++
		}
	}
	h.Equal(t, "deaths", deaths, 4)
	h.Equal(t, "counts", api.Batch(batch.ID).Counts, model.Counts{Total: 4, Solved: 3, Failed: 1})
	h.Equal(t, "code", api.Items(batch.ID)[2].Error.Code, model.WorkerLost)
}

func TestAGameWhoseWorkersWereKilledForOtherReasonsIsMendedByARetry(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	batch := api.Submit("", h.SlowGame)
	for deaths := range int64(4) {
		worker := c.Worker()
		h.Eventually(t, "it runs, and from the third time on alone", func() bool {
			return c.Count(`SELECT count(*) FROM slices
				WHERE lease_until IS NOT NULL AND length = CASE WHEN lapses >= 2 THEN 'suspect' ELSE 'long' END`) == 1
		})
		worker.Kill()
		start := time.Now()
		h.Eventually(t, "its lease lapses", func() bool { return lapses(c) == deaths+1 })
		t.Logf("the lease lapsed %.1f s after the kill", time.Since(start).Seconds())
	}
	item := api.Items(batch.ID)[0]
	h.Equal(t, "code", item.Error.Code, model.WorkerLost)
	h.Contains(t, item.Error.Message, "a retry mends this")
	api.Await(`"level":"WARN","msg":"a game failed".*"hash":"` + item.Hash + `".*worker died`)
	api.Post("/v1/batches/"+batch.ID+"/retry", "").Expect(200)
	c.Worker()
	h.Eventually(t, "it runs again, like any other", func() bool {
		return c.Count(`SELECT count(*) FROM slices WHERE lease_until IS NOT NULL AND length = 'long'`) == 1
	})
}
