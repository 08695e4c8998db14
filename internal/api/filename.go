package api

import (
	"mime"
	"net/http"
	"path"
	"strings"
	"unicode"
)

const maxFilename = 100 // characters

// takeFilename removes ?filename= from the request of an export, and returns it made safe.
// A browser puts the reply's name for a download before the link's, so the page must ask for its own.
func takeFilename(r *http.Request) string {
	if !strings.Contains(r.URL.RawQuery, "filename=") {
		return ""
	}
	query := r.URL.Query()
	if format := query.Get("format"); format != "csv" && format != "ndjson" {
		return ""
	}
	words := strings.FieldsFunc(
		query.Get("filename"),
		func(c rune) bool { return !unicode.In(c, unicode.Letter, unicode.Mark, unicode.Number) },
	)
	name := []rune(strings.Join(words, "-"))
	query.Del("filename")
	address := *r.URL
	address.RawQuery = query.Encode()
	r.URL = &address
	return string(name[:min(len(name), maxFilename)])
}

// nameDownload puts the name that was asked for in place of the export's own. The extension stays.
func (r *response) nameDownload() {
	if r.filename == "" {
		return
	}
	if kind, parameters, err := mime.ParseMediaType(r.Header().Get("Content-Disposition")); err == nil {
		parameters["filename"] = r.filename + path.Ext(parameters["filename"])
		r.Header().Set("Content-Disposition", mime.FormatMediaType(kind, parameters))
		r.filename = ""
	}
}
