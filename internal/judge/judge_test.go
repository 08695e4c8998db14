package judge_test

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/internal/judge"
	"cairn/internal/problem"
	"cairn/internal/process"
	h "cairn/test/harness"
)

// newJudge returns a judge whose limits no right program reaches, however busy the machine is.
func newJudge(t *testing.T, id string) *judge.Judge {
	return &judge.Judge{
		Problem:   h.Must(problem.Find(id))(t),
		Tests:     sets[id](),
		Seed:      1,
		TimeLimit: time.Minute,
		Memory:    128 << 20,
		Cores:     2,
	}
}

// solutions compiles the solutions in testdata, and returns a function that gives the command for one.
func solutions(t *testing.T) func(id, mistake string) []string {
	dir := t.TempDir()
	for _, name := range []string{"board", "stones"} {
		compile := exec.CommandContext(t.Context(), "cc", "-O1", "-o", filepath.Join(dir, name), "testdata/"+name+".c")
		h.Run(t, compile).Expect(t, 0)
	}
	return func(id, mistake string) []string {
		if id == "boj16920" || id == "cf1105d" {
			return []string{filepath.Join(dir, "board"), mistake}
		}
		return []string{filepath.Join(dir, "stones"), id, mistake}
	}
}

func TestRightSolutionsAreAccepted(t *testing.T) {
	t.Parallel()
	command := solutions(t)
	for _, p := range problem.All {
		t.Run(p.ID, func(t *testing.T) {
			t.Parallel()
			j := newJudge(t, p.ID)
			j.RandomFor = 50 * time.Millisecond
			report := h.Must(j.Run(t.Context(), "right", command(p.ID, "")))(t)
			if report.Verdict != judge.Accepted || report.Passed != report.Tests || report.Tests < len(j.Tests) {
				t.Fatalf("got %+v, with %+v", report, report.Counterexample)
			}
		})
	}
}

func TestWrongSolutionsGetTheirVerdictsAndSmallCounterexamples(t *testing.T) {
	t.Parallel()
	command := solutions(t)
	for _, c := range []struct {
		id, mistake string
		verdict     judge.Verdict
		input       string // the counterexample, where only one is smallest
		mostBytes   int    // of any other
	}{
		{"boj16920", "depth-first", judge.WrongAnswer, "", 28},
		{"boj16920", "stops-early", judge.WrongAnswer, "", 20},
		{"boj16920", "last-player-first", judge.WrongAnswer, "", 16},
		{"boj16920", "diagonals", judge.WrongAnswer, "", 16},
		{"boj16920", "one-castle", judge.WrongAnswer, "", 12},
		{"boj16920", "speed-of-sides", judge.WrongAnswer, "", 50},
		{"boj16920", "rounds-of-sides", judge.WrongAnswer, "", 40},
		{"boj16920", "small-array", judge.RuntimeError, "", 1020},
		{"boj16920", "every-step", judge.TimeLimit, "", 125},
		{"boj9655", "rare", judge.WrongAnswer, "277\n", 0},
		{"boj9658", "normal-play", judge.WrongAnswer, "1\n", 0},
		{"boj9660", "32-bit", judge.WrongAnswer, "", len("2147483648\n")},
		{"boj9661", "parity", judge.WrongAnswer, "4\n", 0},
		{"boj9662", "counts-zero", judge.WrongAnswer, "1\n1\n1\n", 0},
		{"boj11868", "sum", judge.WrongAnswer, "1\n2\n", 0},
		{"boj11868", "16-bit-sum", judge.WrongAnswer, "1\n65536\n", 0},
		{"boj11694", "normal-play", judge.WrongAnswer, "1\n1\n", 0},
		{"boj11694", "32-bit-total", judge.WrongAnswer, "", len("2\n1073741824 1073741824\n")},
		{"cses1730", "capital", judge.WrongAnswer, "1\n1\n1\n", 0},
		{"cses1098", "modulo-three", judge.WrongAnswer, "1\n1\n3\n", 0},
		{"kattis-bachetsgame", "sorted-moves", judge.WrongAnswer, "1 2 2 1\n", 0},
		{"kattis-bachetsgame", "one-case", judge.WrongAnswer, "1 1 1\n1 1 1\n", 0},
		{"poj2960", "line-for-each", judge.WrongAnswer, "1 1\n2\n1 0\n1 0\n0\n", 0},
	} {
		t.Run(c.id+" "+c.mistake, func(t *testing.T) {
			t.Parallel()
			j := newJudge(t, c.id)
			j.RandomFor = time.Hour // The first failure ends it.
			if c.verdict == judge.TimeLimit {
				j.TimeLimit = 100 * time.Millisecond
			}
			report := h.Must(j.Run(t.Context(), c.mistake, command(c.id, c.mistake)))(t)
			example := report.Counterexample
			if report.Verdict != c.verdict || report.Passed >= report.Tests {
				t.Fatalf("got %+v, with %+v", report, example)
			}
			h.Check(t, j.Problem.Validate(strings.NewReader(example.Input)))
			if example.Input != c.input && len(example.Input) > c.mostBytes {
				t.Errorf("the counterexample is not the smallest: %.2000q", example.Input)
			}
			right := h.Must(j.Problem.Read(t.Context(), "", strings.NewReader(example.Input)))(t)
			if example.Expected != string(right.Answer) || example.Got == example.Expected {
				t.Errorf("the counterexample is %+v, and its answer %q", example, right.Answer)
			}
		})
	}
}

// No small board shows this mistake, so the test leaves out the shrinking.
func TestTheSetCatchesASpeedThatIsCappedHigh(t *testing.T) {
	t.Parallel()
	command := solutions(t)("boj16920", "speed-of-100000")
	fails := func(test problem.Test) bool {
		program := exec.CommandContext(t.Context(), command[0], command[1:]...)
		program.Stdin = bytes.NewReader(test.Input)
		got := h.Run(t, program).Expect(t, 0).Stdout
		return !slices.Equal(strings.Fields(got), strings.Fields(string(test.Answer)))
	}
	if !slices.ContainsFunc(sets["boj16920"](), fails) {
		t.Error("the program passes every test")
	}
}

func TestTheCounterexampleDoesNotDependOnTheCores(t *testing.T) {
	t.Parallel()
	command := solutions(t)("boj16920", "depth-first")
	var examples []*judge.Counterexample
	for _, cores := range []int{1, 5} {
		j := newJudge(t, "boj16920")
		j.Cores = cores
		examples = append(examples, h.Must(j.Run(t.Context(), "", command))(t).Counterexample)
	}
	if examples[0] == nil || !reflect.DeepEqual(examples[0], examples[1]) {
		t.Errorf("one core finds %+v, and five find %+v", examples[0], examples[1])
	}
}

func TestAGradeRunsEveryTest(t *testing.T) {
	t.Parallel()
	j := newJudge(t, "boj9655")
	j.Grade = true
	j.Tests = nil
	for _, heap := range []string{"9", "10", "11", "12", "13"} {
		j.Tests = append(j.Tests, h.Must(j.Problem.Read(t.Context(), heap, strings.NewReader(heap)))(t))
	}
	report := h.Must(j.Run(t.Context(), "", []string{"echo", " SK "}))(t)
	if report.Passed != 3 || report.Tests != 5 || !slices.Equal(report.FailedTests, []string{"10", "12"}) ||
		report.Counterexample.Input != "2\n" {
		t.Errorf("got %+v, with %+v", report, report.Counterexample)
	}
}

func TestEachWayToFailHasItsVerdictAndReason(t *testing.T) {
	t.Parallel()
	hog := solutions(t)("boj9655", "hog")
	for _, c := range []struct {
		command []string
		verdict judge.Verdict
		reason  string
	}{
		{hog, judge.MemoryLimit, "--memory"},
		{[]string{"yes"}, judge.WrongAnswer, "far more"},
		{[]string{"true"}, judge.WrongAnswer, "printed nothing"},
		{[]string{"echo", "SK", "SK"}, judge.WrongAnswer, "after the answer"},
		{[]string{"sh", "-c", "echo SK; exit 3"}, judge.RuntimeError, "status 3"},
	} {
		report := h.Must(newJudge(t, "boj9655").Run(t.Context(), "", c.command))(t)
		if report.Verdict != c.verdict || !strings.Contains(report.Reason, c.reason) || report.Passed != 0 {
			t.Errorf("%v: got %+v", c.command, report)
		}
	}
}

func TestJudgingEndsWithAnErrorIfItCannotGoOn(t *testing.T) {
	t.Parallel()
	j := newJudge(t, "boj9655")
	if _, err := j.Run(t.Context(), "", []string{"./absent"}); !errors.Is(err, process.ErrStart) {
		t.Errorf("an absent program: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	j.Progress = func(judge.Progress) { cancel() }
	hangsAfterFirst := []string{"sh", "-c", "read n; [ $n = 1 ] || sleep 600; echo SK"}
	if _, err := j.Run(ctx, "", hangsAfterFirst); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
}
