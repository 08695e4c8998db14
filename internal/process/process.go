// Package process runs a program under limits on its time, its memory and its output.
//
// The program leads a process group of its own, and the limits hold for that group as a whole. They are checked by
// sampling, since under an rlimit a program fails in its own way, perhaps even with status 0. So a program can
// overshoot a limit by what it does between two samples. This is no sandbox: the program has all the rights of its
// user, and a child that leaves the group is neither counted nor ended.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

const samplePeriod = 10 * time.Millisecond

// A Command is a program to run once.
type Command struct {
	// Args holds the program and then its arguments. A name without a slash is looked up in PATH.
	Args []string
	// Dir is the folder to run in, which a relative path in Args starts from. The default is the current folder.
	Dir string
	// Stdin is streamed to the program, which need not read it all. The default is no input.
	Stdin  io.Reader
	Limits Limits
}

// Limits bound one run. Zero means no limit.
type Limits struct {
	CPU    time.Duration // user and system time
	Idle   time.Duration // time on the clock, less that spent running or waiting for a core
	Memory int64         // resident bytes; a page that several processes share counts for each
	Output int64         // bytes on standard output
}

// A Limit names one of the Limits.
type Limit string

// The limits that a run can pass.
const (
	CPULimit    Limit = "CPU time"
	IdleLimit   Limit = "idle time"
	MemoryLimit Limit = "memory"
	OutputLimit Limit = "output"
)

// A Result says how a run went.
type Result struct {
	Output []byte         // standard output, cut at its limit
	Stderr []byte         // the last KiB of standard error, which may begin in the middle of a character
	Status int            // the exit status, or -1 if a signal ended the program
	Signal syscall.Signal // the signal that ended the program, or 0
	CPU    time.Duration
	Memory int64 // the most that was seen, which on Linux is 0 if the run ended before the first sample
	// Exceeded is the limit that the run passed, or empty. Look at it first, since it explains a signal.
	Exceeded Limit
}

// Ending says how the program ended, as in "status 3" or "signal 11 (segmentation fault)".
func (r Result) Ending() string {
	if r.Signal != 0 {
		return fmt.Sprintf("signal %d (%v)", r.Signal, r.Signal)
	}
	return fmt.Sprintf("status %d", r.Status)
}

// ErrStart is wrapped by the error for a program that could not be started.
var ErrStart = errors.New("cannot start the program")

// Run runs a command until it ends, passes a limit, or loses its context. In each case it then kills the program's
// whole group. On Linux the program also dies if this process is killed.
//
// Whatever the program does is told in the Result. An error means that it could not be started, that Stdin could not
// be read, or that the context ended, in which case the error is the context's cause.
func Run(ctx context.Context, c Command) (Result, error) {
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	// Linux kills the program when the thread that started it ends, so no other goroutine may take that thread away.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	cmd := exec.Command(c.Args[0], c.Args[1:]...) //nolint:noctx // The context ends the whole group, in watch.
	cmd.Dir = c.Dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), isPrivate)
	cmd.SysProcAttr = groupAttributes()
	pipes, err := startWithPipes(cmd)
	if err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrStart, err)
	}
	r := &run{leader: cmd.Process, limits: c.Limits}
	pipes.serve(c.Stdin, c.Limits.Output, r.kill)

	ended := make(chan struct{})
	watched := make(chan Limit, 1)
	go func() { watched <- r.watch(ctx, ended) }()
	waitErr := cmd.Wait()
	close(ended)
	exceeded := <-watched
	r.kill()
	pipes.finish()

	switch {
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case pipes.inputErr != nil:
		return Result{}, fmt.Errorf("reading the program's input: %w", pipes.inputErr)
	case cmd.ProcessState == nil:
		return Result{}, fmt.Errorf("waiting for the program: %w", waitErr)
	}
	result := r.result(cmd.ProcessState)
	result.Output = pipes.output
	result.Stderr = pipes.stderrTail
	if pipes.overflowed {
		result.Exceeded = OutputLimit
	} else if exceeded != "" {
		result.Exceeded = exceeded
	}
	return result, nil
}

// usage is what a process group has taken.
type usage struct {
	cpu    time.Duration
	memory int64
	busy   bool // one of its threads is running, or waiting for a core
}

// A run is a program that has been started.
type run struct {
	leader *os.Process
	limits Limits
	peak   usage
}

// watch samples the run until it has ended. It kills a run that loses its context or passes a limit, and returns that
// limit.
func (r *run) watch(ctx context.Context, ended <-chan struct{}) Limit {
	var idle time.Duration
	ticker := time.NewTicker(samplePeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ended:
			return ""
		case <-ctx.Done():
			r.kill()
			return ""
		case <-ticker.C:
		}
		sample := sampleGroup(r.leader.Pid)
		if !sample.busy {
			idle += samplePeriod
		}
		exceeded := r.record(sample)
		if exceeded == "" && r.limits.Idle > 0 && idle > r.limits.Idle {
			exceeded = IdleLimit
		}
		if exceeded != "" {
			r.kill()
			return exceeded
		}
	}
}

// record takes a sample into account, and returns the limit that the run has passed so far, if any.
func (r *run) record(sample usage) Limit {
	r.peak.cpu = max(r.peak.cpu, sample.cpu)
	r.peak.memory = max(r.peak.memory, sample.memory)
	switch {
	case r.limits.Memory > 0 && r.peak.memory > r.limits.Memory:
		return MemoryLimit
	case r.limits.CPU > 0 && r.peak.cpu > r.limits.CPU:
		return CPULimit
	}
	return ""
}

// result adds what the system reports of the ended program to what the samples showed.
func (r *run) result(state *os.ProcessState) Result {
	exceeded := r.record(usage{cpu: state.UserTime() + state.SystemTime(), memory: reportedMemory(state)})
	result := Result{Status: state.ExitCode(), CPU: r.peak.cpu, Memory: r.peak.memory, Exceeded: exceeded}
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		result.Signal = status.Signal()
	}
	return result
}

// kill ends the program and its children. It is no error if they have ended already.
func (r *run) kill() {
	_ = syscall.Kill(-r.leader.Pid, syscall.SIGKILL)
	_ = r.leader.Kill() // The program may have moved to another group.
}
