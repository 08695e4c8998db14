//go:build browser

package browser

import (
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func batches(api *h.API) []model.Batch {
	return h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data
}

func TestPastedTextIsReadAsMeant(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	p.visit("/")
	p.keys("#text", "Sample input\n7")
	h.Equal(t, "examples that could replace it", p.value(count("[id^=example]:enabled")), "0")
	p.click("#send")
	p.shows("Line 1: skipped the title", "Your text was read as: 7 stones, moves 1, 3.")
	p.inspect("warned")

	p.visit("/")
	p.keys("#text", "7")
	p.keys("#moves", "1 x")
	p.click("#send")
	p.shows("Submit failed. Moves: ")
	p.retype("#moves", "1 3 4 ")
	p.keys("#priority", "l")
	p.click("#send")
	p.shows("1 of 1 solved", "7 stones, moves 1, 3, 4")
	h.Equal(t, "priority", batches(api)[0].Priority, model.Low)

	for _, text := range []string{"5x\n6\n7", "5\n6x\n7", "5\n6\n7x"} {
		p.visit("/")
		p.keys("#text", text)
		p.click("#send")
		p.shows("2 of 3 solved", "1 invalid")
		h.Equal(t, "the reason", api.Post("/v1/jobs", text).Refused(422, model.InvalidInput).Reason, model.SeveralGames)
	}
	p.visit("/")
	p.keys("#text", "5x\n6x")
	p.click("#send")
	p.shows("Line 1, column", "Go there")
	h.Equal(t, "batches", len(batches(api)), 4)
}

func TestTheFormSaysWhetherAFirstNumberIsACount(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	for choice, outcome := range map[string][]string{
		"":      {"3 of 4 solved", "may be the count of the games after it"},
		"true":  {"2 of 2 solved"},
		"false": {"3 of 3 solved"},
	} {
		p.visit("/")
		p.keys("#text", "2\n5\n6")
		p.choose("#counted", choice)
		p.click("#send")
		p.shows(outcome...)
	}
}

func TestTheFormOutlastsARevokedKey(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, open func(string) *page) {
		c := h.New(t)
		old, fresh := c.NewKey("old", "submit"), c.NewKey("fresh", "submit")
		api := c.GuardedAPI()
		p := open(api.URL)
		p.visit("/")
		p.signIn(old)
		p.keys("#text", "5\n6")
		p.keys("#name", "kept")
		p.click(`nav a[href="/workers"]`)
		p.shows("No worker is running")
		p.click(`nav a[href="/"]`)
		p.has(element("#text")+".value + "+element("#name")+".value", "5\n6kept")
		p.pick(write(t, t.TempDir(), "more.in", strings.Repeat(" \n", 1<<16)+"7\n"))

		c.Cairn("keys", "revoke", "old").Expect(t, 0)
		h.Eventually(t, "the key lapses", func() bool { return api.As(old).Get("/v1/status").Status == 401 })
		p.click("#send")
		p.shows("Your key was revoked")
		p.signIn("wrong")
		p.shows("unknown or revoked")
		p.inspect("key-dialog")
		p.signIn(fresh)
		p.shows("3 pending", "kept", "more.in")

		// After Back, what is listed is what would be sent, whether or not the browser kept the page.
		p.travel(-1, "/")
		p.has(element("#text")+".value + "+element("#files")+".files.length", "5\n60")
		listed := p.value(count("#chosen li"))
		p.click("#send")
		p.shows(map[string]string{"0": "2", "1": "3"}[listed] + " pending")
		p.visit("/")
		h.Equal(t, "a fresh form", p.value(element("#text")+".value"), "")
	})
}

func TestABrokenGameWithALabelStoresNothing(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	p := open(t, api.URL)
	p.visit("/")
	p.keys("#text", "5x")
	p.keys("#label", "final")
	p.click("#send")
	p.shows("Line 1, column", "Go there")
	p.has("document.activeElement.id", "text")
	h.Equal(t, "batches", len(batches(api)), 0)

	p.retype("#text", "5")
	p.click("#send")
	p.shows("1 pending", "final")
	p.click("#cancel")
	p.shows("1 cancelled")
	h.Equal(t, "batches", len(batches(api)), 1)
	h.Equal(t, "pending jobs", h.Decode[model.Status](api.Get("/v1/status"), 200).PendingItems, 0)

	p.visit("/")
	p.keys("#text", "5x\n6")
	p.keys("#label", "final")
	p.click("#send")
	p.shows("1 pending", "1 invalid")
}

func TestEachExampleIsSolved(t *testing.T) {
	t.Parallel()
	p := open(t, h.Running(t).URL)
	for example, game := range map[string]string{
		"board": "7 × 12 board, 3 players",
		"heaps": "Heaps 3, 5, 7, moves 1, 3, 4",
		"range": "Each heap from 1 to 1,000,000",
	} {
		p.visit("/")
		p.click("#example-" + example)
		p.click("#send")
		p.shows(game, "Answer")
	}
}

func TestErrorsCallAFieldByItsLabel(t *testing.T) {
	t.Parallel()
	p := open(t, h.New(t).API().URL)
	p.visit("/sweeps/rules")
	p.keys("#min_move", "5")
	p.keys("#max_move", "3\r")
	p.shows("Largest move from: 5 is over “Largest move up to”, 3.")
	p.retype("#max_move", "6")
	p.keys("#sequence", "n")
	p.click("#misere")
	p.click("#send")
	p.shows("Misère: nim values", "goes with “The cycle of: wins and losses”.")

	p.visit("/sweeps/map")
	p.pick(write(t, t.TempDir(), "small.in", "1 4 2\n1 1\n1..2\n"))
	p.shows("small.in: 4 × 1")
	p.keys("#castle", "any_order\r")
	p.shows(`Fixed castles: expected PLAYER:X,Y such as 1:43,88, not "any_order".`)
	p.retype("#castle", "2:1,0")
	p.keys("#place", "2\r")
	p.shows("Fixed castles: “Place: 2” would lift this castle")

	p.visit("/")
	p.pick(write(t, t.TempDir(), "1.in", "5"))
	p.keys("#zip_encoding", "runes\r")
	p.shows("Submit failed. Encoding of names: ")
}
