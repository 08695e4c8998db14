package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

func compile(b *testing.B, name string) string {
	program := filepath.Join(b.TempDir(), name)
	h.Run(b, exec.CommandContext(b.Context(), "cc", "-O2", "-o", program, "testdata/"+name+".c")).Expect(b, 0)
	return program
}

func runC(b *testing.B, program, input string, argument int) (output string, took time.Duration) {
	cmd := exec.CommandContext(b.Context(), program, strconv.Itoa(argument))
	cmd.Stdin = strings.NewReader(input)
	took = timed(func() { output = h.Run(b, cmd).Expect(b, 0).Stdout })
	return output, took
}

// city is a map of streets between buildings that stand at all angles.
func city(side int) string {
	random := rand.New(rand.NewPCG(1, 1))
	grid := make([][]byte, side)
	for y := range grid {
		grid[y] = slices.Repeat([]byte("."), side)
	}
	for range side * side / 1000 {
		x0, y0 := random.IntN(side), random.IntN(side)
		long := 6 + 12*random.Float64()
		wide := 3 + 6*random.Float64()
		sin, cos := math.Sincos(math.Pi * random.Float64())
		for y := max(y0-21, 0); y < min(y0+21, side); y++ {
			for x := max(x0-21, 0); x < min(x0+21, side); x++ {
				dx, dy := float64(x-x0), float64(y-y0)
				if math.Abs(dx*cos+dy*sin) < long && math.Abs(dy*cos-dx*sin) < wide {
					grid[y][x] = '#'
				}
			}
		}
	}
	copy(grid[side/3], strings.Repeat(".", side/3)+"1") // with a street to it
	text := fmt.Sprintf("%d %[1]d 2\n1 1\n", side)
	for _, row := range grid {
		text += string(row) + "\n"
	}
	return text
}

// oneThread starts a worker that has one slot, and one thread for all its work.
func oneThread(b *testing.B, c *h.Cluster) *h.Process {
	cmd := c.Command("cairn-worker", "--memory", "256MiB", "--concurrency", "1")
	cmd.Env = append(cmd.Env, "GOMAXPROCS=1")
	worker := h.Start(b, cmd)
	worker.Await("worker ready")
	return worker
}

// sweep returns a sweep's time from its question to its last stored row.
func sweep(b *testing.B, api *h.API, question, body string) (s model.Sweep, took time.Duration) {
	took = timed(func() { s = api.FinishSweep(api.Ask(question, body)) })
	h.Equal(b, question+": solved", s.Counts.Solved, s.Counts.Total)
	h.Equal(b, question+": cached", s.Cached, false)
	return s, took
}

func BenchmarkMapSweep(b *testing.B) {
	row := newTable(b, "Player 2 on every cell, through the service on one thread, beside a loop in C",
		"map\tspeeds\tstep\trows\tC, µs a game\tCairn\ttimes faster")
	c := h.NewIsolated(b)
	loop := compile(b, "place_loop")
	api := c.API()
	oneThread(b, c)
	for _, size := range []struct{ side, step int }{{256, 1}, {512, 7}} {
		product := 1.0
		for _, name := range []string{"city", "rooms", "maze"} {
			text := city(size.side)
			if name != "city" {
				text = h.Map(name, size.side, 1)
			}
			for _, speeds := range []string{"1 1", "2 3"} {
				text := strings.Replace(text, "\n1 1\n", "\n"+speeds+"\n", 1)
				output, inC := runC(b, loop, text, size.step)
				s, took := sweep(b, api, fmt.Sprint("map?step=", size.step), text)
				known := map[string]bool{}
				for line := range strings.Lines(output) {
					known[line] = true
				}
				for _, r := range h.Lines[model.Row](b, api.Rows(s.ID)) {
					if !known[fmt.Sprintln(r.Castles[0].X, r.Castles[0].Y, r.Territories[0], r.Territories[1])] {
						b.Fatalf("%s: C has no such row as %+v", name, *r.LayoutRow)
					}
				}
				// C also tries the cells that player 1 cannot reach, and is not charged for them.
				theirs, ours := 1e6*inC.Seconds()/float64(len(known)), 1e6*took.Seconds()/float64(s.Counts.Total)
				row("%s %d\t%s\t%d\t%d\t%.0f\t%.1f\t%.1f", name, size.side, speeds, size.step, s.Counts.Total, theirs,
					ours, theirs/ours)
				product *= theirs / ours
			}
		}
		row("geometric mean\t\t%d\t\t\t\t%.1f", size.step, math.Pow(product, 1.0/6))
	}
}

func BenchmarkRuleSweep(b *testing.B) {
	row := newTable(b, "size=5&max_move=58, through the service on one thread, beside a loop in C",
		"rows\tC\tCairn\ttimes faster")
	c := h.NewIsolated(b)
	api := c.API()
	oneThread(b, c)
	output, inC := runC(b, compile(b, "rule_loop"), "", 58)
	s, took := sweep(b, api, "rules?size=5&max_move=58", "")
	var stored strings.Builder
	for line := range strings.Lines(api.Get("/v1/sweeps/" + s.ID + "/rows?format=csv").Body) {
		stored.WriteString(strings.Join(strings.Split(line, ",")[2:], " "))
	}
	h.Equal(b, "the rows are C's", stored.String() == "start period\n"+output, true)
	row("%d\t%s\t%s\t%.1f", s.Counts.Total, ms(inC), ms(took), inC.Seconds()/took.Seconds())
}

// Each sweep takes ten seconds or more: over a second or two, the drift of a machine can hide a second worker.
func BenchmarkSweepCost(b *testing.B) {
	row := newTable(b, "Sweeps on one single-threaded worker, and on two",
		"sweep\trows\tone\ttwo\ttimes faster\tPostgres, of the workers' CPU\tbytes a row\tworker's peak\tAPI's peak")
	for _, q := range []struct{ name, question, body string }{
		{"city 448", "map?speeds=2,3", city(448)},
		{"rules of six moves", "rules?size=6&max_move=58", ""},
		{"all rules up to 27", "rules?max_move=27", ""},
	} {
		c := h.NewIsolated(b)
		api := c.API()
		workers := []*h.Process{oneThread(b, c)}
		first, one := sweep(b, api, q.question, q.body)
		size := c.Count(`SELECT pg_total_relation_size('sweep_rows')`)
		api.Do("DELETE", "/v1/sweeps/"+first.ID, "").Expect(204)
		h.Exec(b, c.DatabaseURL, `VACUUM`)
		workers = append(workers, oneThread(b, c))
		usage := func() (postgres, solving float64) {
			return cpuSeconds(b, c.Postgres.PID()), cpuSeconds(b, workers[0].PID()) + cpuSeconds(b, workers[1].PID())
		}
		postgresBefore, solvingBefore := usage()
		_, two := sweep(b, api, q.question, q.body)
		postgres, solving := usage()
		row("%s\t%d\t%s\t%s\t%.2f\t%.1f%%\t%.1f\t%s\t%s", q.name, first.Counts.Total, ms(one), ms(two),
			one.Seconds()/two.Seconds(), 100*(postgres-postgresBefore)/(solving-solvingBefore),
			float64(size)/float64(first.Counts.Total), mib(workers[0].PeakBytes()), mib(api.PeakBytes()))
		for _, p := range append(workers, api.Process) {
			p.Kill()
		}
		c.Postgres.Stop()
	}
	api := h.New(b).API()
	row("accepting\t%d\t%s\t\t\t\t\t\t", 1_000_000_000, ms(timed(func() { api.Ask("map?tries=1000000000", city(64)) })))
}

func BenchmarkLayoutSearch(b *testing.B) {
	row := newTable(b, "Four players on maps/lagoon.map, clearance=1, apart=20, any_order, on every core",
		"time\tlayouts\tbest\tworst")
	api := h.Running(b)
	s, took := sweep(b, api, "map?players=4&clearance=1&apart=20&any_order",
		string(h.Must(os.ReadFile("../maps/lagoon.map"))(b)))
	row("%s\t%d\t%.1f%%\t%.1f%%", ms(took), len(s.Best), 100*s.Best[0].Unfairness, 100*s.Best[len(s.Best)-1].Unfairness)
}
