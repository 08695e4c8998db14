package judge

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"cairn/internal/problem"
	"cairn/internal/process"
	"cairn/model"
)

// A run is one run of a program, on one test.
type run struct {
	test    problem.Test
	result  process.Result
	verdict Verdict
	reason  string // why it was not accepted
}

// spareOutput is how much a program may print beyond twice the length of the right answer.
const spareOutput = 1 << 20

// idleLimit ends a program that waits for ever. Waiting for a core does not count, so a busy machine fails nobody.
func (j *Judge) idleLimit() time.Duration { return 5*time.Second + 4*j.TimeLimit }

func (t *trial) runOne(ctx context.Context, test problem.Test) (run, error) {
	limits := process.Limits{
		CPU:    t.TimeLimit,
		Idle:   t.idleLimit(),
		Memory: t.Memory,
		Output: 2*int64(len(test.Answer)) + spareOutput,
	}
	command := process.Command{Args: t.command, Stdin: bytes.NewReader(test.Input), Limits: limits}
	result, err := process.Run(ctx, command)
	verdict, reason := verdictOn(result, limits, test.Answer)
	return run{test, result, verdict, reason}, err
}

func verdictOn(result process.Result, limits process.Limits, answer []byte) (verdict Verdict, reason string) {
	switch {
	case result.Exceeded == process.CPULimit:
		const format = "it used more than %v of CPU time; a slower language, such as Python, may need --time-limit"
		return TimeLimit, fmt.Sprintf(format, limits.CPU)
	case result.Exceeded == process.IdleLimit:
		const format = "it had not ended after %v, and used little CPU time; --time-limit extends that too"
		return TimeLimit, fmt.Sprintf(format, limits.Idle)
	case result.Exceeded == process.MemoryLimit:
		return MemoryLimit, "it used more than " + model.FormatBytes(limits.Memory) + " of memory (--memory)"
	case result.Exceeded == process.OutputLimit:
		return WrongAnswer, "it printed far more than the answer, and was stopped"
	case result.Status != 0:
		return RuntimeError, "it ended with " + result.Ending()
	}
	if reason := difference(result.Output, answer); reason != "" {
		return WrongAnswer, reason
	}
	return Accepted, ""
}

// difference says where an output first differs from the answer, or returns "". White space only separates words.
func difference(output, answer []byte) string {
	got := bytes.Fields(output)
	want := bytes.Fields(answer)
	if slices.EqualFunc(got, want, bytes.Equal) {
		return ""
	}
	i := 0
	for i < len(got) && i < len(want) && bytes.Equal(got[i], want[i]) {
		i++
	}
	switch {
	case len(got) == 0:
		return "it printed nothing"
	case i == len(got):
		return fmt.Sprintf("it printed only %d of %d values", len(got), len(want))
	case i == len(want):
		return fmt.Sprintf("it printed %.40q after the answer", got[i])
	case len(want) == 1:
		return fmt.Sprintf("it printed %.40q in place of %.40q", got[i], want[i])
	}
	return fmt.Sprintf("it printed %.40q in place of %.40q (value %d of %d)", got[i], want[i], i+1, len(want))
}

func (r run) counterexample() *Counterexample {
	const spareBytes = 4 << 10
	got := r.result.Output[:min(len(r.result.Output), 2*len(r.test.Answer)+spareBytes)]
	return &Counterexample{
		Input:    string(r.test.Input),
		Expected: string(r.test.Answer),
		Got:      strings.ToValidUTF8(string(got), "\uFFFD"),
		Stderr:   strings.ToValidUTF8(string(r.result.Stderr), "\uFFFD"),
	}
}

// A task is a run that has been asked for. Its other fields may be read once done is closed.
type task struct {
	test problem.Test
	done chan struct{}
	run  run
	err  error
}

// runAll runs tests on every core, and yields the runs in the order of the tests. It starts on a few tests ahead of the
// one that it yields. When the caller stops, it ends the runs that are still going on.
func (t *trial) runAll(ctx context.Context, tests iter.Seq[problem.Test]) iter.Seq2[run, error] {
	return func(yield func(run, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		queue := make(chan *task, 4*t.Cores)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer close(queue)
		defer cancel()
		for range t.Cores {
			workers.Go(func() {
				for task := range queue {
					task.run, task.err = t.runOne(ctx, task.test)
					close(task.done)
				}
			})
		}

		var unyielded []*task
		yieldOldest := func() bool {
			oldest := unyielded[0]
			unyielded = unyielded[1:]
			<-oldest.done
			return yield(oldest.run, oldest.err)
		}
		for test := range tests {
			task := &task{test: test, done: make(chan struct{})}
			unyielded = append(unyielded, task)
			queue <- task
			if len(unyielded) == cap(queue) && !yieldOldest() {
				return
			}
		}
		for len(unyielded) > 0 {
			if !yieldOldest() {
				return
			}
		}
	}
}
