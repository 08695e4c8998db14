//go:build browser

// Package browser drives the web page in headless Chromium, and its uploads and its way
// back in Firefox too. If CAIRN_SCREENSHOTS names a folder, the tests leave pictures of each page there.
package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	_ "time/tzdata" // for the browsers' zone

	h "cairn/test/harness"
)

func TestMain(m *testing.M) { h.Main(m) }

// zone is where the browsers are: 14 hours ahead of UTC, so that most of their day is another day there.
const zone = "Pacific/Kiritimati"

// driver is a browser with one tab. It fails the test if a script throws, or the page breaks its own policy.
type driver interface {
	navigate(url string)
	evaluate(expression string) (string, error)
	press(selector string) error // it fails if the element has gone, and may if that has left the window
	typeKeys(keys string)        // where the focus is; \r is Enter
	setFiles(selector string, paths []string)
}

// page is a browser tab at one Cairn.
type page struct {
	driver
	t   *testing.T
	url string
}

// open starts Chromium.
func open(t *testing.T, url string) *page { return &page{startChromium(t), t, url} }

// inBothBrowsers runs a test in Chromium and in Firefox.
func inBothBrowsers(t *testing.T, test func(t *testing.T, open func(url string) *page)) {
	t.Parallel()
	t.Run("Chromium", func(t *testing.T) { test(t, func(url string) *page { return open(t, url) }) })
	t.Run("Firefox", func(t *testing.T) { test(t, func(url string) *page { return &page{startFirefox(t), t, url} }) })
}

func element(selector string) string {
	return "document.querySelector(" + strconv.Quote(selector) + ")"
}

func count(selector string) string {
	return "document.querySelectorAll(" + strconv.Quote(selector) + ").length"
}

// texts is an expression for the texts of some elements, with commas between.
func texts(selector string) string {
	return "[...document.querySelectorAll(" + strconv.Quote(selector) + ")].map((each) => each.textContent)"
}

func (p *page) visit(path string) { p.navigate(p.url + path) }

// ready waits until the page's scripts have run, and an element can be used.
func (p *page) ready(selector string) {
	p.t.Helper()
	const isUsable = `(e) => document.readyState === "complete" &&
		e.checkVisibility() && !e.disabled && !e.closest("[inert]")`
	p.has("("+isUsable+")("+element(selector)+")", "true")
	p.run(element(selector) + `.scrollIntoView({block: "center"})`)
}

// click presses an element with the mouse, and aims again until it hits. The element can move at any moment: content
// arrives, or the browser scrolls back to text that was just typed. A click on anything else is swallowed.
func (p *page) click(selector string) {
	p.t.Helper()
	h.Eventually(p.t, "a click lands on "+selector, func() bool {
		p.ready(selector)
		p.run(`(window.aiming = true, addEventListener("click", (event) => {
			window.aiming = !` + element(selector) + `?.contains(event.target);
			if (!window.aiming) return;
			event.preventDefault();
			event.stopPropagation();
		}, {capture: true, once: true}))`)
		if err := p.press(selector); err != nil {
			p.t.Logf("aiming at %s again: %v", selector, err)
		}
		return p.value("window.aiming") != "true" // A hit may have led to another page, which has no such variable.
	})
}

// keys types at the end of a field.
func (p *page) keys(selector, keys string) {
	p.t.Helper()
	p.ready(selector)
	p.run(element(selector) + ".focus()")
	p.typeKeys(keys)
}

// retype types over a field's text.
func (p *page) retype(selector, keys string) {
	p.t.Helper()
	p.ready(selector)
	p.run(element(selector) + `.value = ""`)
	p.keys(selector, keys)
}

// choose sets a select to the option with a value. Typing the option's name would depend on the pauses between keys.
func (p *page) choose(selector, value string) {
	p.t.Helper()
	p.ready(selector)
	p.run(element(selector) + ".value = " + strconv.Quote(value))
	for _, event := range []string{"input", "change"} {
		p.run(element(selector) + `.dispatchEvent(new Event("` + event + `", {bubbles: true}))`)
	}
}

// pick chooses files, and waits until the page has listed them.
func (p *page) pick(paths ...string) {
	p.t.Helper()
	p.ready("#drop")
	p.run(`(window.picked = false, document.addEventListener("change", () => (window.picked = true), {once: true}))`)
	p.setFiles("#files", paths)
	p.has(`window.picked && !document.body.innerText.includes("Adding the files")`, "true")
}

// travel goes through the history, and waits for the address that it must lead to.
func (p *page) travel(steps int, path string) {
	p.t.Helper()
	p.has("document.readyState", "complete")
	p.value(fmt.Sprintf("history.go(%d)", steps))
	p.at(path)
}

func (p *page) at(path string) {
	p.t.Helper()
	p.has(`document.readyState === "complete" && location.pathname + location.search`, path)
}

// value evaluates an expression as text; as nothing if it throws, or while the page is being replaced.
// It does not wait, and the parts of a page arrive in any order. So check with has or holds, unless the point is
// that something has not changed.
func (p *page) value(expression string) string {
	text, _ := p.evaluate("String(" + expression + ")")
	return text
}

// run evaluates an expression that must not fail.
func (p *page) run(expression string) {
	p.t.Helper()
	if _, err := p.evaluate("String(" + expression + ")"); err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
}

// await waits until an expression's value passes a test.
func (p *page) await(expression, what string, passes func(string) bool) {
	p.t.Helper()
	got, passed := "", false
	defer func() {
		if !passed {
			p.t.Logf("it was %.2000q, at %s, which shows %.2000q", got, p.value("location.href"),
				p.value("document.body.innerText"))
		}
	}()
	h.Eventually(p.t, expression+" "+what, func() bool {
		got = p.value(expression)
		return passes(got)
	})
	passed = true
}

// has waits until an expression has a value.
func (p *page) has(expression, want string) {
	p.t.Helper()
	p.await(expression, "is "+want, func(got string) bool { return got == want })
}

// holds waits until an expression's value contains a text.
func (p *page) holds(expression, text string) {
	p.t.Helper()
	p.await(expression, "holds "+text, func(got string) bool { return strings.Contains(got, text) })
}

// shows waits until the page shows some texts.
func (p *page) shows(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.holds("document.body.innerText", text)
	}
}

// lacks waits until the page does not show a text.
func (p *page) lacks(text string) {
	p.t.Helper()
	p.await("document.body.innerText", "lacks "+text,
		func(got string) bool { return got != "" && !strings.Contains(got, text) })
}

// inspect checks in Chromium that the page fits a phone, and takes its pictures.
func (p *page) inspect(name string) {
	p.t.Helper()
	browser, ok := p.driver.(*chromium)
	if !ok {
		return
	}
	for _, width := range []int64{375, 1180} {
		browser.resize(width)
		p.has("innerWidth", strconv.FormatInt(width, 10))
		h.Equal(p.t, name+" scrolls sideways", p.value("document.documentElement.scrollWidth > innerWidth"), "false")
		if dir := os.Getenv("CAIRN_SCREENSHOTS"); dir != "" {
			for _, scheme := range []string{"dark", "light"} {
				path := filepath.Join(dir, fmt.Sprintf("%s-%d-%s.png", name, width, scheme))
				h.Check(p.t, os.WriteFile(path, browser.photograph(scheme), 0o600))
			}
		}
	}
}

// write makes a file in a folder, and returns its path.
func write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	h.Check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
