package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	h "cairn/test/harness"
)

// figure is one thing that a run has measured.
type figure struct {
	what, unit string
	value      float64
}

// versus measures the released commit and then this one, each on new servers, and adds a row with their ratio.
func versus(b *testing.B, row func(string, ...any), what, unit string, measure func(*testing.B, *h.Cluster) float64) {
	versusInTurns(b, 1, row, what, unit, measure)
}

// versusInTurns is versus for a figure that follows the machine's drift.
func versusInTurns(
	b *testing.B,
	turns int,
	row func(string, ...any),
	what, unit string,
	measure func(*testing.B, *h.Cluster) float64,
) {
	compare(b, turns, row, what,
		func(b *testing.B, c *h.Cluster) []figure { return []figure{{what, unit, measure(b, c)}} })
}

// compare adds a row for each figure of a run. It gives each side's median over some turns, and the median of the
// turns' own ratios, in which the drift cancels. Each side goes first in every other turn.
func compare(
	b *testing.B,
	turns int,
	row func(string, ...any),
	name string,
	run func(*testing.B, *h.Cluster) []figure,
) {
	var runs [2][][]figure
	for turn := range turns {
		for _, i := range []int{turn % 2, 1 - turn%2} {
			side := []string{"released", "current"}[i]
			b.Run(strings.Fields(name)[0]+"/"+side, func(b *testing.B) {
				c := h.NewIsolated(b)
				if side == "released" {
					c = released(b, c)
				}
				runs[i] = append(runs[i], run(b, c))
				b.ReportMetric(0, "ns/op")
			})
		}
	}
	if len(runs[0]) < turns || len(runs[1]) < turns {
		return // it failed, or was not asked for
	}
	for i, f := range runs[0][0] {
		var before, now, ratios []float64
		for turn := range turns {
			before = append(before, runs[0][turn][i].value)
			now = append(now, runs[1][turn][i].value)
			ratios = append(ratios, now[turn]/before[turn])
		}
		row("%s\t%.1f %s\t%.1f %s\t%.3g\t%.2f to %.2f", f.what, middle(before), f.unit, middle(now), f.unit,
			middle(ratios), slices.Min(ratios), slices.Max(ratios))
	}
}

const versusHeadings = "figure\treleased\tcurrent\tcurrent / released\tits range"

func BenchmarkOfflineSolve(b *testing.B) {
	row := newTable(b, "cairn solve, whole process, best of seven", versusHeadings)
	var heaps strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&heaps, "%d moves=13,24,42,53,66\n", int64(1e17)+int64(i))
	}
	c := h.New(b)
	for _, input := range []struct {
		name string
		text []byte
	}{
		{"8000x8000 scatter", shape("scatter", 8000, 8000).Text()},
		{"8000x8000 crowded", shape("crowded", 8000, 8000).Text()},
		{"100,000 16x16 boards", []byte(h.Boards(100_000, side, 1))}, {"100,000 heaps", []byte(heaps.String())},
	} {
		file := writeFile(b, input.text)
		best := [2]time.Duration{time.Hour, time.Hour}
		for range 7 {
			for i, build := range []*h.Cluster{released(b, c), c} {
				cmd := build.Command("cairn", "solve", file)
				best[i] = min(best[i], timed(func() { h.Run(b, cmd).Expect(b, 0) }))
			}
		}
		row("%s\t%s\t%s\t%.2f", input.name, ms(best[0]), ms(best[1]), best[1].Seconds()/best[0].Seconds())
	}
}

func BenchmarkRecovery(b *testing.B) {
	row := newTable(b, "Recovery", versusHeadings)
	text := h.Boards(20_000, side, 1)
	const killed = "kill -9 of a worker, to its slice running on another"
	versus(b, row, killed, "s", func(b *testing.B, c *h.Cluster) float64 {
		api := c.API()
		worker := c.Worker()
		api.Submit("", h.SlowGame)
		time.Sleep(11 * time.Second) // no lease lapses just after Postgres has started
		c.Worker()
		return timed(func() {
			worker.Kill()
			h.Eventually(b, "it runs again", func() bool {
				return c.Count(`SELECT count(*) FROM slices WHERE lapses = 1 AND lease_until IS NOT NULL`) == 1
			})
		}).Seconds()
	})
	const silenced = "all of a worker's connections go silent, to a new batch's end"
	versus(b, row, silenced, "s", func(b *testing.B, c *h.Cluster) float64 {
		api := c.API()
		p := c.Proxied(0)
		p.Worker()
		ingest(b, api, text)
		p.ToPostgres.Silence()
		p.ToRedis.Silence()
		_, took := ingest(b, api, h.Boards(1000, side, 2))
		return took.Seconds()
	})
}
