//go:build faults

package faults

import (
	"regexp"
	"strconv"
	"syscall"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// duringOutage checks that the service says what is wrong and takes submissions, and returns one.
func duringOutage(t *testing.T, api *h.API) model.Batch {
	batch := api.Submit("", "5\n6\n")
	h.Eventually(t, "the API notices", func() bool { return !api.Status().RedisReachable })
	api.Get("/readyz").Expect(200)
	// Workers may get through all else without Redis, and then nothing would be waiting.
	endless := api.Submit("", h.SlowGame)
	h.Contains(t, api.Cairn("status").Expect(t, 0).Stdout, "Redis is unreachable or full")
	h.Contains(t, model.Text(endless.WaitingFor), "Redis")
	api.Post("/v1/batches/"+endless.ID+"/cancel", "").Expect(200)
	return batch
}

func TestRedisFlushed(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api, batch := midBatch(t, c, func(*h.API, *h.Process) { c.RedisDo("FLUSHALL") })
	verify(t, api, batch)
}

func TestRedisRestartedEmpty(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api, batch := midBatch(t, c, func(*h.API, *h.Process) {
		c.Redis.Signal(syscall.SIGKILL)
		c.Redis.Stop()
	})
	meanwhile := duringOutage(t, api)
	c.StartRedis()
	verify(t, api, batch)
	api.Verify(meanwhile, []string{"SK", "CY"})
}

func TestRedisFrozen(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api, batch := midBatch(t, c, func(*h.API, *h.Process) { c.Redis.Signal(syscall.SIGSTOP) })
	meanwhile := duringOutage(t, api)
	other := c.Worker()
	h.Equal(t, "exit status of a worker stopped meanwhile", other.Stop(syscall.SIGTERM), 0)
	c.Redis.Signal(syscall.SIGCONT)
	verify(t, api, batch)
	api.Verify(meanwhile, []string{"SK", "CY"})
}

func TestRedisFull(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api, batch := midBatch(t, c, func(*h.API, *h.Process) { c.RedisDo("CONFIG", "SET", "maxmemory", "1") })
	meanwhile := duringOutage(t, api)

	// The two processes probe Redis once a second each, which serves as the clock. Only a probe calls SET.
	refused := func(command string) (n int) {
		stats := regexp.MustCompile(`cmdstat_` + command + `:.*rejected_calls=(\d+),failed_calls=(\d+)`).
			FindStringSubmatch(c.RedisDo("INFO", "commandstats").(string))
		return h.Must(strconv.Atoi(stats[1]))(t) + h.Must(strconv.Atoi(stats[2]))(t)
	}
	h.Eventually(t, "ten probes are refused", func() bool { return refused("set") >= 10 })
	if scripts, probes := refused("evalsha"), refused("set"); scripts > 20*probes {
		t.Errorf("something spins: %d scripts were refused in the time of %d probes", scripts, probes)
	}
	c.RedisDo("CONFIG", "SET", "maxmemory", "0")
	verify(t, api, batch)
	api.Verify(meanwhile, []string{"SK", "CY"})
}

func TestATaskLostBetweenRedisAndItsLease(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	batch := api.Submit("", "5")
	var keys []any
	h.Eventually(t, "the task is queued", func() bool {
		keys = c.RedisDo("KEYS", "asynq:*:pending").([]any)
		return len(keys) == 1
	})
	// What a dequeue leaves if its worker dies at once.
	queue := keys[0].(string)[:len(keys[0].(string))-len("pending")]
	c.RedisDo("HSET", queue+"t:"+c.RedisDo("RPOPLPUSH", queue+"pending", queue+"active").(string), "state", "active")
	c.Worker()
	api.Verify(batch, []string{"SK"})
}
