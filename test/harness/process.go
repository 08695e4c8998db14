package harness

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"cairn/internal/local"
)

// Process is a program that runs until the test ends, at the latest.
type Process struct {
	*local.Child
	t   testing.TB
	mu  sync.Mutex
	log bytes.Buffer
}

// Command returns a command for one of the three programs, free of the caller's CAIRN_ variables.
func Command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	return commandAt(filepath.Join(Bin(t), program), args...)
}

func commandAt(path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), path, args...)
	isCairns := func(variable string) bool { return strings.HasPrefix(variable, "CAIRN_") }
	cmd.Env = slices.DeleteFunc(os.Environ(), isCairns)
	cmd.Env = append(cmd.Env, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// Start starts a command, and keeps all that it prints.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t}
	cmd.Stdout, cmd.Stderr = p, p
	p.Child = Must(local.StartChild(cmd))(t)
	t.Cleanup(func() {
		p.Kill()
		if log := p.Log(); strings.Contains(log, "DATA RACE") {
			t.Errorf("%s raced:\n%s", cmd.Path, log)
		} else if t.Failed() {
			t.Logf("the end of the output of %s:\n%s", filepath.Base(cmd.Path), log[max(len(log)-3000, 0):])
		}
	})
	return p
}

func (p *Process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.Write(text)
}

// Log returns what the process has printed so far.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

// Ended reports whether the process has exited.
func (p *Process) Ended() bool {
	select {
	case <-p.Exited():
		return true
	default:
		return false
	}
}

// Await waits until the process prints a match of a pattern, and returns its last group.
func (p *Process) Await(pattern string) string {
	p.t.Helper()
	var match []string
	Eventually(p.t, "a process prints "+pattern, func() bool {
		ended := p.Ended()
		match = regexp.MustCompile(pattern).FindStringSubmatch(p.Log())
		if match == nil && ended {
			p.t.Fatalf("the process ended without printing %s", pattern)
		}
		return match != nil
	})
	return match[len(match)-1]
}

// Kill is kill -9.
func (p *Process) Kill() { p.Stop(syscall.SIGKILL) }

// Stop sends a signal, and returns the exit status.
func (p *Process) Stop(signal syscall.Signal) int {
	p.Signal(signal)
	return p.State().ExitCode()
}

// PeakBytes returns the most memory that the running process has had resident. It needs Linux.
func (p *Process) PeakBytes() int64 {
	status := Must(os.ReadFile("/proc/" + strconv.Itoa(p.PID()) + "/status"))(p.t)
	kibibytes := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]
	return 1024 * Must(strconv.ParseInt(string(kibibytes), 10, 64))(p.t)
}

// Output is what a command that has ended left behind.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Run runs a command to its end.
func Run(t testing.TB, cmd *exec.Cmd) Output {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		Check(t, err)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Expect fails the test unless the command ended with a status.
func (o Output) Expect(t testing.TB, status int) Output {
	t.Helper()
	if o.Status != status {
		t.Fatalf("exit status %d, want %d\nstdout: %.2000s\nstderr: %.2000s", o.Status, status, o.Stdout, o.Stderr)
	}
	return o
}
