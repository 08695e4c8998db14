//go:build browser

// Package browser drives the web page in headless Chromium. If CAIRN_SCREENSHOTS
// names a folder, the tests leave a picture of each page there.
package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	h "cairn/test/harness"
)

func TestMain(m *testing.M) { h.Main(m) }

// page is a browser tab. The test fails if a script throws, or the page breaks its own policy.
type page struct {
	t   *testing.T
	ctx context.Context
	url string
}

func open(t *testing.T, api *h.API) *page {
	options := []chromedp.ExecAllocatorOption{chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun}
	for _, flag := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "disable-dev-shm-usage"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root without it
	}
	if path := os.Getenv("CAIRN_CHROMIUM"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	ctx, stop := context.WithTimeout(context.Background(), 4*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	ctx, _ = chromedp.NewContext(ctx)
	p := &page{t, ctx, api.URL}
	p.do(chromedp.EmulateViewport(1180, 760))
	var console sync.WaitGroup
	messages := chromedp.Console(ctx)
	console.Go(func() {
		for message, err := range messages {
			if text := fmt.Sprintf("%+v", message); err == nil && (strings.Contains(text, "Uncaught") || strings.Contains(text, "Content Security Policy")) {
				t.Errorf("the console shows %s", text)
			}
		}
	})
	t.Cleanup(func() {
		quit()
		stop()
		console.Wait()
	})
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) visit(path string)          { p.do(chromedp.Navigate(p.url + path)) }
func (p *page) click(selector string)      { p.do(chromedp.Click(chromedp.CSS(selector))) }
func (p *page) keys(selector, keys string) { p.do(chromedp.SendKeys(chromedp.CSS(selector), keys)) }

// value evaluates an expression as text; as nothing while the page is being replaced.
func (p *page) value(expression string) string {
	text, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	return text
}

// shows waits until the page shows some texts.
func (p *page) shows(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		h.Eventually(p.t, "the page shows "+text, func() bool { return strings.Contains(p.value("document.body.innerText"), text) })
	}
}

// inspect checks that the page fits a phone, and takes its pictures.
func (p *page) inspect(name string) {
	p.t.Helper()
	for _, look := range []struct {
		scheme string
		width  int64
	}{{"dark", 375}, {"light", 1180}} {
		h.Must(chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}},
		}))
		p.do(chromedp.EmulateViewport(look.width, 760))
		h.Equal(p.t, name+" scrolls sideways", p.value("document.documentElement.scrollWidth > innerWidth"), "false")
		if dir := os.Getenv("CAIRN_SCREENSHOTS"); dir != "" {
			h.Check(os.WriteFile(filepath.Join(dir, name+"-"+look.scheme+".png"), h.Must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot())), 0o600))
		}
	}
}
