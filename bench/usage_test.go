package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	h "cairn/test/harness"
)

// cpuSeconds returns the CPU time of a process and of its children, living or dead.
func cpuSeconds(t testing.TB, pid int) (seconds float64) {
	t.Helper()
	const parent, userTime, ticks = 1, 11, 100 // fields after the name, as in proc(5)
	for _, path := range h.Must(filepath.Glob("/proc/[0-9]*/stat"))(t) {
		stat, err := os.ReadFile(path)
		if err != nil {
			continue // it has just ended
		}
		id, _, _ := strings.Cut(string(stat), " ")
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if want := strconv.Itoa(pid); id == want || fields[parent] == want {
			for _, field := range fields[userTime : userTime+4] {
				seconds += h.Must(strconv.ParseFloat(field, 64))(t) / ticks
			}
		}
	}
	return seconds
}

// usage is what one run of a command took.
type usage struct {
	stdout string
	time   time.Duration
	peak   int64
}

// measure runs a command under GNU time. A child's own figure for its peak
// would start from the size of this process, which holds whole boards.
func measure(b *testing.B, cmd *exec.Cmd) (u usage) {
	report := filepath.Join(b.TempDir(), "peak")
	cmd.Path, cmd.Args = "/usr/bin/time", append([]string{"time", "-f", "%M", "-o", report, cmd.Path}, cmd.Args[1:]...)
	u.time = timed(func() { u.stdout = h.Run(b, cmd).Expect(b, 0).Stdout })
	u.peak = 1024 * h.Must(strconv.ParseInt(strings.TrimSpace(string(h.Must(os.ReadFile(report))(b))), 10, 64))(b)
	return u
}
