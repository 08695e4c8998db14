// Package web serves the web page. Each page is a fixed shell, which a script
// fills from the public API; so the page can do nothing that a program cannot.
package web

import (
	"compress/gzip"
	"embed"
	"html/template"
	"io"
	"mime"
	"net/http"
	"path"
	"sync"

	swagger "github.com/swaggest/swgui/v5/static"

	judges "cairn/internal/problem"
	"cairn/model"
)

// Policy is the Content-Security-Policy of every reply: nothing inline, and nothing from elsewhere.
const Policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

//go:embed templates static
var files embed.FS

// shells holds each page's template inside the layout, by file name.
var shells = sync.OnceValue(func() map[string]*template.Template {
	parsed := map[string]*template.Template{}
	entries, _ := files.ReadDir("templates") // it is embedded
	for _, entry := range entries {
		name := entry.Name()
		parsed[name] = template.Must(template.ParseFS(files, "templates/layout.html", "templates/"+name))
	}
	return parsed
})

// page is a template, and the script of the same name.
type page struct {
	Name, Title string
	Section     string // the navigation's entry that it belongs to
	Keys        bool   // whether API keys are in use, so that the reader can sign out
	Cause       string // why this page is shown in place of the one that was asked for
}

// Problems lists the judges' problems, for the form that offers them.
func (page) Problems() []*judges.Problem { return judges.All }

func (p page) serve(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = shells()[p.Name+".html"].Execute(w, p) // it can only fail to write, and then nobody is left to tell
}

func (p page) ServeHTTP(w http.ResponseWriter, _ *http.Request) { p.serve(w, http.StatusOK) }

// Pages returns the pages that need a key, if keys are in use, by route pattern.
func Pages(keys bool) map[string]http.Handler {
	shell := func(name, title, section string) page {
		return page{Name: name, Title: title, Section: section, Keys: keys}
	}
	return map[string]http.Handler{
		"GET /{$}":          shell("submit", "Submit", "/"),
		"GET /batches":      shell("batches", "Batches", "/batches"),
		"GET /batches/{id}": shell("batch", "Batch", "/batches"),
		"GET /sweeps":       shell("sweeps", "Sweeps", "/sweeps"),
		"GET /sweeps/map":   shell("askmap", "Sweep a map", "/sweeps"),
		"GET /sweeps/rules": shell("askrules", "Sweep rules", "/sweeps"),
		"GET /sweeps/{id}":  shell("sweep", "Sweep", "/sweeps"),
		"GET /results":      shell("results", "Results", "/results"),
		"GET /jobs/{hash}":  shell("job", "Job", "/results"),
		"GET /items":        shell("items", "Search", "/items"),
		"GET /feed":         shell("feed", "Feed", "/feed"),
		"GET /workers":      shell("workers", "Workers", "/workers"),
	}
}

var signIn = page{Name: "signin", Title: "Sign in"}

// PublicPages returns the sign-in page, the API reference, and the files that they need.
func PublicPages() map[string]http.Handler {
	return map[string]http.Handler{
		"GET /signin":                    signIn,
		"GET /docs":                      page{Name: "docs", Title: "API reference", Section: "/docs"},
		"GET /docs/swagger-ui-bundle.js": http.HandlerFunc(serveSwagger),
		"GET /docs/swagger-ui.css":       http.HandlerFunc(serveSwagger),
		"GET /static/{file}":             http.FileServerFS(files),
	}
}

// Refuse answers, at the address of a page that cannot be served, with a page that says why.
func Refuse(w http.ResponseWriter, problem model.Problem, hadKey bool) {
	p := page{Name: "trouble", Title: problem.Title, Cause: problem.Detail}
	switch problem.Code {
	case model.NotFound:
		p = page{Name: "missing", Title: "Not found"}
	case model.Unauthorized:
		p = signIn
		if hadKey {
			p.Cause = "The key that you signed in with was revoked."
		}
	}
	p.serve(w, problem.Status)
}

// serveSwagger serves a file of Swagger UI, which its module embeds compressed.
func serveSwagger(w http.ResponseWriter, r *http.Request) {
	packed, err := swagger.FS.Open(path.Base(r.URL.Path) + ".gz")
	var plain io.Reader
	if err == nil {
		defer packed.Close()
		plain, err = gzip.NewReader(packed)
	}
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(r.URL.Path)))
	w.Header().Set("Cache-Control", "max-age=86400")
	_, _ = io.Copy(w, plain) // nobody is left to tell of a failure
}
