//go:build browser

package browser

import (
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

func TestLabelFindFollowAndDelete(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	p.visit("/")
	p.keys("#text", "5\n5\n5\n5\n6")
	p.keys("#label", "final, contest:42")
	p.click("#send")
	p.shows("5 of 5 solved", "contest:42", "final")
	h.Eventually(t, "the chart counts items", func() bool {
		return p.value(texts("#wins .amount:not(.muted)")) == "4,1,0"
	})

	p.visit("/feed?label=other")
	p.shows("Nothing has ended yet")
	const named = `{"name":"tests/Duel.in","stones":5} {"name":"<b>x</b>","stones":9}`
	other := api.Finish(api.Submit("?label=other", named))
	p.shows("tests/Duel.in", "<b>x</b>", other.ID)
	p.inspect("feed")

	p.visit("/items")
	p.keys("[name=name]", "duel.in")
	p.click("button.primary")
	h.Eventually(t, "one item is found", func() bool {
		return p.value(`location.search + document.querySelectorAll("tbody tr").length`) == "?name=duel.in1"
	})
	p.inspect("search")
	p.visit("/items?label=final&label=contest:42")
	p.shows("pasted#5")
	h.Equal(t, "the form", p.value(`document.querySelector("[name=label]").value`), "final, contest:42")

	p.visit("/jobs/" + api.Items(other.ID)[0].Hash)
	p.shows("Under the name", "tests/Duel.in", "pasted#4", other.ID)
	p.visit("/batches?label=other")
	p.shows("2 of 2 solved")
	p.inspect("labelled-batches")
	p.visit("/results")
	newest := h.Decode[model.Page[model.Job]](api.Get("/v1/results"), 200).Data[0]
	localTime := newest.SolvedAt.In(h.Must(time.LoadLocation(zone))(t))
	p.shows("3 results", localTime.Format(time.DateOnly))
	p.inspect("history")

	p.visit("/batches/" + other.ID)
	p.click("#delete")
	p.click("#with-results")
	p.inspect("deletion")
	p.click("#confirm")
	h.Eventually(t, "the list is shown", func() bool { return p.value("location.pathname") == "/batches" })
	h.Contains(t, api.Get("/v1/stats").Body, `"results":2`)
}
