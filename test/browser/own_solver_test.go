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
