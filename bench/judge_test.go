package bench

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	h "cairn/test/harness"
)

// compileSolution builds one of the right solutions that the judge's own tests use.
func compileSolution(b *testing.B, name string) string {
	program := filepath.Join(b.TempDir(), name)
	source := "../internal/judge/testdata/" + name + ".c"
	h.Run(b, exec.CommandContext(b.Context(), "cc", "-O2", "-o", program, source)).Expect(b, 0)
	return program
}

// verdictRow is what these benchmarks need of a row of cairn test.
type verdictRow struct {
	Verdict        string  `json:"verdict"`
	Tests          int     `json:"tests"`
	SlowestSeconds float64 `json:"slowest_seconds"`
}

// judged runs a cairn test that must accept its program.
func judged(b *testing.B, cmd *exec.Cmd) (report verdictRow, took time.Duration) {
	var out h.Output
	took = timed(func() { out = h.Run(b, cmd).Expect(b, 0) })
	h.Check(b, json.Unmarshal([]byte(out.Stdout), &report))
	return report, took
}

func BenchmarkJudgeARightSolution(b *testing.B) {
	row := newTable(b, "cairn test, with its defaults, on a right C solution to 16920 (target: within 10 s)",
		"verdict\ttests\tslowest test\ttime")
	program := compileSolution(b, "board")
	report, took := judged(b, h.Command(b, "cairn", "test", "--problem", "16920", "--format", "ndjson", "--", program))
	row("%s\t%d\t%.2f s\t%.1f s", report.Verdict, report.Tests, report.SlowestSeconds, took.Seconds())
}

// BenchmarkJudgeOverhead runs one program at a time on both sides, so that a second core hides none of Cairn's work.
func BenchmarkJudgeOverhead(b *testing.B) {
	const runs = 3000
	row := newTable(b, "The cost of one run of a small program (target: at most 1.5 times)",
		"started by\ttime for each\tratio")
	program := compileSolution(b, "stones")
	bare := timed(func() {
		for i := range runs {
			cmd := exec.CommandContext(b.Context(), program, "boj9660")
			cmd.Stdin = strings.NewReader(fmt.Sprintln(i + 1))
			h.Must(cmd.Output())(b)
		}
	}) / runs

	cmd := h.Command(b, "cairn", "test", "--problem", "9660", "--format", "ndjson", "--", program, "boj9660")
	cmd.Env = append(cmd.Env, "GOMAXPROCS=1")
	report, took := judged(b, cmd)
	each := took / time.Duration(report.Tests)
	row("os/exec, with its input and output\t%d µs\t1.00", bare.Microseconds())
	row("cairn test\t%d µs\t%.2f", each.Microseconds(), float64(each)/float64(bare))
}
