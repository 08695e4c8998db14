//go:build browser

package browser

import (
	"testing"

	h "cairn/test/harness"
)

func TestTheFormReadsAJudgesLayout(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	p.visit("/")
	p.keys("#moves", "5") // The problem's own rule replaces this.
	p.choose("#problem", "atcoder-dp-k")
	p.shows("The judge expects a line with the number of moves and the heap")
	h.Equal(t, "hidden fields of a rule", p.value(count("#own-rule[hidden]")), "1")
	p.inspect("problem")

	p.keys("#text", "2 6\n2")
	p.click("#send")
	p.shows("Line 2, column 1", "atcoder-dp-k expects")
	p.retype("#text", "2 6\n2 3")
	p.click("#send")
	p.shows("6 stones, moves 2, 3")
}
