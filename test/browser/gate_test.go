//go:build browser

package browser

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"

	h "cairn/test/harness"
)

// gate stands between a browser and an API, and can make chosen requests slow, fail or lose their reply.
type gate struct {
	URL   string
	t     *testing.T
	api   http.Handler
	rules sync.Map // of *rule
}

// rule takes over the requests whose "METHOD /path?query" matches, until it is lifted.
type rule struct {
	pattern *regexp.Regexp
	handle  func(http.ResponseWriter, *http.Request, *rule)
	met     atomic.Int64
	lifted  chan struct{}
	lift    func()
	t       *testing.T
}

func newGate(t *testing.T, api *h.API) *gate {
	target := h.Must(url.Parse(api.URL))(t)
	g := &gate{
		t: t,
		api: &httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Host = r.In.Host
		}},
	}
	server := httptest.NewServer(g)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	g.URL = server.URL
	return g
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for key := range g.rules.Range {
		if rule := key.(*rule); rule.pattern.MatchString(r.Method + " " + r.URL.RequestURI()) {
			rule.met.Add(1)
			rule.handle(w, r, rule)
			return
		}
	}
	g.api.ServeHTTP(w, r)
}

func (g *gate) on(pattern string, handle func(http.ResponseWriter, *http.Request, *rule)) *rule {
	r := &rule{pattern: regexp.MustCompile(pattern), handle: handle, lifted: make(chan struct{}), t: g.t}
	r.lift = sync.OnceFunc(func() {
		g.rules.Delete(r)
		close(r.lifted)
	})
	g.t.Cleanup(r.lift)
	g.rules.Store(r, nil)
	return r
}

// await waits until the rule has met some more requests.
func (r *rule) await(more int64) {
	r.t.Helper()
	want := r.met.Load() + more
	h.Eventually(r.t, "the browser asks again for "+r.pattern.String(), func() bool { return r.met.Load() >= want })
}

// watch only counts requests.
func (g *gate) watch(pattern string) *rule {
	return g.on(pattern, func(w http.ResponseWriter, r *http.Request, _ *rule) { g.api.ServeHTTP(w, r) })
}

// hold keeps requests waiting.
func (g *gate) hold(pattern string) *rule {
	return g.on(pattern, func(w http.ResponseWriter, r *http.Request, rule *rule) {
		<-rule.lifted
		g.api.ServeHTTP(w, r)
	})
}

// fail answers as a proxy does whose server is away.
func (g *gate) fail(pattern string) *rule {
	return g.on(pattern, func(w http.ResponseWriter, _ *http.Request, _ *rule) {
		http.Error(w, "<h1>Bad Gateway</h1>", http.StatusBadGateway)
	})
}

// loseReply lets the API do its work, and then cuts the connection.
func (g *gate) loseReply(pattern string) *rule {
	return g.on(pattern, func(_ http.ResponseWriter, r *http.Request, _ *rule) {
		g.api.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	})
}

// stall passes on the first bytes of a body, and breaks it off when the rule is lifted.
func (g *gate) stall(pattern string, bytes int64) *rule {
	return g.on(pattern, func(w http.ResponseWriter, r *http.Request, rule *rule) {
		r.Body = io.NopCloser(io.MultiReader(io.LimitReader(r.Body, bytes), brokenAt(rule.lifted)))
		g.api.ServeHTTP(w, r)
	})
}

type brokenAt chan struct{}

func (b brokenAt) Read([]byte) (int, error) {
	<-b
	return 0, io.ErrUnexpectedEOF
}
