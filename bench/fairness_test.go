package bench

import (
	"fmt"
	"testing"
	"time"

	h "cairn/test/harness"
)

// submitSlow sends some slow games of one rule, a batch for each.
func submitSlow(api *h.API, query string, from, to int64) {
	for i := from; i < to; i++ {
		api.Submit(query, fmt.Sprintf("%d moves=997,2503,4001,4998,7501\n", 1e18-i))
	}
}

func BenchmarkFairness(b *testing.B) {
	row := newTable(b, "Work beside slow games, on a worker with two slots", "work\tbeside\tidle\twith them")
	boards := h.Boards(10_000, side, 1)
	large := h.Boards(1, 3000, 1)
	twoLow := func(api *h.API) {
		submitSlow(api, "?priority=low", 0, 2)
		time.Sleep(2 * time.Second)
	}
	// batch sends some text and then some slow games, and returns how long the first took.
	batch := func(text string, slowGames int64) func(*h.API, bool) time.Duration {
		return func(api *h.API, busy bool) time.Duration {
			sent := api.Submit("", text)
			if busy {
				submitSlow(api, "", 1000, 1000+slowGames)
			}
			return api.Finish(sent).FinishedAt.Sub(sent.CreatedAt)
		}
	}
	sweep := func(question string) func(*h.API, bool) time.Duration {
		return func(api *h.API, _ bool) time.Duration {
			return timed(func() { api.FinishSweep(api.Ask(question, "")) })
		}
	}
	twoHundred := func(api *h.API) { submitSlow(api, "", 0, 200) }
	for _, c := range []struct {
		work, beside string
		before       func(*h.API)
		run          func(api *h.API, busy bool) time.Duration
	}{
		{"the heap 1", "200 before it, 200 after", twoHundred, batch("1", 200)},
		{"10,000 small boards", "200 before them", twoHundred, batch(boards, 0)},
		{"a 3000x3000 board", "two low ones", twoLow, batch(large, 0)},
		{"a high sweep of 7 rows", "two low ones", twoLow, sweep("rules?max_move=3&priority=high")},
		{"a high sweep of 1,048,575 rows", "two low ones", twoLow, sweep("rules?max_move=20&priority=high")},
	} {
		var times []any
		for _, busy := range []bool{false, true} {
			cluster := h.New(b)
			api := cluster.API()
			worker := cluster.Worker("--concurrency", "2")
			if busy {
				c.before(api)
			}
			times = append(times, ms(c.run(api, busy)))
			worker.Kill()
			api.Kill()
		}
		row("%s\t%s\t%s\t%s", c.work, c.beside, times[0], times[1])
	}
}
