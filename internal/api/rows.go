package api

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/export"
	"cairn/internal/game"
	"cairn/internal/jobs"
	"cairn/internal/model"
	"cairn/internal/store"
	"cairn/internal/sweeps/mapsweep"
)

type listRowsRequest struct {
	SweepParam
	From int64  `query:"from" minimum:"0" maximum:"1000000000000" doc:"The least index to return."`
	Cell string `query:"cell" pattern:"^[0-9]{1,7},[0-9]{1,7}$" patternDescription:"X,Y" doc:"With one placed player: start at the row of the cell X,Y, or else at the next."`
	ListParams
}

// exportRows is a few chunks, so that an export unpacks few rows twice.
const exportRows = 20_000

func (a *API) listRows(ctx context.Context, in *listRowsRequest) (*huma.StreamResponse, error) {
	found, err := a.Store.Sweep(ctx, in.ID)
	if err == nil && in.Cell != "" {
		in.From, err = a.rowAt(ctx, found, in.Cell)
	}
	if err != nil {
		return nil, err
	}
	return list(ctx, a, in.ListParams, "rows", export.Rows(found.Options), func(cursor string, limit int) (page model.Page[model.Row], err error) {
		from := uint64(in.From)
		if cursor != "" {
			if from, err = strconv.ParseUint(cursor, 10, 62); err != nil {
				return page, badParameter("cursor", "this is not a cursor of this list")
			}
		}
		if in.Format != "json" {
			limit = exportRows
		}
		var more bool
		if page.Data, more, err = a.Service.Rows(ctx, found, int64(from), limit); more {
			page.Next = new(strconv.FormatInt(page.Data[limit-1].Index+1, 10))
		}
		return page, err
	})
}

// withMapRoom runs work that holds a whole map. It shares the places of the drawings.
func (a *API) withMapRoom(ctx context.Context, work func() error) error {
	queueing, cancel := context.WithTimeout(ctx, drawQueueing)
	defer cancel()
	if a.drawings.Acquire(queueing, 1) != nil {
		return model.Errorf(model.RateLimited, "the API is at its limit of %d maps and drawings at once", maxDrawings)
	}
	defer a.drawings.Release(1)
	return work()
}

// withMap is withMapRoom for the map of a sweep.
func (a *API) withMap(ctx context.Context, found store.Sweep, work func(cells []byte) error) error {
	if found.Kind != mapsweep.Kind.Name {
		return model.Errorf(model.NotFound, "a sweep of %s has no map", found.Kind)
	}
	return a.withMapRoom(ctx, func() error {
		cells, err := a.Store.Subject(ctx, found.Question)
		if err != nil {
			return err
		}
		return work(cells)
	})
}

func (a *API) rowAt(ctx context.Context, found store.Sweep, cell string) (index int64, err error) {
	var x, y int
	_, _ = fmt.Sscanf(cell, "%d,%d", &x, &y) // it has been checked
	if o := found.Options.MapOptions; o == nil || len(o.Place) != 1 || x >= o.Width || y >= o.Height {
		return 0, badParameter("cell", "expected a cell of the map, in a sweep that places one player")
	}
	err = a.withMap(ctx, found, func(cells []byte) (err error) {
		index, err = mapsweep.RowAt(found.Options.MapOptions, cells, x, y)
		return err
	})
	return index, err
}

type rowRequest struct {
	SweepParam
	Index int64 `path:"index" minimum:"0"`
}

func (a *API) getRowInput(ctx context.Context, in *rowRequest) (*huma.StreamResponse, error) {
	found, err := a.Store.Sweep(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = a.withMap(ctx, found, func(cells []byte) error {
		rows, _, err := a.Service.Rows(ctx, found, min(in.Index, found.Counts.Total), 1)
		switch {
		case err != nil:
			return err
		case in.Index >= found.Counts.Total:
			return model.Errorf(model.NotFound, "the sweep has %s, from index 0", game.Counted(found.Counts.Total, "row"))
		case len(rows) == 0 || rows[0].Index != in.Index:
			return model.Errorf(model.NotFound, "row %d is not finished", in.Index)
		}
		return mapsweep.WriteBoard(&text, found.Options.MapOptions, cells, rows[0].Castles)
	})
	if err == nil && text.Len() > smallBody {
		err = a.download(ctx)
	}
	return a.send(ctx, "text/plain; charset=utf-8", &text), err
}

func (a *API) getHeat(ctx context.Context, in *SweepParam) (*huma.StreamResponse, error) {
	shown, err := a.Service.Sweep(ctx, in.ID, jobs.Wait{})
	if err != nil {
		return nil, err
	}
	found, err := a.Store.Sweep(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	var png bytes.Buffer
	err = a.withMap(ctx, found, func(cells []byte) error {
		p, err := mapsweep.Draw(ctx, found.Options.MapOptions, cells, shown.Best, a.Store.Chunks(ctx, found.Question, 0), a.DrawMemory)
		if short := game.Shortfall(err); short != nil {
			return model.Errorf(model.TooLarge, "too large to draw: %v, over the limit of %s (--draw-memory)", short, model.FormatBytes(a.DrawMemory))
		} else if err != nil {
			return err
		}
		return p.WritePNG(&png)
	})
	return a.send(ctx, "image/png", &png), err
}

// send replies with something that may be another by the next request.
func (a *API) send(ctx context.Context, contentType string, content *bytes.Buffer) *huma.StreamResponse {
	return a.stream(ctx, contentType, func(w http.ResponseWriter) error {
		w.Header().Set("Content-Length", strconv.Itoa(content.Len()))
		w.Header().Set("Cache-Control", "no-cache")
		_, err := content.WriteTo(w)
		return err
	})
}
