//go:build deploy

package deploy

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// nginx serves some of the directives of an http block, in which PORT is its own.
func nginx(t *testing.T, directives string) (address string) {
	port := h.FreePort(t)
	dir := t.TempDir()
	config := "daemon off; master_process off; pid pid; error_log stderr; events {} http { access_log off;\n"
	for _, use := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += use + "_temp_path " + filepath.Join(dir, use) + ";\n"
	}
	h.StartServer(t, port, "nginx", "-p", dir, "-e", "stderr", "-c",
		h.WriteFile(t, "nginx.conf", config+strings.ReplaceAll(directives, "PORT", port)+"}"))
	return "127.0.0.1:" + port
}

// shipped returns a client of an API through deploy/nginx.conf.
func shipped(t *testing.T, api *h.API) *h.API {
	cert, key := h.Certificate(t)
	t.Setenv("SSL_CERT_FILE", cert) // for the command line
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(h.Must(os.ReadFile(cert))(t))
	http.DefaultTransport.(*http.Transport).TLSClientConfig = &tls.Config{RootCAs: roots}
	localised := strings.NewReplacer(
		"127.0.0.1:8080", strings.TrimPrefix(api.URL, "http://"),
		"listen 443", "listen 127.0.0.1:PORT",
		"/etc/cairn/tls.crt", cert,
		"/etc/cairn/tls.key", key,
	).Replace(filesUnder(t, "deploy/nginx.conf")["deploy/nginx.conf"])
	return h.At(t, "https://"+nginx(t, localised))
}

// bare returns a client of an API through an nginx with its defaults, and some directives.
func bare(t *testing.T, api *h.API, directives string) *h.API {
	server := fmt.Sprintf("server { listen 127.0.0.1:PORT; location / { proxy_pass %s; %s } }", api.URL, directives)
	return h.At(t, "http://"+nginx(t, server))
}

func TestTheWholePathThroughNginx(t *testing.T) {
	c := h.New(t)
	key := c.NewKey("site", "admin")
	direct := c.GuardedAPI()
	c.Worker()
	api := shipped(t, direct).As(key)
	const n = 20_000 // 6 MB
	out := api.Cairn("submit", h.WriteFile(t, "boards.in", h.Boards(n, 16, 1)), "--format", "text").Expect(t, 0)
	h.Equal(t, "answers", strings.Split(strings.TrimSpace(out.Stdout), "\n"), h.Answers(n, 16, 1))
	h.Equal(t, "exported", len(h.Lines[model.Job](t, api.Get("/v1/results?format=ndjson").Body)), n)

	body, upload := io.Pipe()
	awaitReply := api.Begin("POST", "/v1/batches", body)
	h.Must(io.WriteString(upload, "5\n6\n"))(t)
	h.Eventually(t, "work starts while the upload runs",
		func() bool { return strings.Contains(api.Get("/v1/stats?game=stones").Body, `"results":2`) })
	h.Check(t, upload.Close())
	api.Cairn("delete", h.Decode[model.Batch](awaitReply(), 202).ID).Expect(t, 0)

	cookie := api.Post("/signin", "").Expect(204).Header.Get("Set-Cookie")
	h.Contains(t, cookie, "Secure")
	cookie, _, _ = strings.Cut("Cookie: "+cookie, ";")
	api.As("").Post("/v1/jobs", "5", cookie, "Origin: "+api.URL).Expect(200)
	api.As("").Get("/v1/results").Refused(401, model.Unauthorized)
}

func TestABrokenExportIsSeenToBreakThroughAnyNginx(t *testing.T) {
	c := h.NewIsolated(t)
	id := c.API().Submit("", strings.Repeat("5\n", 300_000)).ID
	key := c.NewKey("reader", "read")
	for name, through := range map[string]func(*h.API) *h.API{
		"shipped":  func(api *h.API) *h.API { return shipped(t, api) },
		"HTTP/1.0": func(api *h.API) *h.API { return bare(t, api, "proxy_buffering off;") },
	} {
		for fault, cause := range map[string]func(*h.API){
			"Postgres stops":    func(*h.API) { c.Postgres.Stop() },
			"the API is killed": (*h.API).Kill,
		} {
			direct := c.GuardedAPI()
			api := through(direct).As(key)
			h.Equal(t, "a whole export",
				strings.Count(api.Get("/v1/batches/"+id+"/items?format=csv&from=290000").Body, "\n"), 10_001)
			err := api.ReadWhile("/v1/batches/"+id+"/items?format=ndjson", func() { cause(direct) })
			if !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%s, %s: the export ended with %v, as if it were whole", name, fault, err)
			}
			direct.Kill()
			c.Postgres.Stop()
			c.StartPostgres()
		}
	}
}

func TestAProxyBeforeUpNeedsKeys(t *testing.T) {
	data := t.TempDir()
	up := func(flags ...string) (*h.Process, *h.API) {
		args := append([]string{"up", "--data", data, "--listen", "127.0.0.1:0"}, flags...)
		p := h.Start(t, h.Command(t, "cairn", args...))
		return p, h.At(t, p.Await(`up at (\S+)\n(?s:.*)Next`))
	}
	// nginx's defaults add no header: they show only in the version of HTTP.
	for _, directives := range []string{"", "proxy_http_version 1.1; proxy_set_header X-Forwarded-For $remote_addr;"} {
		keyless, direct := up()
		direct.Get("/v1/results").Expect(200)
		h.Contains(t, bare(t, direct, directives).Get("/v1/results").Refused(403, model.Forbidden).Detail, "--auth")
		keyless.Stop(syscall.SIGINT)
	}

	guarded, direct := up("--auth")
	api := bare(t, direct, "")
	api.Get("/v1/results").Refused(401, model.Unauthorized)
	database := guarded.Await(`DATABASE_URL='(.*)'`)
	create := h.Command(t, "cairn", "keys", "create", "me", "--role", "submit", "--database-url", database)
	key := h.Run(t, create).Expect(t, 0).Stdout
	api.As(strings.TrimSpace(key)).Post("/v1/jobs?wait=60s", "5").Expect(200)
	guarded.Stop(syscall.SIGINT)
}

func TestTheCommandLineNamesAProxysRefusals(t *testing.T) {
	c := h.New(t)
	key := c.NewKey("site", "admin")
	direct := c.GuardedAPI().As(key)
	c.Worker()
	batch := direct.Submit("", "5")
	for _, status := range []string{"301", "302", "307"} {
		moved := bare(t, direct, "return "+status+" "+direct.URL+"$request_uri;").As(key)
		h.Contains(t, moved.Cairn("batches").Expect(t, 0).Stdout, batch.ID)
		h.Contains(t, moved.Cairn("submit", h.WriteFile(t, "1.in", "5")).Expect(t, 3).Stderr,
			"redirects to "+direct.URL+" ", "--url")
		if status != "307" { // which keeps the method, and is followed
			h.Contains(t, moved.Cairn("delete", batch.ID).Expect(t, 3).Stderr, "redirects to "+direct.URL+" ",
				"nothing was done")
		}
	}
	direct.Batch(batch.ID)

	large := h.WriteFile(t, "large.in", h.Boards(5000, 16, 1))
	refused := bare(t, direct, "").As(key).Cairn("submit", large).Expect(t, 3)
	h.Contains(t, refused.Stderr, "a proxy", "413", "client_max_body_size")

	oneASecond := "limit_req_zone $binary_remote_addr zone=all:1m rate=1r/s; limit_req_status 429;" +
		"server { listen 127.0.0.1:PORT; limit_req zone=all; location / { proxy_pass " + direct.URL + "; } }"
	limited := h.At(t, "http://"+nginx(t, oneASecond))
	out := limited.As(key).Cairn("submit", h.WriteFile(t, "1.in", "5"), "--format", "text").Expect(t, 0)
	h.Equal(t, "the answer", out.Stdout, "SK\n")
	h.Contains(t, out.Stderr, "a proxy", "429", "trying again")
}
