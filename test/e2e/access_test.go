package e2e

import (
	"bufio"
	"io"
	"net"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestKeysAndRoles(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	keys := []string{c.NewKey("r", "read"), c.NewKey("s", "submit"), c.NewKey("a", "admin")}
	api := c.GuardedAPI()
	reader, submitter, admin := api.As(keys[0]), api.As(keys[1]), api.As(keys[2])
	api.As("cairn_wrong").Get("/v1/results").Refused(401, model.Unauthorized)
	h.Contains(t, api.Cairn("results").Expect(t, 3).Stderr, "CAIRN_KEY")
	reader.Post("/v1/batches", board).Refused(403, model.Forbidden)

	path := "/v1/batches/" + submitter.Submit("", board).ID
	reader.Get(path).Expect(200)
	for _, action := range []string{"/cancel", "/retry"} {
		reader.Post(path+action, "").Refused(403, model.Forbidden)
		submitter.Post(path+action, "").Expect(200)
	}
	submitter.Do("DELETE", path, "").Refused(403, model.Forbidden)
	admin.Do("DELETE", path, "").Expect(204)

	c.Cairn("keys", "create", "r", "--role", "read").Expect(t, 1)
	c.Cairn("keys", "revoke", "r").Expect(t, 0)
	h.Eventually(t, "the key stops working", func() bool { return reader.Get("/v1/results").Status == 401 })
	for _, key := range keys {
		h.Equal(t, "a key is shown",
			strings.Contains(api.Log()+c.Cairn("keys", "list").Expect(t, 0).Stdout, key), false)
		h.Equal(t, "a key is stored",
			c.Count(`SELECT count(*) FROM api_keys k WHERE strpos(k::text || encode(hash, 'escape'), $1) > 0`, key), 0)
	}
	h.Contains(t, api.Log(), `"key_name":"s"`, `"request":"`, `"batch":"`)
}

func TestTheSessionCookie(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	key := c.NewKey("web", "submit")
	api := c.GuardedAPI()
	api.As("wrong").Post("/signin", "").Refused(401, model.Unauthorized)
	cookie := api.As(key).Post("/signin", "").Expect(204).Header.Get("Set-Cookie")
	h.Contains(t, cookie, "HttpOnly", "SameSite=Strict")
	cookie, _, _ = strings.Cut("Cookie: "+cookie, ";")
	api.Post("/v1/jobs", board, cookie, "Origin: "+api.URL).Expect(202)
	api.Post("/v1/jobs", board, cookie, "Origin: http://elsewhere.test").Refused(403, model.Forbidden)
}

func TestNoAuthStaysOnThisMachine(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	for _, address := range []string{"0.0.0.0:0", ":0"} {
		out := h.Run(t, c.Command("cairn-api", "--no-auth", "--listen", address))
		h.Contains(t, out.Expect(t, 2).Stderr, "loopback")
	}
	api := c.API()
	api.Get("/v1/results", "Host: localhost:8080").Expect(200)
	api.Get("/v1/results", "Host: localhost.elsewhere.test").Refused(403, model.Forbidden)
	api.Post("/v1/jobs", board, "Origin: http://elsewhere.test").Refused(403, model.Forbidden)
	api.Post("/v1/jobs", board, "Sec-Fetch-Site: cross-site").Refused(403, model.Forbidden)
}

func TestEachKeyHasItsOwnRate(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	busy, calm := c.NewKey("busy", "read"), c.NewKey("calm", "read")
	api := c.GuardedAPI("--rate", "0.001")
	api.As(busy).Get("/v1/stats").Expect(200)
	reply := api.As(busy).Get("/v1/stats")
	reply.Refused(429, model.RateLimited)
	h.Equal(t, "Retry-After", reply.Header.Get("Retry-After"), "2")
	api.As(calm).Get("/v1/stats").Expect(200)
}

func TestUploadsAndWaitsAreBounded(t *testing.T) {
	t.Parallel()
	api := h.New(t).API("--max-uploads", "1", "--max-waits", "1")
	body, upload := io.Pipe()
	awaitReply := api.Begin("POST", "/v1/batches?wait=1ms", body)
	h.Must(io.WriteString(upload, "5\n6\n"))(t)
	h.Eventually(t, "the upload runs", func() bool { return api.Status().PendingItems == 2 })
	h.Contains(t, api.Get("/v1/jobs/"+hashOf("5\n")+"?wait=1s").Refused(429, model.RateLimited).Detail, "--max-waits")
	h.Contains(t, api.Post("/v1/batches", strings.Repeat("7\n", 40_000)).Refused(429, model.RateLimited).Detail,
		"--max-uploads")
	h.Check(t, upload.Close())
	awaitReply().Expect(202)
	api.Post("/v1/jobs?wait=1ms", "7").Expect(202)
}

// stall opens a connection, sends the start of a request, and then does nothing.
func stall(t *testing.T, api *h.API, request string) net.Conn {
	conn := h.Must(new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(api.URL, "http://")))(t)
	t.Cleanup(func() { _ = conn.Close() })
	h.Must(io.WriteString(conn, request))(t)
	return conn
}

func TestStalledUploadsDoNotHoldUpSmallOnes(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	for range 64 {
		stall(t, api, "POST /v1/batches HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
	}
	h.Eventually(t, "as many uploads run as may",
		func() bool { return api.Cluster.Count(`SELECT count(*) FROM batches WHERE state = 'receiving'`) == 64 })
	late := stall(t, api, "POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n5")
	h.Contains(t, api.Post("/v1/jobs?wait=60s", "5\n").Expect(200).Body, `"answer":"SK"`)
	h.Equal(t, "a body of unknown length",
		api.Cairn("submit", folder(t, "1.in", board), "--format", "text").Expect(t, 0).Stdout, "6 3\n")
	h.Contains(t, h.Must(bufio.NewReader(late).ReadString('\n'))(t), "429")
}

func TestStalledReadersHaveACap(t *testing.T) {
	t.Parallel()
	api := h.New(t).API("--max-downloads", "1")
	path := "/v1/batches/" + api.Submit("", strings.Repeat("5\n", 80_000)).ID + "/items"
	reader := stall(t, api,
		"GET "+path+"?format=ndjson HTTP/1.1\r\nHost: localhost\r\n\r\n") // more than the sockets hold
	h.Must(reader.Read(make([]byte, 1)))(t)
	h.Contains(t, api.Get("/v1/results?format=csv").Refused(429, model.RateLimited).Detail, "--max-downloads")
	api.Get(path).Expect(200)
	api.Get("/v1/jobs/" + hashOf("5\n") + "/input").Expect(200)
	h.Check(t, reader.Close())
	h.Eventually(t, "a download may start", func() bool { return api.Get("/v1/results?format=csv").Status == 200 })
}

func TestNoPasswordOrSQLLeaks(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	for _, flag := range []string{
		"--database-url=postgres://u:hunter2@127.0.0.1:port/db",
		"--redis-url=redis://u:hunter2@127.0.0.1:port/0",
	} {
		out := h.Run(t, c.Command("cairn-worker", flag)).Expect(t, 2)
		h.Equal(t, out.Stderr+" shows the password", strings.Contains(out.Stderr, "hunter2"), false)
	}
	api := c.API()
	h.Exec(t, c.DatabaseURL, `ALTER VIEW result_rows RENAME TO moved`)
	reply := api.Get("/v1/results")
	h.Equal(t, "the reply names a table",
		strings.Contains(reply.Refused(500, model.Internal).Detail, "result_rows"), false)
	api.Await(reply.Header.Get("X-Request-Id"))
	h.Equal(t, "the log holds SQL", strings.Contains(api.Log(), "SELECT"), false)
}
