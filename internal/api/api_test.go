package api

import (
	"flag"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	h "cairn/test/harness"
)

var update = flag.Bool("update", false, "rewrite docs/openapi.json")

// get asks an API that has no database, which a request without a key never reaches.
func get(t *testing.T, a *API, method, path string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	a.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), method, path, nil))
	return reply
}

func newAPI() *API {
	return New(Config{Log: slog.New(slog.DiscardHandler), Metrics: http.NotFoundHandler()})
}

func TestEveryRouteNeedsAKeyButHealthDocsAndSignIn(t *testing.T) {
	a := newAPI()
	var open []string
	for pattern, role := range a.roles {
		if role == public {
			open = append(open, pattern)
			continue
		}
		method, path, _ := strings.Cut(strings.TrimSuffix(pattern, "{$}"), " ")
		path = regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "x")
		h.Equal(t, pattern, get(t, a, method, path).Code, http.StatusUnauthorized)
	}
	slices.Sort(open)
	h.Equal(t, "open routes", open, []string{
		"GET /docs", "GET /docs/swagger-ui-bundle.js", "GET /docs/swagger-ui.css", "GET /healthz", "GET /openapi.json",
		"GET /readyz", "GET /signin", "GET /static/{file}", "POST /signin", "POST /signout",
	})

	a.mux.Handle("GET /forgotten", http.NotFoundHandler())
	h.Equal(t, "a route that the table lacks", get(t, a, "GET", "/forgotten").Code, http.StatusUnauthorized)
}

func TestOpenAPIDocumentIsCurrent(t *testing.T) {
	const path = "../../docs/openapi.json"
	served := get(t, newAPI(), "GET", "/openapi.json").Body.String()
	if *update {
		h.Check(t, os.WriteFile(path, []byte(served), 0o600))
	}
	if served != string(h.Must(os.ReadFile(path))(t)) {
		t.Error("docs/openapi.json is out of date: run make openapi")
	}
}
