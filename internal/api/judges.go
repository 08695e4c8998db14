package api

import (
	"net/url"

	"cairn/internal/input"
	judges "cairn/internal/problem"
)

// ProblemParam names the judge's problem that a submission's files are tests of.
type ProblemParam struct {
	Problem string `query:"problem" doc:"Read the files in this judge's layout, under its rule. The command cairn problems lists the ids."`
}

// problemOptions returns how to read the problem's files. It refuses a query that says anything else about that.
func (p ProblemParam) problemOptions(query url.Values) (input.Options, error) {
	named, err := judges.Find(p.Problem)
	if err != nil {
		return input.Options{}, badParameter("problem", err)
	}
	for _, name := range []string{"moves", "misere", "counted"} {
		if query.Has(name) {
			return input.Options{}, badParameter(name, "leave this out, since the problem has its own rule and layout")
		}
	}
	return input.Options{Layout: named.Games}, nil
}
