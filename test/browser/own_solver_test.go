//go:build browser

package browser

import (
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestSeeTheJobsOfAnOwnSolver(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--solver", "upper="+h.Script(t, "tr a-z A-Z"))
	pageOf := func(input string) string {
		return "/jobs/" + h.Decode[model.Job](api.Post("/v1/jobs?solver=upper&wait=60s", input), 200).Hash
	}
	solve(api, "5\n")
	p := open(t, api.URL)
	p.visit(pageOf("<b>one</b>\n  two\n" + strings.Repeat("x", 300)))
	p.shows("317 bytes for upper", "<b>one</b>", "<B>ONE</B>")
	h.Contains(t, p.value(element("#detail pre")+".textContent"), "</b>\n  two\n")
	p.inspect("own-solver")
	p.visit(pageOf("\xff"))
	p.shows("It is not text", "not UTF-8")

	p.visit("/results?solver=upper")
	p.shows("1 result", "<B>ONE</B>", "X…", "None of these results has a winner")
	p.visit("/workers")
	p.shows("upper", "64 MiB")
	p.inspect("solvers")
}

func TestSubmitToAnOwnSolver(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--solver", "upper="+h.Script(t, "tr a-z A-Z"))
	p := open(t, api.URL)
	p.visit("/")
	p.shows("Solver, if one of your own")
	p.has(element("#solvers option")+".value", "upper")
	p.keys("#moves", "1,2")
	p.keys("#solver", "upper")
	p.lacks("Misère")
	p.click("#lines")
	p.keys("#text", "one\ntwo")
	p.inspect("submit-to-solver")
	p.click("#send")
	p.shows("2 of 2 solved", "ONE", "TWO")
}
