//go:build browser

package browser

import (
	"net/http"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// asksBeforeLeaving is an expression: whether the page would have the browser ask.
const asksBeforeLeaving = `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`

// hurry makes the pauses between the page's resends a hundred times shorter. It leaves longer timers alone.
func (p *page) hurry() {
	p.t.Helper()
	p.run(`(window.setTimeout = ((wait) => (then, ms) => wait(then, ms <= 30000 ? ms / 100 : ms))(setTimeout))`)
}

func TestALostReplyMakesNoSecondBatch(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, open func(string) *page) {
		api := h.Running(t)
		g := newGate(t, api)
		p := open(g.URL)
		p.visit("/")
		p.keys("#text", "5\n6")
		lost := g.loseReply("POST /v1/batches")
		p.click("#send")
		p.shows("No reply came from the service. Sending again in")
		h.Equal(t, "asks while sending", p.value(asksBeforeLeaving), "true")
		p.inspect("resending")
		p.click("#stop")
		p.shows("You stopped the upload. The batch may exist")
		h.Equal(t, "asks when idle", p.value(asksBeforeLeaving), "false")
		lost.lift()

		p.visit("/")
		busy := g.on("POST /v1/batches", func(w http.ResponseWriter, _ *http.Request, _ *rule) {
			http.Error(w, `{"status":409,"code":"upload_in_progress","detail":"in any words"}`, http.StatusConflict)
		})
		p.click("#send")
		p.shows("The last try has not ended yet")
		p.press("#send")
		p.run(element("#form") + ".requestSubmit()")
		busy.lift()
		p.shows("2 of 2 solved")
		h.Equal(t, "batches", len(batches(api)), 1)

		// Other games are another batch, even if they follow a lost reply.
		p.visit("/")
		p.hurry()
		p.keys("#text", "7\n8")
		lost = g.loseReply("POST /v1/batches")
		p.click("#send")
		p.shows("Gave up after 9 tries. The batch may exist all the same")
		lost.lift()
		h.Equal(t, "batches", len(batches(api)), 2)
		p.retype("#text", "7\n9")
		p.click("#send")
		p.shows("9 stones")
		h.Equal(t, "batches", len(batches(api)), 3)
	})
}

func TestACutUploadGoesOnInItsBatch(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, open func(string) *page) {
		api := h.Running(t)
		g := newGate(t, api)
		p := open(g.URL)
		// It is larger than any buffer on its way, so that the browser is still sending when it stalls.
		many := write(t, t.TempDir(), "many.in", strings.Repeat("5"+strings.Repeat(" ", 254)+"\n", 1<<18))
		sendUntilStalled := func() *rule {
			stalled := g.stall("POST /v1/batches", 2<<20)
			p.click("#send")
			p.shows("of 64 MiB. Keep this page open")
			h.Eventually(t, "some games are stored", func() bool {
				all := batches(api)
				return len(all) > 0 && all[0].State == model.BatchReceiving && all[0].Counts.Total > 0
			})
			return stalled
		}

		p.visit("/")
		p.pick(many)
		p.click("#as-they-are")
		stalled := sendUntilStalled()
		p.inspect("uploading")
		p.click("#stop")
		p.shows("You stopped the upload", "many.in")
		stalled.lift()
		id := batches(api)[0].ID
		p.visit("/batches/" + id)
		p.shows("aborted", " received, ", "the rest never arrived", "This batch is incomplete",
			"the last being many.in#", "cairn submit --resume "+id)
		h.Equal(t, "Retry is off", p.value(element("#retry")+".disabled"), "true")
		p.inspect("aborted")
	})
}
