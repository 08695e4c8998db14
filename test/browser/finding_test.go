//go:build browser

package browser

import (
	"fmt"
	"strings"
	"testing"

	h "cairn/test/harness"
)

func TestUnnamedBatchesAndFruitlessSearches(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	api.Submit("", "5\n6\n")
	batch := api.Submit("", `{"name":"tests/duel.in","stones":5} {"stones":6} {"stones":7}`)
	api.Submit("?name=finals", "5")
	job := solve(api, "77")
	p := open(t, api.URL)
	p.visit("/batches")
	p.has(texts("tbody td:first-child a")+`.join("; ")`,
		"finals; 3 games, starting with tests/duel.in; 2 games, starting with 5 stones, moves 1, 3")
	p.inspect("unnamed")

	p.visit("/batches?name=fin")
	p.click(`#list a[href="/batches?name=fin*"]`)
	p.has(texts("tbody td:first-child a"), "finals")
	p.visit("/batches?name=" + batch.ID)
	p.click(`#list a[href^="/batches/"]`)
	p.has(texts("h1"), "3 games, starting with tests/duel.in")
	p.visit("/sweeps?name=" + batch.ID)
	p.shows("A final * matches any ending", "An id is not a name")
	p.visit("/items?name=" + strings.TrimPrefix(job, "/jobs/"))
	p.shows("A final * matches any ending", "among the results")
	p.inspect("nothing-found")
	p.click(`#list a[href^="/jobs/"]`)
	p.at(job)
}

func TestSearchJumpAndPageInABatch(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	var games strings.Builder
	for i := 1; i <= 1200; i++ {
		fmt.Fprintf(&games, `{"name":"%d.in","stones":%d}`, i, i)
	}
	batch := api.Finish(api.Submit("", games.String()))
	p := open(t, api.URL)
	p.driver.(*chromium).resize(375)
	const firstRow = "tbody tr"
	startsWith := func(name string) {
		t.Helper()
		p.has(element(firstRow+" td")+".textContent", name)
		p.lacks("Loading")
		p.has("((top) => top >= 0 && top < innerHeight)("+element(firstRow)+".getBoundingClientRect().top)", "true")
	}
	p.visit("/batches/" + batch.ID)
	p.keys("[name=item]", "1100\r")
	startsWith("1100.in")
	p.shows("no. 1,100")
	p.click("[rel=next]")
	startsWith("1150.in")
	p.click("[rel=prev]")
	startsWith("1100.in")

	for _, number := range []string{"1.5", "0", "x"} {
		p.visit("/batches/" + batch.ID + "?item=" + number)
		p.shows("From item: expected a whole number, 1 or more")
	}

	p.visit("/batches/" + batch.ID)
	p.keys("[name=name]", "117\r")
	p.click(`#items a[href$="name=117*"]`)
	p.has(count(firstRow), "11")
	p.holds(element("#csv")+".href", "name=117*")
	p.inspect("batch-search")

	p.driver.(*chromium).resize(375)
	p.visit("/results")
	p.shows("1,200 results")
	p.click("[rel=next]")
	p.has(`location.search.includes("cursor") && `+count(".loading"), "0")
	p.has("Math.abs("+element("#list")+".getBoundingClientRect().top) < 20", "true")
}

func TestAPhoneShowsTheHeadingsOfWorkers(t *testing.T) {
	t.Parallel()
	p := open(t, h.Running(t).URL)
	p.driver.(*chromium).resize(375)
	p.visit("/workers")
	const headings = `[...document.querySelectorAll("#status td")]
		.map((cell) => getComputedStyle(cell, "::before").content.replaceAll('"', "").trim())`
	p.has(headings, "Worker,Slots,Last minute,Memory,Version")
}
