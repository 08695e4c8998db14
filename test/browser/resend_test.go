//go:build browser

package browser

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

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
		p.run(element("#send") + ".click()")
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

		// The form has kept its choices. This time the connection is cut, and the page resends by itself.
		p.visit("/")
		p.pick(many)
		sendUntilStalled().lift()
		p.at("/batches/" + id)
		p.shows("262,144 of 262,144 solved")
		h.Equal(t, "batches", len(batches(api)), 1)
	})
}

func TestACutTestSetIsOneBatch(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	g := newGate(t, api)
	dir := t.TempDir()
	p := open(t, g.URL)
	// send returns once the upload has stalled. Lifting the rule cuts its connection.
	send := func(path string) *rule {
		earlier := len(batches(api))
		stalled := g.stall("POST /v1/batches", 100)
		p.visit("/")
		p.pick(path)
		p.click("#send")
		h.Eventually(t, "the upload has begun", func() bool { return len(batches(api)) > earlier })
		return stalled
	}

	send(write(t, dir, "set.zip", zipped(t, "1.in", "5", "1.out", "95"))).lift()
	p.shows("1 of 1 solved", "set.zip/1.out")
	h.Equal(t, "batches", len(batches(api)), 1)

	edited := write(t, dir, "edited.in", "6")
	h.Check(t, os.Chtimes(edited, time.Time{}, time.Now().Add(-time.Hour)))
	stalled := send(edited)
	write(t, dir, "edited.in", "600")
	stalled.lift()
	p.shows("Changed or moved since being picked: edited.in")
	p.pick(edited)
	p.click("#send")
	p.shows("600 stones")
	h.Equal(t, "batches after an edit during the upload", len(batches(api)), 2)
}
