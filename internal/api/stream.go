package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"cairn/internal/export"
	"cairn/internal/model"
)

// stream returns a reply that write produces. If write fails, the connection
// is cut before the final chunk, so that no client takes a part for the whole.
func (a *API) stream(
	ctx context.Context,
	contentType string,
	write func(http.ResponseWriter) error,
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
func list[T any](ctx context.Context, a *API, p ListParams, name string, table export.Table[T],
	fetch func(cursor string, limit int) (model.Page[T], error),
) (*huma.StreamResponse, error) {
	if p.Format == "json" {
		page, err := fetch(p.Cursor, p.Limit)
		write := func(w http.ResponseWriter) error { return export.NewJSONEncoder(w).Encode(page) }
		return a.stream(ctx, "application/json", write), err
	}
	if err := a.download(ctx); err != nil {
		return nil, err
	}
	contentType := "application/x-ndjson"
	if p.Format == export.CSV {
		contentType = "text/csv; charset=utf-8"
	}
	page, err := fetch(p.Cursor, exportPage) // while an error can still have its status
	return a.stream(ctx, contentType, func(w http.ResponseWriter) (err error) {
		w.Header().Set("Content-Disposition", `attachment; filename="`+name+"."+p.Format+`"`)
		for out := export.NewWriter(w, p.Format, table); err == nil; page, err = fetch(*page.Next, exportPage) {
			for _, row := range page.Data {
				out.Write(row)
			}
			if err := out.Flush(); err != nil || page.Next == nil {
				return err
			}
		}
		return err
	}), err
}
