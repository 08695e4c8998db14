//go:build browser

package browser

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	h "cairn/test/harness"
)

func valueOf(selector string) string { return element(selector) + ".value" }

// topOf is an expression for where an element is on the page.
func topOf(selector string) string {
	return element(selector) + ".getBoundingClientRect().top + scrollY"
}

func TestCastlesStayWithTheirMap(t *testing.T) {
	t.Parallel()
	p := open(t, h.New(t).API().URL)
	p.visit("/sweeps/map")
	p.pick(filepath.Join(h.Root(), "maps/lagoon.map"))
	p.keys("#castle", "1:20,30 2:90,30")
	p.ready("#pins .p2")

	// The rim of a pin lies over another cell than its castle's.
	browser := p.driver.(*chromium)
	rim := h.Must(chromedp.Run(browser.ctx, chromedp.Evaluate[[]float64](
		"((box) => [box.x + 3, box.y + box.height / 2])("+element("#pins .p2")+".getBoundingClientRect())")))(t)
	browser.do(chromedp.MouseClickXY(rim[0], rim[1]))
	p.has(valueOf("#castle"), "1:20,30")
	browser.do(chromedp.MouseClickXY(rim[0], rim[1], chromedp.ClickCount(2)))
	h.Equal(t, "castles after a double click", p.value(valueOf("#castle")), "1:20,30")

	before := p.value(topOf("#terrain"))
	p.clickCell("#terrain", 62, 30)
	p.shows("The cell 62,30 is a wall")
	h.Equal(t, "the map's place after an error", p.value(topOf("#terrain")), before)
	p.keys("#clearance", "40\r")
	p.shows("Start failed")
	h.Equal(t, "the map's place after a refusal", p.value(topOf("#terrain")), before)
	p.retype("#clearance", "0")

	// The reading of the next map is held up until Start has been pressed.
	p.run(`((real = fetch, held = new Promise((resolve) => (window.release = resolve))) =>
		(window.fetch = (...request) => held.then(() => real(...request))))()`)
	p.pick(write(t, t.TempDir(), "hall.txt", "1....\n.#.#.\n"))
	p.shows("Reading the map")
	p.has(valueOf("#castle"), "")
	p.click("#send")
	p.shows("Submitting")
	p.run("window.release()")
	p.shows("hall.txt", "5 × 2 map", "1:0,0", "0 of 7 solved")
}

func TestBackKeepsTheMapAndASweepIsAskedAgain(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, open func(string) *page) {
		p := open(h.New(t).API().URL)
		p.visit("/sweeps/map")
		p.pick(write(t, t.TempDir(), "maze.txt", "XXXXXX\nX    X\nX X  X\nXXXXXX\n"))
		p.shows("maze.txt: Line 1, column 1", "say which characters are walls under “Walls”")
		p.keys("#walls", "X")
		p.shows("maze.txt: 6 × 4")
		p.keys("#castle", "1:1,1")
		p.keys("#label", "drafts\r")
		p.shows("0 of 6 solved")

		p.travel(-1, "/sweeps/map")
		p.shows("maze.txt: 6 × 4")
		p.has(texts(".pin"), "1")
		p.keys("#speeds", "1,2\r")
		p.shows("0 of 6 solved", "1, 2")

		p.click("#again")
		p.at("/sweeps/map")
		p.shows("maze.txt: 6 × 4")
		p.has(valueOf("#castle")+" + "+valueOf("#label"), "1:1,1drafts")
		p.inspect("ask-again")
		p.retype("#apart", "3\r")
		p.shows("0 of 3 solved")

		p.visit("/sweeps")
		p.has(texts("tbody td:nth-child(2) .muted")+`.join("|")`,
			"fixed 1:1,1 · placed player 2 · speeds 1, 2 · apart 3 steps|"+
				"fixed 1:1,1 · placed player 2 · speeds 1, 2|fixed 1:1,1 · placed player 2")
		p.inspect("sweeps-of-one-map")
	})
}

func TestAHeatMapSaysWhatItShowsAndTakesKeys(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	p := open(t, api.URL)
	p.visit("/sweeps/" + api.Ask("map?any_order&step=2", "..1.....\n").ID)
	p.shows("Download partial CSV", "only the solved rows: 0 of 3")
	before := p.value(topOf("#summary"))
	p.keys("#heat", "\r")
	p.shows("The cell 0,0 has no finished row")
	h.Equal(t, "the page's place after an error", p.value(topOf("#summary")), before)

	c.Worker()
	p.shows(
		"3 of 3 solved",
		"Unfairness in the worst turn order",
		"multiples of 2",
		"largest territory less the smallest",
	)
	p.lacks("partial")
	p.keys("#heat", kb.ArrowRight+kb.ArrowRight+"\r")
	p.has(element("#replay h2")+".textContent", "Castles 2:4,0 · unfairness 50%")
	p.retype("#cell-x", "7\r")
	p.has(element("#replay h2")+".textContent", "Castles 2:6,0 · unfairness 50%")

	p.visit("/sweeps/" + api.Ask("map?any_order&step=3&castle=1:20,30", lagoon(t)).ID)
	p.shows("done")
	p.has(element("#heat")+".naturalWidth > 0", "true")
	p.inspect("heat-with-a-step")
}

func TestARuleSweepStatesItsRecordAndIsAskedAgain(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	p.visit("/sweeps/" + api.Ask("rules?max_move=4&size=3&misere", "").ID)
	p.click("#again")
	p.at("/sweeps/rules")
	p.has(valueOf("#size")+" + "+element("#misere")+".checked", "3true")
	p.retype("#min_move", "9\r")
	p.shows("Start failed. Largest move from: ")
	p.lacks("max_move")
	p.retype("#min_move", "4")
	p.click("#misere")
	p.click("#send")
	p.shows("Period 7", "The record is held by the moves 1, 3, 4, whose cycle starts at heap 0.")

	p.driver.(*chromium).resize(375)
	p.has("innerWidth + "+element("#best thead")+".checkVisibility().toString()", "375true")
	p.visit("/sweeps")
	p.has(texts("tbody tr:first-child a")+"[0]", "Sets of 3 moves, the largest 4")
	p.shows("period 7")
}
