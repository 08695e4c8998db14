//go:build faults

package faults

import (
	"os/exec"
	"syscall"
	"testing"

	"cairn/internal/model"
	h "cairn/test/harness"
)

func TestWorkerKilled(t *testing.T) {
	c := h.New(t)
	api, worker, batch := midBatch(t, c)
	worker.Kill()
	c.Worker()
	verify(t, api, batch)
}

func TestAPIKilled(t *testing.T) {
	c := h.New(t)
	api, _, batch := midBatch(t, c)
	api.Kill()
	h.Eventually(t, "the worker finishes with no API", func() bool { return c.Count(`SELECT count(*) FROM slices WHERE state = 'pending'`) == 0 })
	verify(t, c.API(), batch)
}

func TestEverythingKilled(t *testing.T) {
	c := h.NewIsolated(t)
	api, worker, batch := midBatch(t, c)
	c.Postgres.Signal(syscall.SIGKILL)
	c.Redis.Signal(syscall.SIGKILL)
	api.Kill()
	worker.Kill()
	c.Postgres.Stop()
	c.Redis.Stop()
	c.StartPostgres()
	c.StartRedis()
	c.Worker()
	verify(t, c.API(), batch)
}

func TestWorkerFrozenPastItsLease(t *testing.T) {
	c := h.New(t)
	api, frozen, batch := midBatch(t, c)
	frozen.Signal(syscall.SIGSTOP)
	other := c.Worker()
	verify(t, api, batch)

	other.Kill()
	frozen.Signal(syscall.SIGCONT)
	api.Verify(api.Submit("", "5"), []string{"SK"}) // so it has dealt with its stale leases
	verify(t, api, batch)
}

func TestWorkerDrainsOrHandsBackAtSIGTERM(t *testing.T) {
	c := h.New(t)
	api, worker, batch := midBatch(t, c)
	h.Equal(t, "exit status", worker.Stop(syscall.SIGTERM), 0)
	h.Equal(t, "workers", len(api.Status().Workers), 0)

	impatient := c.Worker("--drain", "100ms")
	slow := api.Submit("", h.SlowGame)
	verify(t, api, batch)
	leases := func() int64 { return c.Count(`SELECT count(*) FROM slices WHERE lease_until IS NOT NULL`) }
	h.Eventually(t, "the slow game runs", func() bool { return leases() == 1 })
	h.Equal(t, "exit status", impatient.Stop(syscall.SIGTERM), 0)
	h.Equal(t, "leases, lapses and pending items", []int64{leases(), lapses(c), api.Batch(slow.ID).Counts.Pending}, []int64{0, 0, 1})
}

func TestAnInputThatKillsItsWorkerFailsAlone(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	// The workers believe that they have 1 GiB. The system gives them enough for
	// the innocent game's window, but not for the other's.
	const innocent, poison = "1700000000 moves=1,2,1600000002\n", "6000000000 moves=1,2,5900000001\n"
	batch := api.Submit("", "5\n"+innocent+poison+"6\n")
	deaths := 0
	for !api.Batch(batch.ID).Finished() {
		cmd := c.Command("cairn-worker")
		cmd.Path, cmd.Args = h.Must(exec.LookPath("sh")), []string{"sh", "-c", `ulimit -d 600000 && exec "$0" --memory 1GiB`, cmd.Path}
		worker := h.Start(t, cmd)
		h.Eventually(t, "the worker dies, or the batch ends", func() bool { return worker.Ended() || api.Batch(batch.ID).Finished() })
		if worker.Ended() {
			deaths++
		}
	}
	h.Equal(t, "deaths", deaths, 4)
	h.Equal(t, "counts", api.Batch(batch.ID).Counts, model.Counts{Total: 4, Solved: 3, Failed: 1})
	h.Equal(t, "code", api.Items(batch.ID)[2].Error.Code, model.WorkerLost)
}
