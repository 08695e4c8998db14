package bench

import (
	"fmt"
	"net/http"

	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

func init() { http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = 1000 }

var seeds atomic.Uint64

func smallBoard() string { return h.Boards(1, side, 1000+seeds.Add(1)) }

// oneJob returns the median milliseconds of a new job on an idle service.
func oneJob(runs int, delay time.Duration, game func() string) func(*testing.B, *h.Cluster) float64 {
	return func(_ *testing.B, c *h.Cluster) float64 {
		if delay > 0 {
			c = c.Proxied(delay).Cluster
		}
		api := c.API()
		c.Worker()
		var games []string
		for range runs {
			games = append(games, game())
		}
		return 1000 * medianApart(runs, 20*time.Millisecond, func() {
			api.Post("/v1/jobs?wait=30s", games[0]).Expect(200)
			games = games[1:]
		}).Seconds()
	}
}

// manyJobs returns the jobs a second of some clients that each wait for one after another.
func manyJobs(clients int, delay time.Duration) func(*testing.B, *h.Cluster) float64 {
	return func(_ *testing.B, c *h.Cluster) float64 {
		if delay > 0 {
			c = c.Proxied(delay).Cluster
		}
		api := c.API()
		c.Worker()
		var jobs atomic.Int64
		var senders sync.WaitGroup
		took := timed(func() {
			end := time.Now().Add(10 * time.Second)
			for range clients {
				senders.Go(func() {
					for time.Now().Before(end) {
						api.Post("/v1/jobs?wait=30s", smallBoard()).Expect(200)
						jobs.Add(1)
					}
				})
			}
			senders.Wait()
		})
		return rate(int(jobs.Load()), took)
	}
}

func BenchmarkSmallWork(b *testing.B) {
	row := newTable(b, "Single jobs with ?wait=", versusHeadings)
	versusInTurns(b, 5, row, "one small job", "ms", oneJob(201, 0, smallBoard))
	// A board of one row is quick to send and solve, and its tiles are mostly padding.
	versus(b, row, "one job of the class of 32 MiB", "ms", oneJob(31, 0, func() string {
		return fmt.Sprintf("1 1000000 1\n%d\n1%s\n", seeds.Add(1), strings.Repeat("#", 999_999))
	}))
	versusInTurns(b, 3, row, "16 clients", "jobs/s", manyJobs(16, 0))
	versus(b, row, "one job, with 20 ms to Postgres and Redis", "ms", oneJob(21, 20*time.Millisecond, smallBoard))
	versus(b, row, "32 clients, with that delay", "jobs/s", manyJobs(32, 20*time.Millisecond))
}

// perSecond returns how fast a counter rises.
func perSecond(counter func() int64) float64 {
	const period = 15 * time.Second
	time.Sleep(3 * time.Second) // for things to settle
	before := counter()
	time.Sleep(period)
	return float64(counter()-before) / period.Seconds()
}

func BenchmarkIdleCost(b *testing.B) {
	row := newTable(b, "What waiting costs", versusHeadings)
	versus(b, row, "500 held waits: round trips to Postgres", "a second",
		func(_ *testing.B, c *h.Cluster) float64 {
			p := c.Proxied(0)
			api := p.API()
			var waiters sync.WaitGroup
			defer waiters.Wait()
			for i := range 500 {
				path := "/v1/batches/" + api.Submit("", smallBoard()).ID
				if i%2 == 0 {
					path = "/v1/jobs/" + h.Decode[model.Job](api.Post("/v1/jobs", smallBoard()), 202).Hash
				}
				waiters.Go(func() { api.Get(path + "?wait=40s").Expect(200) })
			}
			return perSecond(p.ToPostgres.Turns.Load)
		})
	const idleWorkers = "eight idle workers, of every class: Redis commands"
	versus(b, row, idleWorkers, "a second", func(b *testing.B, c *h.Cluster) float64 {
		for range 8 {
			c.Worker("--memory", "4GiB")
		}
		return perSecond(func() int64 { return redisFigure(b, c, "stats", "total_commands_processed") })
	})
	versus(b, row, "listing 1,000 running batches", "ms", func(_ *testing.B, c *h.Cluster) float64 {
		api := c.API()
		for range 1000 {
			api.Submit("", smallBoard())
		}
		return 1000 * median(5, func() { api.Get("/v1/batches?limit=1000").Expect(200) }).Seconds()
	})
}
