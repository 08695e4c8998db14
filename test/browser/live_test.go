//go:build browser

package browser

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"

	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
	h "cairn/test/harness"
)

func (p *page) signIn(key string) {
	p.t.Helper()
	p.retype("#key", key+"\r")
}

func TestPollingKeepsErrorsDetailsAndFocus(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	reader, admin := c.NewKey("reader", "read"), c.NewKey("admin", "admin")
	api := c.GuardedAPI().As(admin)
	g := newGate(t, api)
	batch := api.Submit("", "Input\n"+h.SlowGame)
	p := open(t, g.URL)
	p.visit("/batches/" + batch.ID)
	p.signIn(reader)
	p.click("#cancel")
	p.shows("Cancel failed. This needs a key with the role submit")
	h.Equal(t, "Delete is offered to a reader", p.value(element("#delete")+".checkVisibility()"), "false")
	away := g.fail("POST /signout")
	p.click("#sign-out")
	p.shows("Sign out failed. The service answered 502")
	away.lift()

	p.click("summary")
	p.shows("skipped the title", "no worker is running")
	c.Worker()
	p.lacks("no worker is running")
	g.watch(`GET /v1/batches/\w+$`).await(2)
	h.Equal(t, "open, and focused", p.value(element("details")+".open + document.activeElement.tagName"), "trueSUMMARY")
	h.Equal(t, "errors", p.value(texts("#errors strong")), "Cancel failed. ,Sign out failed. ")
	p.inspect("errors")
	p.click("#errors > :last-child button")
	p.lacks("Sign out failed")

	p.click("#errors button") // Use another key
	p.signIn(admin)
	p.has(element("#key-dialog")+".open", "false")
	p.lacks("Cancel failed")
	p.click("#cancel")
	p.shows("1 cancelled")

	p.visit("/batches")
	p.ready("tbody a")
	p.run(element("tbody a") + ".focus()")
	api.Submit("?name=newer", "5")
	p.shows("newer")
	h.Equal(t, "the link in focus", p.value("document.activeElement.pathname"), "/batches/"+batch.ID)
	p.visit("/batches/" + batch.ID)
	p.ready("#delete")
}

func TestABatchIsFollowedWhateverIsSlow(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	g := newGate(t, api)
	batch := api.Submit("?name=Round+one", "5\n6\n7\n")
	path := "/v1/batches/" + batch.ID
	api.Post(path+"/cancel", "").Expect(200)
	chart := g.hold("GET .*/stats")
	p := open(t, g.URL)
	p.visit("/batches/" + batch.ID)
	p.click("#retry")
	p.shows("3 pending")
	p.click("#cancel")
	p.has("document.title", "Round one · cancelled · Cairn")
	chart.lift()

	api.Post(path+"/retry", "").Expect(200)
	c.Worker()
	p.shows("3 of 3 solved", "Player 1", "CY")
	download := api.Get(p.value(element("#csv") + `.getAttribute("href")`)).Expect(200)
	h.Equal(t, "the download", download.Header.Get("Content-Disposition"), "attachment; filename=Round-one-items.csv")
	empty := api.Get(path + "/items?state=failed&format=ndjson&filename=../a%22b.exe").Expect(200)
	h.Equal(t, "an empty download", empty.Header.Get("Content-Disposition"), "attachment; filename=a-b-exe.ndjson")

	api.Do(http.MethodDelete, path, "").Expect(204)
	p.shows("Not live", "No batch has the id")
}

func TestStaleFiguresAreMarked(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	p.visit("/workers")
	p.shows("reserved of 256 MiB")
	api.Signal(syscall.SIGSTOP)
	p.shows("Not live", "slow to answer")
	h.Equal(t, "the mark", p.value("document.body.className"), "stale")
	p.inspect("stale")
	api.Signal(syscall.SIGCONT)
	p.lacks("Not live")

	p.run("(AbortSignal.timeout = ((timeout) => (ms) => timeout(ms / 10))(AbortSignal.timeout.bind(AbortSignal)))")
	p.run("(window.fetch = ((fetch) => (...args) => ((window.hurried = true), fetch(...args)))(fetch))")
	p.has("window.hurried", "true")
	api.Signal(syscall.SIGSTOP)
	p.shows("did not answer in time. Trying again")
	api.Signal(syscall.SIGCONT)
	p.has("document.body.className + document.title", "Workers · Cairn")
}

func TestWorkersAreNotShownByHalves(t *testing.T) {
	t.Parallel()
	g := newGate(t, h.Running(t))
	away := g.fail("GET /v1/solvers")
	p := open(t, g.URL)
	p.visit("/workers")
	p.shows("answered 502")
	h.Equal(t, "figures that nothing would mark as stale", p.value(count("#status .figure")), "0")
	away.lift()
	p.shows("reserved of 256 MiB")
}

func TestAJobGivesItsOwnReasonForWaiting(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	large := h.Decode[model.Job](api.Post("/v1/jobs", string(shapes.New("open", 1, 1_000_000, 1).Text())), 202)
	small := h.Decode[model.Job](api.Post("/v1/jobs", "3 3 2\n1 1\n1..\n...\n..2\n"), 202)
	p := open(t, api.URL)
	p.visit("/jobs/" + large.Hash)
	p.shows("needs a worker with")
	p.visit("/jobs/" + small.Hash)
	p.has(texts("#outcome .notice"), "Waiting: no worker is running.")
}

func TestPagesStandInForOthers(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	key := c.NewKey("web", "read")
	api := c.GuardedAPI()
	p := open(t, api.URL)
	p.visit("/signin")
	p.signIn(key)
	p.shows("Submit games")

	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<html><a href="` + api.URL + `/batches?state=done">see</a>`))
	}))
	defer other.Close()
	p.navigate(strings.Replace(other.URL, "127.0.0.1", "localhost", 1)) // to a browser, another site
	p.click("a")
	p.shows("No batches match")

	c.Postgres.Stop()
	h.Eventually(t, "checking the key fails", func() bool { return api.As(key).Get("/workers").Status == 503 })
	p.visit("/workers")
	p.shows("This page cannot be shown now", "the database is unavailable")
	p.inspect("trouble")
	c.StartPostgres()
	p.shows("No worker is running")

	c.Cairn("keys", "revoke", "web").Expect(t, 0)
	p.shows("Your key was revoked")
	p.click("#key-later")
	p.shows("Not live")
	p.visit("/results")
	p.shows("The key that you signed in with was revoked")
}
