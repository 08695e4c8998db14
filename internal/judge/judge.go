// Package judge runs a program on the tests of a problem, gives it a verdict, and shrinks the test that it fails.
//
// Tests run side by side, but are judged in their order. So the outcome does not depend on the number of cores.
package judge

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"cairn/internal/problem"
)

// Verdict is what a judge says of a program, or of one run of it.
type Verdict string

// The verdicts.
const (
	Accepted     Verdict = "accepted"
	WrongAnswer  Verdict = "wrong_answer"
	TimeLimit    Verdict = "time_limit"
	MemoryLimit  Verdict = "memory_limit"
	RuntimeError Verdict = "runtime_error"
)

// Judge holds programs to the tests of a problem.
type Judge struct {
	Problem *problem.Problem
	Tests   []problem.Test
	// Grade runs all the tests. Without it, the first that fails is the last.
	Grade bool
	// RandomFor is how long a program that has passed the tests is tried on random small ones, which Seed picks.
	RandomFor time.Duration
	Seed      uint64

	TimeLimit time.Duration // of CPU time, for one run
	Memory    int64
	Cores     int // how many runs may go on at once

	// Progress, if set, is called after each run.
	Progress func(Progress)
}

// Progress is how far the judging of one program has come.
type Progress struct {
	Doing    string  // in a few words
	Fraction float64 // of that
}

// Report is the outcome for one program.
type Report struct {
	Program        string          `json:"program"`
	Verdict        Verdict         `json:"verdict"`
	Passed         int             `json:"passed"`
	Tests          int             `json:"tests"`
	SlowestSeconds float64         `json:"slowest_seconds"`
	Counterexample *Counterexample `json:"counterexample"`
	// Reason says what went wrong on the counterexample.
	Reason string `json:"reason,omitempty"`
	// FailedTests names the tests that failed. The counterexample is shrunk from the first.
	FailedTests []string `json:"failed_tests,omitempty"`
}

// Counterexample is an input on which a program fails.
type Counterexample struct {
	Input    string `json:"input"`
	Expected string `json:"expected"`
	Got      string `json:"got"`
	Stderr   string `json:"stderr,omitempty"` // its end
}

// Run judges the program that a command starts, and gives its report this name.
// The error wraps [process.ErrStart] if the program cannot be started.
func (j *Judge) Run(ctx context.Context, name string, command []string) (Report, error) {
	t := &trial{Judge: j, command: command, report: Report{Program: name, Verdict: Accepted}}
	err := t.runTests(ctx)
	if err == nil && t.failure == nil {
		err = t.runRandomTests(ctx)
	}
	if err == nil && t.failure != nil {
		err = t.shrink(ctx)
	}
	if err != nil || t.failure == nil {
		return t.report, err
	}
	t.report.Verdict = t.failure.verdict
	t.report.Reason = t.failure.reason
	t.report.Counterexample = t.failure.counterexample()
	return t.report, nil
}

// NumberedName returns the name that a report gives a generated test, as in "test 3 (one column)".
func NumberedName(number int, test problem.Test) string {
	return fmt.Sprintf("test %d (%s)", number, test.Name)
}

// A trial is the judging of one program.
type trial struct {
	*Judge
	command []string
	report  Report
	failure *run // the first run that failed, and later the smallest
}

func (t *trial) runTests(ctx context.Context) error {
	t.report.Tests = len(t.Tests)
	done := 0
	for r, err := range t.runAll(ctx, slices.Values(t.Tests)) {
		if err != nil {
			return err
		}
		t.count(r)
		done++
		t.show(float64(done)/float64(len(t.Tests)), "test %d of %d", done, len(t.Tests))
		if t.failure != nil && !t.Grade {
			break
		}
	}
	return nil
}

func (t *trial) runRandomTests(ctx context.Context) error {
	start := time.Now()
	tests := while(t.Problem.SmallTests(t.Seed), func() bool { return time.Since(start) < t.RandomFor })
	for r, err := range t.runAll(ctx, tests) {
		if err != nil {
			return err
		}
		t.report.Tests++
		r.test.Name = NumberedName(t.report.Tests, r.test)
		t.count(r)
		t.show(float64(time.Since(start))/float64(t.RandomFor), "random tests, %d passed", t.report.Passed)
		if t.failure != nil {
			break
		}
	}
	return nil
}

// count adds a run to the report.
func (t *trial) count(r run) {
	seconds := float64(r.result.CPU.Milliseconds()) / 1000
	t.report.SlowestSeconds = max(t.report.SlowestSeconds, seconds)
	if r.verdict == Accepted {
		t.report.Passed++
		return
	}
	t.report.FailedTests = append(t.report.FailedTests, r.test.Name)
	if t.failure == nil {
		t.failure = &r
	}
}

func (t *trial) show(fraction float64, format string, args ...any) {
	if t.Progress != nil {
		t.Progress(Progress{fmt.Sprintf(format, args...), min(fraction, 1)})
	}
}

// while yields tests for as long as a condition holds.
func while(tests iter.Seq[problem.Test], holds func() bool) iter.Seq[problem.Test] {
	return func(yield func(problem.Test) bool) {
		if !holds() {
			return
		}
		for test := range tests {
			if !yield(test) || !holds() {
				return
			}
		}
	}
}
