// Package bench measures the real programs beside their peers, in one run.
// docs/performance.md has the method and the figures. It needs Linux.
//
// Each benchmark runs once and prints a table: run them with make bench.
package bench

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"text/tabwriter"
	"time"

	"cairn/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// newTable starts a table that is printed when the benchmark ends, and returns a function that adds a row.
func newTable(b *testing.B, title, headings string) func(format string, args ...any) {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	b.Cleanup(func() {
		fmt.Printf("\n%s\n", title)
		harness.Check(b, out.Flush())
		fmt.Println()
	})
	fmt.Fprintln(out, headings)
	return func(format string, args ...any) { fmt.Fprintf(out, format+"\n", args...) }
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// median returns the median time of some runs.
func median(runs int, work func()) time.Duration { return medianApart(runs, 0, work) }

// medianApart is median with a random pause, of up to some time, before each run. So no run keeps step with a poll.
func medianApart(runs int, pause time.Duration, work func()) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		time.Sleep(rand.N(pause + 1))
		times[i] = timed(work)
	}
	return middle(times)
}

func middle[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func ms(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func mib(bytes int64) string { return fmt.Sprintf("%.0f MiB", float64(bytes)/(1<<20)) }
