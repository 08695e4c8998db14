package bench

import (
	"fmt"
	"io"
	"mime/multipart"
	"strings"
	"testing"
	"time"

	"cairn/internal/model"
	h "cairn/test/harness"
)

// versus measures the released commit and then this one, each on new servers, and adds a row with their ratio.
func versus(b *testing.B, row func(string, ...any), what, unit string, measure func(*testing.B, *h.Cluster) float64) {
	versusInTurns(b, 1, row, what, unit, measure)
}

// versusInTurns is versus for a figure that follows the machine's drift. It gives each side's median over some turns,
// and the median of the turns' own ratios, in which the drift cancels. Each side goes first in every other turn.
func versusInTurns(b *testing.B, turns int, row func(string, ...any), what, unit string, measure func(*testing.B, *h.Cluster) float64) {
	var figures [2][]float64
	for turn := range turns {
		for _, i := range []int{turn % 2, 1 - turn%2} {
			name := []string{"released", "current"}[i]
			b.Run(strings.Fields(what)[0]+"/"+name, func(b *testing.B) {
				c := h.NewIsolated(b)
				if name == "released" {
					c = c.Released()
				}
				figures[i] = append(figures[i], measure(b, c))
				b.ReportMetric(0, "ns/op")
			})
		}
	}
	if len(figures[0]) < turns || len(figures[1]) < turns {
		return // it failed, or was not asked for
	}
	ratios := make([]float64, turns)
	for i := range ratios {
		ratios[i] = figures[1][i] / figures[0][i]
	}
	b.Logf("%s, by turn: %.2f", what, ratios)
	row("%s\t%.1f %s\t%.1f %s\t%.3g", what, middle(figures[0]), unit, middle(figures[1]), unit, middle(ratios))
}

const versusHeadings = "figure\treleased\tcurrent\tcurrent / released"

// upload is a request's body and headers.
type upload struct {
	body    string
	headers []string
}

// inFiles divides a text evenly among some batches, and each among some files of a form. A folder has a thousand.
func inFiles(text string, batches, files int) (uploads []upload) {
	size := len(text) / batches / files
	for range batches {
		var body strings.Builder
		form := multipart.NewWriter(&body)
		for i := range files {
			h.Must(io.WriteString(h.Must(form.CreateFormFile("file", fmt.Sprintf("tests/set%d/Case%d.in", i/1000, i))), text[:size]))
			text = text[size:]
		}
		h.Check(form.Close())
		uploads = append(uploads, upload{body.String(), []string{"Content-Type: " + form.FormDataContentType()}})
	}
	return uploads
}

// bulk is queueItems games, in uploads that are sent one after another.
type bulk struct {
	name    string
	uploads []upload
}

// ingest times them from the first byte sent to the last result stored.
func (w bulk) ingest(b *testing.B, api *h.API) (took time.Duration) {
	start := time.Now()
	var batches []model.Batch
	for _, u := range w.uploads {
		batches = append(batches, api.Submit("", u.body, u.headers...))
	}
	var solved int64
	for _, batch := range batches {
		batch = api.Finish(batch)
		solved, took = solved+batch.Counts.Solved, max(took, batch.FinishedAt.Sub(start))
	}
	h.Equal(b, "solved", solved, queueItems)
	return took
}

func bulks() []bulk {
	boards := h.Boards(queueItems, side, 1)
	var heaps, rules strings.Builder
	for i := range queueItems {
		fmt.Fprintln(&heaps, i)
		fmt.Fprintf(&rules, "%d moves=%d,%d,%d\n", 500+i%7, 1+i%50, 51+i/50%50, 101+i/2500)
	}
	return []bulk{
		{"16x16 boards", []upload{{body: boards}}},
		{"named boards, all in one file", inFiles(boards, 1, 1)},
		{"files of one board each", inFiles(boards, 1, queueItems)},
		{"twenty batches of such files", inFiles(boards, 20, queueItems/20)},
		{"one-rule heaps", []upload{{body: heaps.String()}}},
		{"heaps, each under its own rule", []upload{{body: rules.String()}}},
	}
}

func BenchmarkBulk(b *testing.B) {
	row := newTable(b, "200,000 distinct games, first byte to last result", versusHeadings)
	for _, work := range bulks() {
		versusInTurns(b, 17, row, work.name, "items/s", func(b *testing.B, c *h.Cluster) float64 {
			api := c.API()
			c.Worker()
			return rate(queueItems, work.ingest(b, api))
		})
	}
}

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
		{"8000x8000 scatter", shape("scatter", 8000, 8000).Text()}, {"8000x8000 crowded", shape("crowded", 8000, 8000).Text()},
		{"100,000 16x16 boards", []byte(h.Boards(100_000, side, 1))}, {"100,000 heaps", []byte(heaps.String())},
	} {
		file, best := writeFile(b, input.text), [2]time.Duration{time.Hour, time.Hour}
		for range 7 {
			for i, build := range []*h.Cluster{c.Released(), c} {
				cmd := build.Command("cairn", "solve", file)
				best[i] = min(best[i], timed(func() { h.Run(cmd).Expect(b, 0) }))
			}
		}
		row("%s\t%s\t%s\t%.2f", input.name, ms(best[0]), ms(best[1]), best[1].Seconds()/best[0].Seconds())
	}
}

func BenchmarkRecovery(b *testing.B) {
	row := newTable(b, "Recovery", versusHeadings)
	text := h.Boards(20_000, side, 1)
	versus(b, row, "kill -9 of a worker, to its slice running on another", "s", func(b *testing.B, c *h.Cluster) float64 {
		api, worker := c.API(), c.Worker()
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
	versus(b, row, "all of a worker's connections go silent, to a new batch's end", "s", func(b *testing.B, c *h.Cluster) float64 {
		api, p := c.API(), c.Proxied(0)
		p.Worker()
		ingest(b, api, text)
		p.ToPostgres.Silence()
		p.ToRedis.Silence()
		_, took := ingest(b, api, h.Boards(1000, side, 2))
		return took.Seconds()
	})
}
