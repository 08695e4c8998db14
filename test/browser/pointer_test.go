//go:build browser

package browser

import (
	"testing"

	"github.com/chromedp/chromedp"

	h "cairn/test/harness"
)

// doubleClick clicks twice at the place where an element is at first.
func (p *page) doubleClick(selector string) {
	p.t.Helper()
	p.ready(selector)
	browser := p.driver.(*chromium)
	at := h.Must(browser.centre(selector))(p.t)
	browser.do(chromedp.MouseClickXY(at.X, at.Y), chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(2)))
}

func TestADoubleClickActsOnce(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	g := newGate(t, api)
	p := open(t, g.URL)
	p.visit(solve(api, "1 9 1\n1\n1........\n"))
	p.shows("Round 8 of 8")
	p.doubleClick("#round-back") // This button is meant to be pressed quickly.
	p.shows("Round 6 of 8")
	g.hold("GET .*round=7")
	p.doubleClick("#play")
	h.Equal(t, "after a double click on Play", p.value(texts("#play")), "Pause")

	p.visit("/batches/" + api.Finish(api.Submit("", "5")).ID)
	p.click("#delete")
	p.doubleClick("#with-results")
	h.Equal(t, "after a double click on a box", p.value(element("#with-results")+".checked"), "true")
}

func TestErrorsMoveNothingAndCoverNoFocus(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	g := newGate(t, api)
	g.fail("POST .*/cancel")
	p := open(t, g.URL)
	p.driver.(*chromium).resize(375)
	p.visit("/batches/" + api.Submit("", h.Boards(20, 4, 1)).ID)
	p.shows("20 pending", "no. 20", "No results to count")
	box := func(selector string) string { return element(selector) + ".getBoundingClientRect()" }
	place := topOf("#cancel")
	before := p.value(place)
	p.click("#cancel")
	p.shows("Cancel failed")
	h.Equal(t, "the button's place", p.value(place), before)

	const field = "[name=item]"
	p.run(element(field) + ".focus()")
	for _, edge := range []string{"end", "start"} {
		p.run(element(field) + `.scrollIntoView({block: "` + edge + `"})`)
		p.has("((a, b) => a.bottom <= b.top || b.bottom <= a.top)("+box(field)+", "+box("#errors")+")", "true")
		p.has(box("#errors")+".top >= 0 && "+box("#errors")+".bottom <= innerHeight", "true")
	}
}
