//go:build browser

package browser

import (
	"testing"

	h "cairn/test/harness"
)

func TestListsShowAndFilterBySender(t *testing.T) {
	t.Parallel()
	const markup = "<b>ann</b>&co"
	c := h.New(t)
	annKey := c.NewKey(markup, "submit")
	bobKey := c.NewKey("bob", "submit")
	api := c.GuardedAPI()
	for _, key := range []string{annKey, bobKey} {
		api.As(key).Submit("", "5\n")
		api.As(key).Ask("rules?max_move=3", "")
	}
	p := open(t, api.URL)
	p.visit("/batches")
	p.keys("#key", bobKey+"\r")
	p.shows("by bob")

	const senders = "#list a[href*=submitted_by]"
	for _, list := range []string{"/batches", "/sweeps"} {
		p.visit(list)
		p.has(count(senders), "2")
		p.inspect("senders-" + list[1:])
		p.keys("[name=submitted_by]", markup+"\r")
		filtered := list + "?submitted_by=%3Cb%3Eann%3C%2Fb%3E%26co"
		p.at(filtered)
		p.has(texts(senders), markup)
		p.click("tbody a")
		p.has(texts("#summary a[href*=submitted_by]"), markup)
		p.click("#summary a[href*=submitted_by]")
		p.at(filtered)
	}
}
