package harness

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"cairn/model"
)

// Call is one call of a webhook, whose signature was right.
type Call struct {
	ID, Body string
	Type     string
	Data     model.Batch
}

// Receiver is a webhook of a cluster.
type Receiver struct {
	mu    sync.Mutex
	calls []Call
}

// Receiver adds a webhook. Each call is noted, and then answered by a function, which is told how many came before.
func (c *Cluster) Receiver(
	name string,
	answer func(before int, w http.ResponseWriter, r *http.Request),
	flags ...string,
) *Receiver {
	receiver := &Receiver{}
	server := httptest.NewUnstartedServer(nil)
	add := []string{"webhooks", "add", name, "http://" + server.Listener.Addr().String() + "/hook"}
	secret := c.Cairn(append(add, flags...)...).Expect(c.t, 0).Stdout
	verifier := Must(standard.NewWebhook(strings.TrimSuffix(secret, "\n")))(c.t)
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // its sender has died
		}
		var call Call
		err = errors.Join(verifier.Verify(body, r.Header), json.Unmarshal(body, &call))
		if err != nil || r.URL.Path != "/hook" {
			c.t.Errorf("%s was called at %s: %v", name, r.URL, err)
		}
		call.ID = r.Header.Get("webhook-id")
		call.Body = string(body)
		receiver.mu.Lock()
		before := len(receiver.calls)
		receiver.calls = append(receiver.calls, call)
		receiver.mu.Unlock()
		if answer != nil {
			answer(before, w, r)
		}
	})
	server.Start()
	c.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return receiver
}

// Calls returns the calls that have come so far.
func (r *Receiver) Calls() []Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}

// Await returns the calls once there are at least n.
func (r *Receiver) Await(t testing.TB, n int) []Call {
	t.Helper()
	Eventually(t, "a webhook is called", func() bool { return len(r.Calls()) >= n })
	return r.Calls()
}
