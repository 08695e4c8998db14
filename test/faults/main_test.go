//go:build faults

// Package faults breaks real processes in mid-batch. Each test ends with every
// accepted item solved rightly and counted once. docs/reliability.md names them.
//
// The tests do not time anything; they log how long recovery took.
package faults

import (
	"sync"
	"syscall"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

func TestMain(m *testing.M) { h.Main(m) }

const items, side = 40_000, 24

var (
	boards  = sync.OnceValue(func() string { return h.Boards(items, side, 1) })
	answers = sync.OnceValue(func() []string { return h.Answers(items, side, 1) })
)

// midBatch submits a batch, and calls fault once a worker has solved some of it
// and holds a lease on more. The worker stands still meanwhile, so that the
// fault cannot come too late.
func midBatch(t *testing.T, c *h.Cluster, fault func(*h.API, *h.Process)) (*h.API, model.Batch) {
	api := c.API()
	batch := api.Submit("", boards())
	worker := c.Worker("--concurrency", "2")
	defer worker.Signal(syscall.SIGCONT)
	h.Eventually(t, "the batch is under way", func() bool {
		worker.Signal(syscall.SIGSTOP)
		underWay := api.Batch(batch.ID).Counts.Solved > 0 && leases(c) > 0
		if !underWay {
			worker.Signal(syscall.SIGCONT)
		}
		return underWay
	})
	fault(api, worker)
	return api, batch
}

// verify waits for the batch, and checks that each result is stored once.
func verify(t *testing.T, api *h.API, batch model.Batch) {
	t.Helper()
	start := time.Now()
	api.Finish(batch)
	t.Logf("the batch finished %.1f s after the fault", time.Since(start).Seconds())
	api.Verify(batch, answers())
	h.Equal(t, "results", h.Decode[model.Stats](api.Get("/v1/stats?batch="+batch.ID), 200).Results, items)
}

func leases(c *h.Cluster) int64 {
	return c.Count(`SELECT count(*) FROM slices WHERE lease_until IS NOT NULL`)
}

func lapses(c *h.Cluster) int64 { return c.Count(`SELECT coalesce(sum(lapses), 0) FROM slices`) }
