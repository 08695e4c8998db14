package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"

	"cairn/internal/export"
	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/judge"
	"cairn/internal/picture"
	"cairn/internal/problem"
)

// testReport prints what cairn test finds: a row for each program and, after a table, each counterexample.
type testReport struct {
	format  string
	problem *problem.Problem
	rows    listing[judge.Report] // nil until there is one

	failed              []judge.Report
	accepted, unstarted int
}

func newTestReport(format string, p *problem.Problem) *testReport {
	return &testReport{format: format, problem: p}
}

func (r *testReport) add(report judge.Report) {
	if r.rows == nil {
		r.rows = reportView.open(r.format)
	}
	r.rows.Write(report)
	if r.format != "table" {
		_ = r.rows.Flush() // The last Flush reports the error again.
	}
	if report.Verdict == judge.Accepted {
		r.accepted++
	} else if report.Counterexample != nil && r.format == "table" {
		r.failed = append(r.failed, report)
	}
}

// addUnstarted gives a row to a program that could not be started, so that a list of grades is complete.
func (r *testReport) addUnstarted(e entrant, tests int, err error) {
	reason := e.explain(err)
	say("%s: %s", e.name, reason)
	r.unstarted++
	r.add(judge.Report{Program: e.name, Verdict: judge.RuntimeError, Tests: tests, Reason: reason})
}

func (r *testReport) finish(ctx context.Context) error {
	if r.rows == nil {
		return nil
	}
	if err := r.rows.Flush(); err != nil {
		return err
	}
	for _, report := range r.failed {
		fmt.Print("\n" + describeFailure(report) + r.explain(ctx, report.Counterexample.Input))
	}
	return nil
}

var reportView = view[judge.Report]{
	headings: []string{"PROGRAM", "VERDICT", "PASSED", "SLOWEST"},
	cells: func(r judge.Report) []string {
		passed := humanize.Comma(int64(r.Passed)) + " of " + humanize.Comma(int64(r.Tests))
		return []string{r.Program, string(r.Verdict), passed, fmt.Sprintf("%.2f s", r.SlowestSeconds)}
	},
	csv: func() export.Table[judge.Report] {
		columns := []string{
			"program", "verdict", "passed", "tests", "slowest_seconds",
			"input", "expected", "got", "reason", "failed_tests",
		}
		return export.NewTable(columns, func(r judge.Report) []any {
			example := cmp.Or(r.Counterexample, &judge.Counterexample{})
			return []any{
				r.Program, string(r.Verdict), r.Passed, r.Tests, r.SlowestSeconds,
				example.Input, example.Expected, example.Got, r.Reason, strings.Join(r.FailedTests, "\n"),
			}
		})
	},
}

func describeFailure(report judge.Report) string {
	example := report.Counterexample
	heading := fmt.Sprintf("%s failed %s.", report.Program, firstFew(report.FailedTests))
	text := printable(heading) + "\nOn the smallest input found, " + printable(report.Reason) + ".\n\n"
	shownInput, isCut := excerptOf(example.Input)
	text += factLine("input", shownInput)
	if isCut {
		size := humanize.IBytes(uint64(len(example.Input)))
		text += factLine("", "(--save DIR keeps all "+size+" of it)")
	}
	for _, part := range []struct{ name, text string }{
		{"expected", example.Expected},
		{"got", example.Got},
		{"stderr", example.Stderr},
	} {
		if shown, _ := excerptOf(part.text); shown != "" {
			text += factLine(part.name, shown)
		}
	}
	return text
}

// excerptOf returns as much of a text as suits a screen, safe to print, and reports whether that is not all.
func excerptOf(text string) (excerpt string, isCut bool) {
	const mostLines, mostColumns = 24, 100
	lines := strings.SplitN(strings.TrimRight(text, "\r\n"), "\n", mostLines+1)
	if len(lines) > mostLines {
		lines[mostLines] = "…"
		isCut = true
	}
	for i, line := range lines {
		line = printable(strings.TrimSuffix(line, "\r"))
		lines[i] = runewidth.Truncate(line, mostColumns, "…")
		isCut = isCut || lines[i] != line
	}
	return strings.Join(lines, "\n"), isCut
}

// explain says why the right answer to an input is right, as cairn show does: by the final board, or by the winning
// move. It says nothing of an input that is too large to take in at a glance.
func (r *testReport) explain(ctx context.Context, text string) (facts string) {
	const mostGames = 4
	solver := newLocalSolver(LimitFlags{})
	solver.keepPictures()
	reader := input.NewReader(strings.NewReader(text), input.Options{Layout: r.problem.Games})
	for range mostGames + 1 {
		entry, err := reader.Next(solver.sink())
		if err != nil || entry.Err != nil {
			return facts
		}
		job := solver.describe(entry)
		solver.settle(&job, solver.solve(ctx, entry.Game)[0])
		switch {
		case job.Result == nil:
			return ""
		case job.Game != game.BoardType.Name:
			why := entry.Game.Type().Explain(job)[0]
			facts += "\n" + factLine("game", summarise(job)) + factLine(why.Name, why.Text)
		case (ShowFlags{Format: "text"}).printsBoard(job):
			if _, err := solver.picture.Play(ctx, picture.Final); err != nil {
				return ""
			}
			facts += "\nThe right final board, with a star on each castle:\n\n" + drawOnTerminal(solver.picture)
		}
	}
	return ""
}
