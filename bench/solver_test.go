package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/internal/game"
	"cairn/internal/solver/expansion/shapes"
	h "cairn/test/harness"
)

func shape(name string, rows, cols int) shapes.Board { return shapes.New(name, rows, cols, 1) }

func writeFile(b *testing.B, content []byte) string {
	path := filepath.Join(b.TempDir(), "game.in")
	h.Check(b, os.WriteFile(path, content, 0o600))
	return path
}

// fastest returns the best of three runs of a program with a file on its standard input.
func fastest(b *testing.B, file string, program ...string) (best usage) {
	for range 3 {
		cmd := exec.CommandContext(b.Context(), program[0], program[1:]...)
		stdin := h.Must(os.Open(file))(b)
		cmd.Stdin = stdin
		if u := measure(b, cmd); best.time == 0 || u.time < best.time {
			best = u
		}
		h.Check(b, stdin.Close())
	}
	return best
}

func solve(b *testing.B, file string) usage {
	return fastest(b, file, filepath.Join(h.Bin(b), "cairn"), "solve")
}

func BenchmarkSolver(b *testing.B) {
	const side, fixed = 8000, 16 << 20
	row := newTable(b, "cairn solve on 8000x8000, whole process, beside a queue BFS in C",
		"shape\tC\tCairn\ttimes faster\tC peak\tCairn peak\tbytes a cell beyond 16 MiB")
	baseline := compile(b, "queue_bfs")
	product := 1.0
	for i, name := range slices.Concat(shapes.Standard, shapes.Hostile) {
		file := writeFile(b, shape(name, side, side).Text())
		c := fastest(b, file, baseline)
		cairn := solve(b, file)
		h.Equal(b, name, cairn.stdout, c.stdout)
		ratio := c.time.Seconds() / cairn.time.Seconds()
		row("%s\t%s\t%s\t%.1f\t%s\t%s\t%.2f", name, ms(c.time), ms(cairn.time), ratio, mib(c.peak), mib(cairn.peak),
			float64(cairn.peak-fixed)/side/side)
		product *= ratio
		if i == len(shapes.Standard)-1 {
			row("geometric mean\t\t\t%.1f\t\t\t", math.Pow(product, 1/float64(len(shapes.Standard))))
		}
	}
}

func BenchmarkGrowth(b *testing.B) {
	row := newTable(b, "Nanoseconds a cell as boards grow, less the start of the process",
		"shape\t4000x4000\t8000x8000\t16000x16000\t1x1,000,000\t1,000,000x1")
	start := solve(b, writeFile(b, []byte("1\n"))).time
	for _, name := range shapes.Standard {
		line := name
		for _, size := range [][2]int{{4000, 4000}, {8000, 8000}, {16000, 16000}, {1, 1e6}, {1e6, 1}} {
			file := writeFile(b, shape(name, size[0], size[1]).Text())
			line += fmt.Sprintf("\t%.1f", float64(solve(b, file).time-start)/float64(size[0]*size[1]))
			h.Check(b, os.Remove(file))
		}
		row("%s", line)
	}
	small := solve(b, writeFile(b, []byte(h.Boards(queueItems, side, 1)))).time - start
	row("one 16x16 board, read and printed\t%.1f µs", small.Seconds()*1e6/queueItems)
}

func BenchmarkStones(b *testing.B) {
	row := newTable(b, "cairn solve on stone games, whole process", "games\ttime\tpeak")
	powers := "1"
	var heaps strings.Builder
	for i := 1; i < 20; i++ {
		powers += fmt.Sprint(",", 1<<(2*i))
	}
	for i := range 100_000 {
		fmt.Fprintf(&heaps, "%d moves=13,24,42,53,66\n", int64(1e18)-int64(i))
	}
	for _, game := range [][2]string{
		{"10^18 stones, a period of 8,265,820", "1e18 moves=13,24,42,53,66"},
		{"100,000 heaps under that rule", heaps.String()},
		{"10^12 stones, moves 4^0 to 4^19", "1e12 moves=" + powers},
		{"10^9 stones, moves 1, 2 and 999,999,999", "1e9 moves=1,2,999999999"},
	} {
		u := solve(b, writeFile(b, []byte(game[1])))
		row("%s\t%s\t%s", game[0], ms(u.time), mib(u.peak))
	}
}

// reading returns the time that cairn solve takes over games that all prove invalid at their last word.
func reading(b *testing.B, text string) time.Duration {
	file := writeFile(b, []byte(strings.ReplaceAll(text, "\n", " x\n")))
	best := time.Hour
	for range 3 {
		best = min(best, timed(func() { h.Run(b, h.Command(b, "cairn", "solve", file)).Expect(b, 1) }))
	}
	return best
}

func BenchmarkHeaps(b *testing.B) {
	row := newTable(b, "cairn solve on ranges and several heaps, whole process",
		"games\ttime\tpeak\tmeasure\ttimes that")
	one := solve(b, writeFile(b, []byte("1e18 moves=13,24,42,53,66")))
	all := solve(b, writeFile(b, []byte("1..1e18 moves=13,24,42,53,66")))
	row("a range of 10^18, a period of 8,265,820\t%s\t%s\tone heap: %s\t%.2f", ms(all.time), mib(all.peak),
		ms(one.time), all.time.Seconds()/one.time.Seconds())
	random := rand.New(rand.NewPCG(1, 1))
	list := func(n int, most int64) string {
		numbers := make([]int64, n)
		for i := range numbers {
			numbers[i] = 1 + random.Int64N(most)
		}
		return string(game.AppendNumbers(nil, ',', numbers...))
	}
	games := func(n, heaps int, most int64, moves string) string {
		var text strings.Builder
		for range n {
			text.WriteString("heaps=" + list(heaps, most) + " moves=" + moves + "\n")
		}
		return text.String()
	}
	for _, c := range [][2]string{
		{"200,000 heaps up to 10^18, moves 1,3,4", games(1, 200_000, 1e18, "1,3,4")},
		{"200,000 heaps up to 10^9, Nim", games(1, 200_000, 1e9, "any")},
		{"10,000 games of 100 heaps under 100 moves, all up to 10,000", games(10_000, 100, 10_000, list(100, 10_000))},
		{"10,000 games of 100 heaps up to 10^18, moves 1..100", games(10_000, 100, 1e18, "1..100")},
	} {
		u := solve(b, writeFile(b, []byte(c[1])))
		read := reading(b, c[1])
		row("%s\t%s\t%s\treading: %s\t%.2f", c[0], ms(u.time), mib(u.peak), ms(read), u.time.Seconds()/read.Seconds())
	}
}
