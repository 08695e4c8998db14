package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	h "cairn/test/harness"
)

// echoProgram copies its input to its output, and then uses the processor until it has had WORK_MS of it.
const echoProgram = `
#include <time.h>
#include <unistd.h>

int main(void) {
	char input[64];
	ssize_t size = read(0, input, sizeof input);
	while (clock() < WORK_MS * (CLOCKS_PER_SEC / 1000)) {}
	return write(1, input, size) != size;
}
`

func compileEcho(b *testing.B, work time.Duration) string {
	dir := b.TempDir()
	h.Check(b, os.WriteFile(filepath.Join(dir, "echo.c"), []byte(echoProgram), 0o600))
	h.Check(b, h.RunIn(dir, "cc", "-O2", fmt.Sprint("-DWORK_MS=", work.Milliseconds()), "-o", "echo", "echo.c"))
	return filepath.Join(dir, "echo")
}

func numbers(from, count int) (lines []string) {
	for n := from; n < from+count; n++ {
		lines = append(lines, strconv.Itoa(n))
	}
	return lines
}

// echoRate returns how many lines a second the solver named echo answers, from first byte to last result.
// It checks every answer, and how many came from the cache.
func echoRate(b *testing.B, api *h.API, lines []string, cached int64) float64 {
	start := time.Now()
	batch := api.Verify(api.Submit("?solver=echo&lines=true", strings.Join(lines, "\n")), lines)
	h.Equal(b, "cached", batch.Counts.Cached, cached)
	return rate(len(lines), batch.FinishedAt.Sub(start))
}

func BenchmarkOwnSolver(b *testing.B) {
	const inputs = 10_000
	row := newTable(b, "10,000 inputs for a trivial program, on every core", "method\tinputs/s\tof xargs\ttarget")
	echo := compileEcho(b, 0)
	lines := numbers(0, inputs)
	cores := strconv.Itoa(runtime.NumCPU())

	// xargs passes each line as an argument, which spares it a shell, and the program ignores it.
	xargs := exec.CommandContext(b.Context(), "xargs", "-n", "1", "-P", cores, echo)
	xargs.Stdin = strings.NewReader(strings.Join(lines, "\n"))
	plain := rate(inputs, timed(func() { h.Run(b, xargs).Expect(b, 0) }))
	row("xargs -P\t%.0f\t1.00\t", plain)

	c := h.NewIsolated(b)
	api := c.API()
	memory := fmt.Sprint(128*(runtime.NumCPU()+1), "MiB") // enough for a run on each core
	c.Worker("--solver", "echo="+echo, "--concurrency", cores, "--memory", memory)
	echoRate(b, api, numbers(inputs, 200), 0) // The servers open their connections and prepare their statements.
	first := echoRate(b, api, lines, 0)
	row("Cairn\t%.0f\t%.2f\t0.70", first, first/plain)
	again := echoRate(b, api, lines, inputs)
	row("Cairn, the same batch again\t%.0f\t%.1f\t20", again, again/plain)
}

func BenchmarkOwnSolverScaleOut(b *testing.B) {
	const inputs = 200
	row := newTable(b, "200 inputs of 50 ms each, on workers of one slot", "workers\tinputs/s\tof one\ttarget")
	flags := []string{"--solver", "echo=" + compileEcho(b, 50*time.Millisecond), "--concurrency", "1"}
	c := h.NewIsolated(b)
	api := c.API()
	c.Worker(flags...)
	one := echoRate(b, api, numbers(0, inputs), 0)
	row("1\t%.1f\t1.00\t", one)
	c.Worker(flags...)
	two := echoRate(b, api, numbers(inputs, inputs), 0)
	row("2\t%.1f\t%.2f\t1.8", two, two/one)
}
