//go:build browser

package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	h "cairn/test/harness"
)

// firefox is driven by WebDriver BiDi, which it speaks with no other program.
type firefox struct {
	t    *testing.T
	conn *websocket.Conn
	tab  string
	sent int
}

type object = map[string]any

// preferences keep Firefox off the network, and light.
const preferences = `
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("browser.newtab.preload", false);
`

func startFirefox(t *testing.T) *firefox {
	esr, _ := exec.LookPath("firefox-esr")
	// Firefox's other processes may still write to the profile as the test ends, which would fail t.TempDir.
	profile := h.Must(os.MkdirTemp("", "cairn-firefox-"))(t) //nolint:usetesting // for that reason
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	write(t, profile, "user.js", preferences)
	cmd := exec.CommandContext(context.Background(), cmp.Or(os.Getenv("CAIRN_FIREFOX"), esr, "firefox"),
		"--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	cmd.Env = append(os.Environ(), "TZ="+zone, "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1")
	address := h.Start(t, cmd).Await(`WebDriver BiDi listening on (ws://\S+)\s`)

	conn, _, err := websocket.Dial(t.Context(), address+"/session", nil) //nolint:bodyclose // Dial closes it
	h.Check(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	f := &firefox{t: t, conn: conn}
	f.must("session.new", object{"capabilities": object{}}, nil)
	f.must("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil)
	var tab struct{ Context string }
	f.must("browsingContext.create", object{"type": "tab"}, &tab)
	f.tab = tab.Context
	f.must("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": 1180, "height": 760}},
		nil)
	return f
}

// call sends a command, and reads events until its reply comes.
func (f *firefox) call(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	f.sent++
	if err := wsjson.Write(ctx, f.conn, object{"id": f.sent, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var message struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct{ Type, Level, Text string }
		}
		switch err := wsjson.Read(ctx, f.conn, &message); {
		case err != nil:
			return err
		case message.Params.Type == "javascript" && message.Params.Level == "error":
			f.t.Errorf("the console shows %s", message.Params.Text)
		case message.ID != f.sent:
		case message.Error != "":
			return fmt.Errorf("%s: %s: %s", method, message.Error, message.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(message.Result, result)
		}
	}
}

func (f *firefox) must(method string, params object, result any) {
	f.t.Helper()
	if err := f.call(method, params, result); err != nil {
		f.t.Fatal(err)
	}
}

func (f *firefox) navigate(url string) {
	f.must("browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "complete"}, nil)
}

func (f *firefox) evaluate(expression string) (string, error) {
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := f.call("script.evaluate",
		object{"expression": expression, "target": object{"context": f.tab}, "awaitPromise": false}, &reply)
	if reply.ExceptionDetails != nil {
		err = errors.New(reply.ExceptionDetails.Text)
	}
	return reply.Result.Value, err
}

func (f *firefox) node(selector string) object {
	var reply struct{ Result struct{ SharedID string } }
	f.must("script.evaluate",
		object{"expression": element(selector), "target": object{"context": f.tab}, "awaitPromise": false}, &reply)
	return object{"sharedId": reply.Result.SharedID}
}

func (f *firefox) perform(device string, actions ...object) error {
	return f.call("input.performActions",
		object{"context": f.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

// press moves the pointer away first, or Firefox would take two quick presses in one place for a double click.
func (f *firefox) press(selector string) error {
	return f.perform("pointer",
		object{"type": "pointerMove", "x": 0, "y": 0},
		object{"type": "pointerMove", "x": 0, "y": 0, "origin": object{"type": "element", "element": f.node(selector)}},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f *firefox) typeKeys(keys string) {
	const enter = "\ue007"
	var actions []object
	for _, key := range strings.NewReplacer("\r", enter, "\n", enter).Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)},
			object{"type": "keyUp", "value": string(key)})
	}
	h.Check(f.t, f.perform("key", actions...))
}

func (f *firefox) setFiles(selector string, paths []string) {
	f.must("input.setFiles", object{"context": f.tab, "element": f.node(selector), "files": paths}, nil)
}
