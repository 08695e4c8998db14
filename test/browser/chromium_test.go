//go:build browser

package browser

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	h "cairn/test/harness"
)

type chromium struct {
	t   *testing.T
	ctx context.Context
}

func startChromium(t *testing.T) *chromium {
	options := []chromedp.ExecAllocatorOption{
		chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.Env("TZ=" + zone), chromedp.WSURLReadTimeout(2 * time.Minute),
	}
	for _, flag := range []string{
		"disable-quic",
		"disable-background-networking",
		"disable-component-update",
		"disable-sync",
		"disable-dev-shm-usage",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root without it
	}
	if path := os.Getenv("CAIRN_CHROMIUM"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	ctx, stop := context.WithTimeout(context.Background(), 8*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	ctx, _ = chromedp.NewContext(ctx)
	c := &chromium{t, ctx}
	c.resize(1180)
	var console sync.WaitGroup
	messages := chromedp.Console(ctx)
	console.Go(func() {
		for message, err := range messages {
			text := fmt.Sprintf("%+v", message)
			if err == nil && (strings.Contains(text, "Uncaught") || strings.Contains(text, "Content Security Policy")) {
				t.Errorf("the console shows %s", text)
			}
		}
	})
	t.Cleanup(func() {
		quit()
		stop()
		console.Wait()
	})
	return c
}

func (c *chromium) do(steps ...chromedp.Action[chromedp.Void]) {
	c.t.Helper()
	if err := chromedp.Do(c.ctx, steps...); err != nil {
		c.t.Fatal(err)
	}
}

func (c *chromium) navigate(url string)  { c.do(chromedp.Navigate(url)) }
func (c *chromium) typeKeys(keys string) { c.do(chromedp.KeyEvent(keys)) }
func (c *chromium) resize(width int64)   { c.do(chromedp.EmulateViewport(width, 760)) }

func (c *chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression))
}

// press goes by coordinates, since chromedp's nodes do not outlast a page's return from the cache.
func (c *chromium) press(selector string) error {
	at, err := c.centre(selector)
	if err != nil {
		return err
	}
	return chromedp.Do(c.ctx, chromedp.MouseClickXY(at.X, at.Y))
}

type point struct{ X, Y float64 }

func (c *chromium) centre(selector string) (point, error) {
	const centreOf = "(box) => ({x: box.x + box.width / 2, y: box.y + box.height / 2})"
	return chromedp.Run(c.ctx, chromedp.Evaluate[point]("("+centreOf+")("+element(selector)+".getClientRects()[0])"))
}

func (c *chromium) setFiles(selector string, paths []string) {
	c.do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

func (c *chromium) photograph(scheme string) []byte {
	h.Must(chromedp.Call(c.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))(c.t)
	return h.Must(chromedp.Run(c.ctx, chromedp.FullScreenshot(100)))(c.t)
}
