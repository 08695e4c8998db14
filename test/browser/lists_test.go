//go:build browser

package browser

import (
	"fmt"
	"strings"
	"testing"
	"time"

	h "cairn/test/harness"
)

func TestBackAndForwardKeepFiltersAndPlace(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, open func(string) *page) {
		api := h.Running(t)
		var heaps strings.Builder
		for heap := range 120 {
			fmt.Fprintln(&heaps, heap)
		}
		api.Finish(api.Submit("", heaps.String()))
		api.Finish(api.Submit("", h.Boards(1, 10, 1)))
		g := newGate(t, api)
		p := open(g.URL)
		filterBy := func(game string) {
			p.choose("[name=game]", game)
			p.click("#filters button")
			p.at("/results?game=" + game)
		}
		view := element("[name=game]") + ".value + " + count("tbody tr") + " + document.title"
		p.visit("/results")
		filterBy("stones")
		filterBy("expansion")
		p.travel(-1, "/results?game=stones")
		p.has(view, "stones50Results: game stones · Cairn")
		p.travel(1, "/results?game=expansion")
		p.has(view, "expansion1Results: game expansion · Cairn")

		p.visit("/results?game=stones")
		var addresses, rows []string
		for range 2 {
			p.has(count(".loading"), "0")
			addresses = append(addresses, p.value("location.pathname + location.search"))
			rows = append(rows, p.value(texts("tbody a")))
			next := p.value(element("[rel=next]") + `.getAttribute("href")`)
			p.click("[rel=next]")
			p.at(next)
		}
		for page := 1; page >= 0; page-- {
			p.click("[rel=prev]")
			p.at(addresses[page])
			p.has(texts("tbody a"), rows[page])
		}

		// The place is kept even if the page is loaded anew, and its rows come late.
		p.shows("120 results")
		p.has(count(".loading"), "0")
		p.ready("tbody tr:nth-child(30) a")
		// Firefox snaps a position to its own fraction of a pixel.
		isInPlace := count(".loading") + " === 0 && Math.abs(scrollY - " + p.value("scrollY") + ") < 1"
		p.click("tbody tr:nth-child(30) a")
		p.shows("Winning moves")
		p.travel(-1, addresses[0])
		p.has(isInPlace, "true")
		late := g.hold("GET /v1/results")
		p.value("location.reload()")
		p.has(count("tbody tr")+" + document.readyState", "0complete")
		late.lift()
		p.has(isInPlace, "true")
	})
}

func TestFiltersTakeWhatPeopleType(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	batch := api.Finish(api.Submit("?name=mine", "5 moves=1,3,4"))
	solved := api.Items(batch.ID)[0].SolvedAt.In(h.Must(time.LoadLocation(zone))(t))
	day := func(offset int) string { return solved.AddDate(0, 0, offset).Format(time.DateOnly) }
	minute := func(offset time.Duration) string { return solved.Add(offset * time.Minute).Format("2006-01-02 15:04") }
	p := open(t, api.URL)
	for _, typed := range []struct{ since, until, want string }{
		{day(0), day(0), "1 result"},
		{day(1), "", "0 results"},
		{"", day(-1), "0 results"},
		{minute(0), minute(0), "1 result"},
		{minute(1), "", "0 results"},
		{"", minute(-1), "0 results"},
	} {
		p.visit("/results")
		p.keys("[name=since]", typed.since)
		p.keys("[name=until]", typed.until+"\r")
		p.has(`location.search !== "" && `+element("h1")+".textContent", typed.want)
	}
	for query, want := range map[string]string{
		"since=" + solved.Format(time.RFC3339):   "1 result",
		"utm_source=a&utm_source=b&label=&x=%zz": "1 result",
		"moves=1+3+4+&batch=" + batch.ID + "+":   "1 result",
	} {
		p.visit("/results?" + query)
		p.has(element("h1")+".textContent", want)
	}
	p.visit("/results")
	p.has(texts("#groups .bars > :first-child"), day(0))
	p.visit("/results?by=game")
	p.has(texts("#groups .bars > :first-child"), "stones")
	p.visit("/results?min_cells=-1")
	p.shows("Fewest cells: expected")
	p.visit("/results?until=2026-02-30")
	p.shows("Until: expected a day such as")

	p.visit("/batches?utm_source=mail")
	p.keys("[name=name]", "mine \r")
	p.at("/batches?name=mine")
	p.shows("1 of 1 solved")

	g := newGate(t, api)
	away := g.fail("GET /v1/items")
	p.navigate(g.URL + "/items?name=pasted")
	p.shows("answered 502. Trying again")
	away.lift()
	p.shows("No items match")
}
