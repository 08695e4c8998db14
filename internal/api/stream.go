package api

import (
	"bytes"
	"context"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"cairn/internal/export"
	"cairn/model"
)

// stream returns a reply that write produces. If write fails, the connection
// is cut before the final chunk, so that no client takes a part for the whole.
func (a *API) stream(
	ctx context.Context, contentType string, write func(http.ResponseWriter) error,
) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(c huma.Context) {
		r, w := humago.Unwrap(c)
		w.Header().Set("Content-Type", contentType)
		whole := resetUnlessWhole(w, r)
		err := write(w)
		if err == nil {
			err = whole()
		}
		if err != nil {
			if ctx.Err() == nil {
				a.Log.WarnContext(ctx, "a streamed reply broke off", "error", err)
			}
			panic(http.ErrAbortHandler)
		}
	}}
}

const exportPage = 1000

// list replies with one page, or with an export of all. An export goes page
// by page, so a slow reader holds neither memory nor a database connection.
func list[T any](
	ctx context.Context, a *API, p ListParams, name string, table export.Table[T],
	fetch func(cursor string, limit int) (model.Page[T], error),
) (*huma.StreamResponse, error) {
	if p.Format == "json" {
		page, err := fetch(p.Cursor, p.Limit)
		write := func(w http.ResponseWriter) error { return export.NewJSONEncoder(w).Encode(page) }
		return a.stream(ctx, "application/json", write), err
	}
	if err := a.acquireDownload(ctx); err != nil {
		return nil, err
	}
	contentType := "application/x-ndjson"
	if p.Format == export.CSV {
		contentType = "text/csv; charset=utf-8"
	}
	// The first page is fetched before the reply starts, so that an error can still set the status.
	page, err := fetch(p.Cursor, exportPage)
	if err != nil {
		return nil, err
	}
	write := func(w http.ResponseWriter) (err error) {
		w.Header().Set("Content-Disposition", p.disposition(name))
		out := export.NewWriter(w, p.Format, table)
		for {
			for _, row := range page.Data {
				out.Write(row)
			}
			if err := out.Flush(); err != nil || page.Next == nil {
				return err
			}
			if page, err = fetch(*page.Next, exportPage); err != nil {
				return err
			}
		}
	}
	return a.stream(ctx, contentType, write), nil
}

// sendUncached replies with content that may have changed by the next request.
func (a *API) sendUncached(ctx context.Context, contentType string, content *bytes.Buffer) *huma.StreamResponse {
	return a.stream(ctx, contentType, func(w http.ResponseWriter) error {
		w.Header().Set("Content-Length", strconv.Itoa(content.Len()))
		w.Header().Set("Cache-Control", "no-cache")
		_, err := content.WriteTo(w)
		return err
	})
}

// acquireDownload counts a request against MaxDownloads until it ends.
// A client that stops reading is dropped after idleTimeout, and counts until then.
func (a *API) acquireDownload(ctx context.Context) error {
	release, err := a.downloads.tryAcquire(ctx)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, release)
	return nil
}
