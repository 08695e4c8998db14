package api

import (
	"crypto/rand"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"cairn/internal/program"
	"cairn/internal/web"
	"cairn/model"
)

// idleTimeout is how long a request body, or a client that is being sent a reply, may stand still.
const idleTimeout = 60 * time.Second

// ServeHTTP implements [http.Handler].
func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	id := strings.ToLower(rand.Text()[:12])
	r = r.WithContext(program.WithRequestID(r.Context(), id))
	w.Header().Set("X-Request-Id", id)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", web.Policy)
	response := &response{ResponseWriter: w, control: http.NewResponseController(w), status: http.StatusOK}
	if r.ContentLength != 0 {
		_ = response.control.SetReadDeadline(start.Add(idleTimeout)) // also for a body that no handler reads
	}

	_, pattern := a.mux.Handler(r)
	key, err := a.admit(r, pattern)
	defer func() {
		took := time.Since(start)
		a.countRequest(pattern, response.status, took)
		level := slog.LevelInfo
		if a.roles[pattern] == public || pattern == metricsRoute {
			level = slog.LevelDebug
		}
		a.Log.Log(r.Context(), level, "request", "method", r.Method, "path", r.URL.Path, "status", response.status,
			"location", w.Header().Get("Location"), "key_name", key.Name, "ms", took.Milliseconds())
	}()
	if err == nil {
		err = a.checkTarget(w, r, pattern)
	}
	if err != nil {
		a.refuse(response, r, err)
		return
	}
	r = r.WithContext(withKey(r.Context(), key))
	if key.Role == "" {
		a.mux.ServeHTTP(response, r)
	} else {
		a.serveUntilRevoked(response, r)
	}
}

func wantsPage(r *http.Request) bool {
	return r.Method == http.MethodGet && !strings.HasPrefix(r.URL.Path, "/v1/") &&
		strings.Contains(r.Header.Get("Accept"), "text/html")
}

// repeatable lists the query parameters that may be given more than once.
var repeatable = []string{"label", "inputs", "castle", "place"}

// checkTarget refuses an unknown route or method, which net/http would answer in plain text.
// It also refuses a malformed query or a repeated parameter, which huma would ignore.
func (a *API) checkTarget(w http.ResponseWriter, r *http.Request, pattern string) error {
	if pattern == "" {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
			if _, other := a.mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL}); other != "" {
				w.Header().Add("Allow", method)
			}
		}
		if allowed := w.Header().Values("Allow"); allowed != nil {
			return model.Errorf(model.MethodNotAllowed, "this route takes %s", strings.Join(allowed, " or "))
		}
		return model.Errorf(model.NotFound, "there is no such route; /docs lists them")
	}
	if wantsPage(r) {
		return nil // only the page's script reads this query, and a mail program may have added to it
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return model.Errorf(model.InvalidParameter, "the query is malformed: %v", err)
	}
	if _, err := model.TidyLabels(query["label"]); err != nil {
		return err // huma would treat an empty label as no label
	}
	for name, values := range query {
		if len(values) > 1 && !slices.Contains(repeatable, name) {
			return model.Errorf(model.InvalidParameter, "%s: the parameter is repeated", name)
		}
	}
	return nil
}

// response notes the status, and drops a client that stops reading.
type response struct {
	http.ResponseWriter
	control *http.ResponseController
	status  int
}

func (r *response) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *response) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *response) Write(p []byte) (int, error) {
	_ = r.control.SetWriteDeadline(time.Now().Add(idleTimeout)) // net/http clears it after the reply
	return r.ResponseWriter.Write(p)
}
