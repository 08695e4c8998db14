//go:build browser

package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "cairn/test/harness"
)

func lagoon(t *testing.T) string {
	return string(h.Must(os.ReadFile(filepath.Join(h.Root(), "maps/lagoon.map")))(t))
}

// clickCell clicks the middle of a cell of maps/lagoon.map.
func (p *page) clickCell(selector string, x, y int) {
	p.t.Helper()
	p.ready(selector)
	p.run(fmt.Sprintf(`((e, box = e.getBoundingClientRect()) => e.dispatchEvent(new MouseEvent("click",
		{clientX: box.x + (%d + 0.5) * box.width / 112, clientY: box.y + (%d + 0.5) * box.height / 64})))(%s)`,
		x, y, element(selector)))
}

// heatAt is an expression for the red and blue of the heat map at a cell.
func heatAt(x, y int) string {
	return fmt.Sprintf(`((pen = new OffscreenCanvas(112, 64).getContext("2d")) => (pen.imageSmoothingEnabled = false,
		pen.drawImage(%s, 0, 0, 112, 64),
		pen.getImageData(%d, %d, 1, 1).data.filter((_, i) => i %% 2 === 0).join()))()`,
		element("#heat"), x, y)
}

func TestAMapIsSweptFromItsFileToAReplay(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	p := open(t, c.API().URL)
	p.visit("/sweeps")
	p.shows("No sweeps yet")
	p.click(`a[href="/sweeps/map"]`)
	p.click("#send")
	p.shows("Choose a map first")
	broken := filepath.Join(t.TempDir(), "broken.map")
	h.Check(t, os.WriteFile(broken, []byte("height 1\nwidth 2\nmap\n.x\n"), 0o600))
	p.pick(broken)
	p.shows("broken.map: Line 4, column 2: unknown terrain")
	p.pick(filepath.Join(h.Root(), "maps/lagoon.map"))
	p.shows("lagoon.map: 112 × 64")

	p.clickCell("#terrain", 62, 30)
	p.shows("The cell 62,30 is a wall")
	for _, x := range []int{90, 20, 90} {
		p.clickCell("#terrain", x, 30)
	}
	p.has(element("#castle")+".value + "+texts(".pin"), "1:20,301")
	p.keys("#clearance", "40\r")
	p.shows("Clearance: no place is left")
	p.inspect("sweep-a-map")
	p.retype("#clearance", "\r")

	p.shows("Waiting: no worker is running", "0 of 4,748 solved", "50%: fair")
	p.has(heatAt(39, 2), "160,160")
	p.clickCell("#heat", 39, 2)
	p.shows("The cell 39,2 has no finished row")
	c.Worker()
	p.shows("4,748 of 4,748 solved", "2:39,2")
	p.has(heatAt(39, 2), "255,191")
	p.clickCell("#heat", 83, 35)
	p.has(
		texts("#held .amount:not(.muted)")+" + "+element("#replay h2")+".textContent",
		"2,375,2,374Castles 2:83,35 · unfairness 0.04%",
	)
	p.inspect("map-sweep")
	p.click("#best tbody tr:nth-child(5) button")
	p.has(
		texts("#held .amount:not(.muted)")+" + "+element("#replay h2")+".textContent",
		"2,374,2,375Castles 2:78,56 · unfairness 0.04%",
	)
	p.click("#round-back")
	p.has(element("#save-picture")+`.href.includes("/board.png?round=")`, "true")
	h.Equal(t, "jobs made by replays", c.Count(`SELECT count(*) FROM jobs`), 0)

	p.click("#delete")
	p.click("#confirm")
	p.shows("No sweeps yet")
}

func TestARuleSweepIsPlotted(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	p := open(t, api.URL)
	p.visit("/sweeps/rules")
	p.keys("#label", "<b>records</b>")
	p.keys("#max_move", "40\r")
	p.shows("1,099,511,627,775 rows, over the limit")
	p.inspect("sweep-rules")
	p.retype("#max_move", "14\r")
	p.shows("All sets of moves, the largest 1 to 14", "No period yet")
	p.click("#cancel")
	p.shows("16,383 cancelled")
	p.click("#retry")
	c.Worker()
	p.shows("16,383 of 16,383 solved")
	p.has(
		count(".plot circle")+" + "+element(".plot circle:last-child title")+`.textContent.split(":")[1]`,
		"14 period 94",
	)
	p.inspect("rule-sweep")

	p.visit("/sweeps/" + api.Ask("map?players=3&tries=3&apart=20", lagoon(t)).ID)
	p.shows("3 of 3 solved", "The end of the fairest layout's game", "20 steps")
	p.inspect("layout-sweep")
	p.visit("/sweeps?label=<b>records</b>")
	p.shows("<b>records</b>", "16,383 of 16,383 solved")
	h.Equal(t, "sweeps with the label", p.value(count("tbody tr")), "1")
	p.inspect("sweeps")
}

func TestSeveralHeapsAndRangesAreExplained(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	p.visit(solve(api, "heaps=3,5,7 moves=1,3,4"))
	p.shows("The first player wins", "take 4 from the heap of 5", "heaps 0 to 6 repeat")
	h.Equal(t, "the cycle, and the game's heaps",
		p.value(texts(".strip .cycle b")+` + " " + `+texts(".strip .this b")), "0,1,0,1,2,3,2 1,3,0")
	p.inspect("heaps")
	p.visit(solve(api, "heaps=1,1,1 moves=any misere"))
	p.shows("The second player wins", "any number")
	p.lacks("Each heap, over its value")
	p.visit(solve(api, "1..1e18 moves=1,2"))
	p.shows("The second player wins 333,333,333,333,333,333 of them", "3, 6, 9")
	h.Equal(t, "the cycle", p.value(texts(".strip .cycle b")), "L,W,W")
	p.inspect("range")
	p.visit("/results?game=heaps")
	p.has(count("tbody tr"), "2")
	h.Equal(t, "summaries", strings.Contains(p.value("document.body.innerText"), "Heaps 3, 5, 7, moves 1, 3, 4"), true)
}
