package cli

import (
	"fmt"
	"time"

	"cairn/internal/export"
	"cairn/internal/problem"
)

// problemID is a flag or an argument that names a problem. It holds nil if none was named.
type problemID struct{ named *problem.Problem }

func (id *problemID) UnmarshalText(text []byte) (err error) {
	id.named, err = problem.Find(string(text))
	return err
}

// ProblemFlag is for the commands that mean nothing without a problem.
type ProblemFlag struct {
	Problem problemID `required:"" placeholder:"ID" help:"The judge's problem, such as 16920; cairn problems lists them."`
}

type problemsCommand struct {
	ID     problemID `arg:"" optional:"" help:"Describe this problem in full."`
	Format string    `default:"table" enum:"table,ndjson,csv" help:"table, ndjson or csv."`
}

func (c *problemsCommand) Run() error {
	problems := problem.All
	if c.ID.named != nil {
		problems = []*problem.Problem{c.ID.named}
	}
	if c.ID.named != nil && c.Format == "table" {
		fmt.Print(rowOfProblem(c.ID.named).describe())
		return nil
	}
	out := problemView.open(c.Format)
	for _, p := range problems {
		out.Write(rowOfProblem(p))
	}
	return out.Flush()
}

type problemRow struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	problem.Statement
	Seconds float64 `json:"seconds"`
}

func rowOfProblem(p *problem.Problem) problemRow {
	return problemRow{p.ID, p.Name, p.Statement(), p.TimeLimit.Seconds()}
}

func (p problemRow) describe() string {
	return factLine("problem", p.ID+": "+p.Name) +
		factLine("rule", p.Rule) +
		factLine("input", p.Layout) +
		factLine("limits", p.Limits) +
		factLine("output", p.Output) +
		factLine("time", secondsToDuration(p.Seconds).String())
}

func secondsToDuration(seconds float64) time.Duration {
	return time.Duration(seconds * float64(time.Second))
}

var problemView = view[problemRow]{
	headings: []string{"ID", "NAME", "RULE"},
	cells:    func(p problemRow) []string { return []string{p.ID, p.Name, p.Rule} },
	csv: func() export.Table[problemRow] {
		columns := []string{"id", "name", "rule", "layout", "limits", "output", "seconds"}
		return export.NewTable(columns, func(p problemRow) []any {
			return []any{p.ID, p.Name, p.Rule, p.Layout, p.Limits, p.Output, p.Seconds}
		})
	},
}
