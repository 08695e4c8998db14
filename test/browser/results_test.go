//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	h "cairn/test/harness"
)

// chart is an expression for the labels, counts and shares of a bar chart.
func chart(selector string) string { return texts(selector+" .bars > span") + `.join(" ")` }

func TestResultsComeFromOneMomentAndStayFresh(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	first := api.Finish(api.Submit("", "1\n2\n"))
	doomed := api.Finish(api.Submit("", "3\n"))
	g := newGate(t, api)
	// The days are counted after the total. In between, one result goes and two come.
	days := g.hold("GET /v1/stats.*group_by=day")
	p := open(t, g.URL)
	p.visit("/results")
	h.Eventually(t, "the total has been counted", func() bool { return days.met.Load() > 0 })
	api.Do(http.MethodDelete, "/v1/batches/"+doomed.ID+"?results=true", "").Expect(204)
	api.Finish(api.Submit("", "4\n5\n"))
	figures := "[" + strings.Join([]string{
		element("h1") + ".textContent",
		texts("#wins .amount:not(.muted)") + ".reduce((sum, n) => sum + Number(n), 0)",
		texts("#groups .amount:not(.muted)") + ".reduce((sum, n) => sum + Number(n), 0)",
		count("tbody tr"),
	}, ", ") + "]"
	p.run(`(window.seen = new Set(), new MutationObserver(() => seen.add(String(` + figures + `)))
		.observe(document.querySelector("#content"), {subtree: true, childList: true, characterData: true}))`)
	days.lift()
	p.has(figures, "4 results,4,4,4")
	const disagreed = `[...seen].filter((each) => !/^(\d) results,\1,\1,\1$/.test(each))`
	h.Equal(t, "figures that disagreed", p.value(disagreed), "")
	p.shows("As of", "GMT+14")

	away := g.fail("GET /v1/stats")
	p.shows("Not live")
	away.lift()
	p.visit("/batches/" + first.ID)
	p.shows("Of the 2 items solved at the last count")
}

func TestSharesAddUp(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	var games strings.Builder
	for move := 10; move < 25; move++ {
		fmt.Fprintf(&games, "1 moves=%d\n", move)
	}
	games.WriteString("9 moves=9\n10 moves=9\n1..5 moves=9\n1..6 moves=9\n")
	batch := api.Finish(api.Submit("", games.String()))
	solve(api, "1 2 2\n1 1\n12\n")
	p := open(t, api.URL)
	p.visit("/results?by=moves")
	p.has(chart("#wins"), "Player 1 2 10% Player 2 15 75% Ties 1 5% No winner 2 10%")
	p.await(chart("#groups"), "has the largest group first, and the rest last", func(got string) bool {
		return strings.HasPrefix(got, "9 4 20% 10 1 5%") && strings.HasSuffix(got, "22 1 5% All others 3 15%")
	})
	p.inspect("shares")
	p.visit("/results?by=players")
	p.has(chart("#groups"), "2 1 5% Not boards 19 95%")
	p.visit("/batches/" + batch.ID)
	p.has(chart("#wins"), "Player 1 2 11% Player 2 15 79% Ties 0 0% No winner 2 11%")
}

func TestAnAddressMeansTheSameInEveryZone(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	batch := api.Finish(api.Submit("?name=mine", "5"))
	there := h.Must(time.LoadLocation(zone))(t)
	since := batch.CreatedAt.In(there).Format(time.DateOnly)
	until := api.Items(batch.ID)[0].SolvedAt.In(there).Format(time.DateOnly)
	p := open(t, api.URL)
	const fields = `document.forms.filters.since.value + " to " + document.forms.filters.until.value`
	var addresses []string
	for _, list := range []string{"/results", "/batches", "/items"} {
		p.visit(list)
		p.shows("your time zone, " + zone)
		p.keys("[name=since]", since)
		p.keys("[name=until]", until+"\r")
		p.has(`location.search.includes("until") && `+count("tbody tr"), "1")
		p.has(fields, since+" to "+until)
		addresses = append(addresses, p.value("location.pathname + location.search"))
	}
	readsBareTimesInUTC := func() {
		t.Helper()
		p.visit("/results?since=2025-12-31&until=2025-12-31")
		p.at("/results?since=2025-12-31T00%3A00%3A00Z&until=2026-01-01T00%3A00%3A00Z")
		p.visit("/items?since=2025-12-31+09:00&until=2025-12-31+09:00")
		p.at("/items?since=2025-12-31T09%3A00%3A00Z&until=2025-12-31T09%3A01%3A00Z")
	}
	readsBareTimesInUTC()

	// This zone is 25 hours behind the other, so the two never have the same date.
	const elsewhere = "Pacific/Pago_Pago"
	h.Must(chromedp.Call(p.driver.(*chromium).ctx, emulation.SetTimezoneOverride,
		emulation.SetTimezoneOverrideParams{TimezoneID: elsewhere}))(t)
	earlier := func(day string, days int) string {
		return h.Must(time.Parse(time.DateOnly, day))(t).AddDate(0, 0, -days).Format(time.DateOnly)
	}
	for _, address := range addresses {
		p.visit(address)
		p.shows("your time zone, " + elsewhere)
		p.has(fields, earlier(since, 2)+" 23:00 to "+earlier(until, 1)+" 22:59")
		p.has(count("tbody tr"), "1")
	}
	readsBareTimesInUTC()
}

func TestHeapsAndRangesAreExplained(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	for game, words := range map[string][]string{
		"heaps=3,5":                  {"This game's heaps are outlined", "players' initials"},
		"heaps=3,5,1000":             {"Only this game's heaps below 120 are outlined", "leaves out 1 of its 3"},
		"heaps=500,1000":             {"too large for the strip"},
		"heaps=1,1 moves=any misere": {"The first player wins", "misère reverses the usual rule"},
		"heaps=2,2 moves=any misere": {"The second player wins", "That holds under misère too"},
		"1..1000":                    {"Second player's heaps", "2, 4, 6", "200, and 400 more"},
	} {
		p.visit(solve(api, game))
		p.shows(words...)
	}
	api.Finish(api.Submit("", "5\n6\n"))
	for _, list := range []string{"/results", "/items"} {
		p.visit(list)
		p.shows("SK (first player wins)", "CY (second player wins)")
	}
}
