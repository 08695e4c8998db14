package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestRevokingAKeyEndsItsUploadsWaitsAndDownloads(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	leaverKey := c.NewKey("leaver", "submit")
	api := c.GuardedAPI("--max-downloads", "1").As(c.NewKey("stayer", "submit"))
	batch := api.Submit("", strings.Repeat("5\n", 80_000)) // its export is more than the sockets hold
	begin := func(key, target, rest string) net.Conn {
		return stall(t, api, target+" HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "+key+"\r\n"+rest)
	}
	const halfABody = "Content-Length: 6\r\n\r\n6\n7\n"
	upload := begin(leaverKey, "POST /v1/batches", halfABody)
	otherUpload := begin(api.Key, "POST /v1/batches", halfABody)
	wait := begin(leaverKey, "POST /v1/jobs?wait=60s", "Content-Length: 2\r\n\r\n9\n")
	download := begin(leaverKey, "GET /v1/batches/"+batch.ID+"/items?format=ndjson", "\r\n")
	h.Must(download.Read(make([]byte, 1)))(t)
	h.Eventually(t, "the uploads and the wait have begun", func() bool { return api.Status().PendingItems == 80_005 })

	c.Cairn("keys", "revoke", "leaver").Expect(t, 0)
	for _, conn := range []net.Conn{upload, wait} {
		status, body := replyOn(t, conn)
		h.Equal(t, "status", status, http.StatusUnauthorized)
		h.Contains(t, body, "revoked while this request was under way")
	}
	h.Equal(t, "aborted uploads", c.Count(`SELECT count(*) FROM batches WHERE state = 'aborted'`), 1)
	h.Eventually(t, "the download has ended", func() bool { return api.Get("/v1/results?format=csv").Status == 200 })
	if _, err := io.Copy(io.Discard, download); err == nil {
		t.Error("the download ended as if it were whole")
	}

	h.Must(io.WriteString(otherUpload, "8\n"))(t)
	status, _ := replyOn(t, otherUpload)
	h.Equal(t, "the other key's upload", status, http.StatusAccepted)
}

// replyOn reads one whole reply from a connection.
func replyOn(t testing.TB, conn net.Conn) (status int, body string) {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	h.Check(t, err)
	defer response.Body.Close()
	return response.StatusCode, string(h.Must(io.ReadAll(response.Body))(t))
}

func TestUnknownKeysHaveARateThatLocksNoValidKeyOut(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	old := c.NewKey("old", "read")
	api := c.GuardedAPI()

	var refusal atomic.Pointer[h.Reply]
	var enough atomic.Bool
	var senders sync.WaitGroup
	defer senders.Wait()
	defer enough.Store(true)
	for sender := range 20 {
		senders.Go(func() {
			for try := 0; !enough.Load(); try++ {
				reply := h.Must(api.As(fmt.Sprintf("cairn_%d_%d", sender, try)).Try("GET", "/v1/stats", nil))(t)
				if reply.Status != http.StatusUnauthorized {
					refusal.Store(&reply)
				}
			}
		})
	}
	h.Eventually(t, "unknown keys reach their limit", func() bool { return refusal.Load() != nil })
	h.Contains(t, refusal.Load().Refused(429, model.RateLimited).Detail, "unknown or revoked", "10 requests a second")

	api.As(old).Get("/v1/stats").Expect(200)
	for i := range 3 {
		api.As(c.NewKey(fmt.Sprint("new", i), "read")).Get("/v1/stats").Expect(200)
	}
}

func TestTheCookieIsSecureWheneverThePageIs(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.GuardedAPI().As(c.NewKey("web", "read"))
	for origin, secure := range map[string]bool{"https://cairn.test": true, api.URL: false} {
		cookie := api.Post("/signin", "", "Origin: "+origin).Expect(204).Header.Get("Set-Cookie")
		h.Equal(t, "Secure for "+origin, strings.Contains(cookie, "Secure"), secure)
	}
}
