//go:build browser

package browser

import (
	"net/http"
	"testing"

	h "cairn/test/harness"
)

func TestThePageSaysWhichKeyIsInUse(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	reader := c.NewKey("<b>a reader with a very long name</b>", "read")
	admin := c.NewKey("boss", "admin")
	api := c.GuardedAPI().As(admin)
	p := open(t, api.URL)
	p.visit("/batches/" + api.Submit("", "5").ID)
	p.signIn(reader)
	p.has(texts("#who"), "<b>a reader with a very long name</b> · role read")
	p.shows("To delete this, sign in with a key that has the role admin")
	p.click("#cancel")
	p.shows("yours has read")
	p.inspect("reader")

	p.click("#errors button") // Use another key
	p.signIn(admin)
	p.has(texts("#who"), "boss · role admin")
	p.lacks("yours has read")
	p.lacks("To delete this")
	p.ready("#delete")
}

func TestTwoCairnsOnOneHostKeepTheirOwnKeys(t *testing.T) {
	t.Parallel()
	p := open(t, "")
	addresses := map[string]string{}
	for _, name := range []string{"one", "two"} {
		c := h.New(t)
		key := c.NewKey(name, "read")
		addresses[name] = c.GuardedAPI().URL + "/workers"
		p.visit(addresses[name])
		p.ready("#key")
		p.lacks("revoked")
		p.signIn(key)
		p.has(texts("#who"), name+" · role read")
	}
	p.visit(addresses["one"])
	p.has(texts("#who"), "one · role read")
}

func TestADownloadAsksForAKeyThatWasRevoked(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	old := c.NewKey("old", "read")
	fresh := c.NewKey("fresh", "read")
	api := c.GuardedAPI()
	g := newGate(t, api)
	// The browser saves nothing from a reply with no content.
	download := g.on("GET .*format=csv", func(w http.ResponseWriter, _ *http.Request, _ *rule) {
		w.WriteHeader(http.StatusNoContent)
	})
	p := open(t, g.URL)
	p.visit("/items") // This page does not poll, so only the download meets the revocation.
	p.signIn(old)
	p.shows("role read", "No batch has any items")
	c.Cairn("keys", "revoke", "old").Expect(t, 0)
	h.Eventually(t, "the key is refused", func() bool { return api.As(old).Get("/v1/key").Status == 401 })

	p.click("#csv")
	p.click("#key-later")
	p.shows("The download failed", "Not signed in")
	p.click("#csv")
	p.signIn(fresh)
	h.Eventually(t, "the download starts", func() bool { return download.met.Load() == 1 })
	p.shows("fresh")
}

func TestSignInAfterDismissingTheDialog(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	key := c.NewKey("web", "read")
	p := open(t, c.GuardedAPI().URL)
	p.visit("/workers")
	p.signIn(key)
	for _, button := range []string{"#sign-in", "#trouble button"} {
		p.shows("role read", "No worker is running")
		p.run(`fetch("/signout", {method: "POST"})`) // as another tab would
		p.click("#key-later")
		p.shows("Not live", "Not signed in")
		p.click(button)
		p.signIn(key)
		p.lacks("Not live")
	}
}
