package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/alecthomas/kong"

	"cairn/internal/game"
	"cairn/internal/judge"
	"cairn/internal/problem"
	"cairn/internal/process"
	"cairn/internal/program"
	"cairn/internal/testset"
)

type testCommand struct {
	Command []string `arg:"" sep:"none" help:"The program and its arguments, after --. It runs with all your rights."`
	ProblemFlag
	Tests     pathList     `placeholder:"PATH" help:"Run all these inputs and no others, for a grade. Repeatable."`
	Seconds   span         `default:"5" help:"How long to go on with random tests."`
	TimeLimit *span        `placeholder:"2s" help:"CPU time for one run (default: the problem's)."`
	Memory    program.Size `default:"512MiB" help:"Peak memory for one run."`
	Each      pathList     `placeholder:"GLOB" help:"Test one program for each file that matches. {} in the command stands for it."`
	Save      string       `placeholder:"DIR" help:"Keep each counterexample in this folder, with its right answer."`
	Seed      uint64       `default:"1" help:"The same seed gives the same tests."`
	Format    string       `default:"table" enum:"table,ndjson,csv" help:"table, ndjson or csv."`
	PickFlags
}

// pathList is a flag that takes every word up to the next flag, since a shell expands a pattern with no quotes.
type pathList []string

func (l *pathList) Decode(ctx *kong.DecodeContext) error {
	first, err := ctx.Scan.PopValue("path")
	if err != nil {
		return err
	}
	*l = append(*l, first.String())
	isDashes := func(token kong.Token) bool { return token.String() == "--" }
	if !slices.ContainsFunc(ctx.Scan.PeekAll(), isDashes) {
		return nil // The words that follow are the command.
	}
	for _, token := range ctx.Scan.PopWhile(kong.Token.IsValue) {
		*l = append(*l, token.String())
	}
	return nil
}

// span is a length of time, such as 500ms. A bare number counts seconds.
type span struct{ time.Duration }

func (s *span) UnmarshalText(text []byte) (err error) {
	written := string(text)
	if _, err := strconv.ParseFloat(written, 64); err == nil {
		written += "s"
	}
	if s.Duration, err = time.ParseDuration(written); err != nil || s.Duration < 0 {
		return fmt.Errorf("%q is not a time such as 2, 0.5 or 500ms", text)
	}
	return nil
}

func (c *testCommand) Validate() error {
	if c.TimeLimit != nil && c.TimeLimit.Duration == 0 {
		return errors.New("--time-limit must be more than 0")
	}
	return nil
}

func (c *testCommand) Run(ctx context.Context) error {
	entrants, err := findEntrants(c.Command, c.Each)
	if err != nil {
		return &program.ExitError{Status: program.Usage, Err: err}
	}
	stop := exitOnInterrupt(ctx)
	j, err := c.newJudge(ctx)
	stop()
	if err != nil {
		return err
	}
	out := newTestReport(c.Format, j.Problem)
	err = c.judgeAll(ctx, j, entrants, out)
	if flushErr := out.finish(context.WithoutCancel(ctx)); flushErr != nil {
		return flushErr
	}
	switch {
	case ctx.Err() != nil:
		return &program.ExitError{Status: interrupted}
	case err != nil:
		return err
	case len(c.Each) > 0:
		say("%d of %s accepted", out.accepted, game.Counted(len(entrants), "program"))
	}
	if out.unstarted > 0 {
		return &program.ExitError{Status: program.Usage}
	}
	if out.accepted < len(entrants) {
		return errReported
	}
	return nil
}

func (c *testCommand) newJudge(ctx context.Context) (j *judge.Judge, err error) {
	p := c.Problem.named
	j = &judge.Judge{
		Problem:   p,
		Seed:      c.Seed,
		TimeLimit: cmp.Or(c.TimeLimit, &span{p.TimeLimit}).Duration,
		Memory:    int64(c.Memory),
		Cores:     runtime.GOMAXPROCS(0),
	}
	if len(c.Tests) > 0 {
		j.Grade = true
		j.Tests, err = c.readTests(ctx)
		return j, err
	}
	j.RandomFor = c.Seconds.Duration
	j.Tests = p.Generate(problem.DefaultCount, c.Seed)
	for i, test := range j.Tests {
		j.Tests[i].Name = judge.NumberedName(i+1, test)
	}
	return j, nil
}

// readTests reads the inputs of --tests. It refuses them all if one cannot be read, since every grade would be off.
func (c *testCommand) readTests(ctx context.Context) (tests []problem.Test, err error) {
	set, err := c.pick(c.Tests, testset.Options{})
	if err != nil {
		return nil, &program.ExitError{Status: program.Usage, Err: err}
	}
	defer set.Close()
	p := c.Problem.named
	tidied := 0
	for _, file := range set.Files {
		var test problem.Test
		var saved bytes.Buffer
		err := file.Read(func(content io.Reader, _ bool) (err error) {
			test, err = p.Read(ctx, file.Label(), io.TeeReader(content, &saved))
			return err
		})
		if err != nil {
			say("%s:%v", file.Label(), faultOfFile(err))
			continue
		}
		if err := p.Validate(bytes.NewReader(test.Input)); err != nil {
			say("%s: warning: a right program may fail this test: %s", file.Label(), faultOfFile(err).Message)
		}
		if !bytes.Equal(saved.Bytes(), test.Input) {
			tidied++
		}
		tests = append(tests, test)
	}
	if unread := len(set.Files) - len(tests); unread > 0 {
		count := game.Counted(unread, "test")
		return nil, program.Exitf(program.Usage, "%s could not be read, so nothing was run", count)
	}
	if tidied > 0 {
		const format = "programs get %s in the judge's exact layout, and not as saved; cairn validate says what differs"
		say(format, game.Counted(tidied, "test"))
	}
	return tests, nil
}

func (c *testCommand) judgeAll(ctx context.Context, j *judge.Judge, entrants []entrant, out *testReport) error {
	for i, e := range entrants {
		label := printable(e.name)
		if len(entrants) > 1 {
			label += fmt.Sprintf(" (%d of %d)", i+1, len(entrants))
		}
		report, err := judgeWithProgress(ctx, *j, e, label)
		switch {
		case errors.Is(err, process.ErrStart) && len(c.Each) == 0:
			return program.Exitf(program.Usage, "%s", printable(e.explain(err)))
		case errors.Is(err, process.ErrStart):
			out.addUnstarted(e, len(j.Tests), err)
		case err != nil:
			return err
		default:
			out.add(report)
		}
		if c.Save != "" && report.Counterexample != nil {
			if err := c.save(report); err != nil {
				return err
			}
		}
	}
	return nil
}

// judgeWithProgress judges one program, under a progress bar with this label.
func judgeWithProgress(ctx context.Context, j judge.Judge, e entrant, label string) (judge.Report, error) {
	if e.fault != nil {
		return judge.Report{}, e.fault
	}
	var doing atomic.Value
	doing.Store("starting")
	progress := newBar(true, func() string { return fmt.Sprintf("%s: %s", label, doing.Load()) })
	defer progress.end()
	j.Progress = func(p judge.Progress) {
		const steps = 1000
		doing.Store(p.Doing)
		progress.set(int64(p.Fraction*(steps-1)), steps) // A full bar would count as finished, and stand still.
	}
	return j.Run(ctx, e.name, e.command)
}

var notInName = regexp.MustCompile(`[^\pL\pN]+`)

// save keeps a counterexample. Its files are named after the program and the input, so none replaces another.
func (c *testCommand) save(report judge.Report) error {
	example := report.Counterexample
	name := strings.TrimSuffix(report.Program, filepath.Ext(report.Program))
	name = strings.Trim(notInName.ReplaceAllString(name, "_"), "_")
	hash := sha256.Sum256([]byte(example.Input))
	stem := filepath.Join(c.Save, fmt.Sprintf("%.50s-%x", cmp.Or(name, "program"), hash[:4]))
	test := problem.Test{Input: []byte(example.Input), Answer: []byte(example.Expected)}
	if err := writeFiles(filesOfTest(stem, test)); err != nil {
		return err
	}
	say("saved the counterexample of %s as %s.in", report.Program, stem)
	return nil
}
