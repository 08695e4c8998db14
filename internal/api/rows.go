package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/export"
	"cairn/internal/game"
	"cairn/internal/jobs"
	"cairn/internal/sweep"
	"cairn/model"
)

// rereading wraps a handler that reads a sweep's rows or its map. A waiting sweep may take over the answer of another
// while the handler runs, and then the request is answered from that.
func rereading[I, O any](handle handler[I, O]) handler[I, O] {
	return func(ctx context.Context, in *I) (*O, error) {
		out, err := handle(ctx, new(*in)) // A handler may change its input, so the first try gets a copy.
		if errors.Is(err, jobs.ErrQuestionGone) {
			return handle(ctx, in)
		}
		return out, err
	}
}

type listRowsRequest struct {
	IDParam
	From int64  `query:"from" minimum:"0" maximum:"1000000000000" doc:"The least index to return."`
	Cell string `query:"cell" pattern:"^[0-9]{1,7},[0-9]{1,7}$" patternDescription:"X,Y" doc:"With one placed player: start at the row of the cell X,Y, or else at the next."`
	ListParams
}

// exportRows is how many rows an export fetches at once. Each fetch may unpack again the chunk in which the last one
// ended, so this covers several chunks.
const exportRows = 20_000

func (a *API) listRows(ctx context.Context, in *listRowsRequest) (*huma.StreamResponse, error) {
	found, err := a.Service.FindSweep(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	if in.Cell != "" {
		if in.From, err = a.rowAt(ctx, found, in.Cell); err != nil {
			return nil, err
		}
	}
	fetch := func(cursor string, limit int) (page model.Page[model.Row], err error) {
		from := uint64(in.From)
		if cursor != "" {
			if from, err = strconv.ParseUint(cursor, 10, 62); err != nil {
				return page, badParameter("cursor", "this is not a cursor of this list")
			}
		}
		var next *int64
		if in.Format == "json" {
			page.Data, next, err = a.Service.RowsPage(ctx, found, int64(from), limit)
		} else {
			// An export has every finished row, and skips those that are pending.
			page.Data, next, err = a.Service.Rows(ctx, found, int64(from), exportRows)
		}
		if next != nil {
			page.Next = new(strconv.FormatInt(*next, 10))
		}
		return page, err
	}
	if found.Counts.Solved == found.Counts.Total || in.Format == "json" {
		return list(ctx, a, in.ListParams, "rows", export.Rows(found.Options), fetch)
	}
	// An export that may lack rows says so: to a person by its name, and to a program by a header.
	in.Filename = "partial " + cmp.Or(in.Filename, "rows")
	rows, err := list(ctx, a, in.ListParams, "rows", export.Rows(found.Options), fetch)
	return &huma.StreamResponse{Body: func(reply huma.Context) {
		reply.SetHeader("Cairn-Partial", "true")
		rows.Body(reply)
	}}, err
}

// mapOf returns the cells of a sweep's map. Call it within asDrawing, since they may be many.
func (a *API) mapOf(ctx context.Context, found jobs.StoredSweep) ([]byte, error) {
	if found.Kind != sweep.MapKind.Name {
		return nil, model.Errorf(model.NotFound, "a sweep of %s has no map", found.Kind)
	}
	return a.Service.Subject(ctx, found)
}

// rowAt returns the index of the row that places the castle on a cell, or else of the next row.
func (a *API) rowAt(ctx context.Context, found jobs.StoredSweep, cell string) (index int64, err error) {
	var x, y int
	_, _ = fmt.Sscanf(cell, "%d,%d", &x, &y) // huma has checked it against its pattern
	if o := found.Options.MapOptions; o == nil || len(o.Place) != 1 || x >= o.Width || y >= o.Height {
		return 0, badParameter("cell", "expected a cell of the map, in a sweep that places one player")
	}
	err = a.asDrawing(ctx, func() error {
		cells, err := a.mapOf(ctx, found)
		if err == nil {
			index, err = sweep.RowAt(found.Options.MapOptions, cells, x, y)
		}
		return err
	})
	return index, err
}

// RowParam names a row of a sweep.
type RowParam struct {
	IDParam
	Index int64 `path:"index" minimum:"0"`
}

// boardOf returns a row of a map sweep as the canonical text of a board.
func (a *API) boardOf(ctx context.Context, in RowParam) (*bytes.Buffer, error) {
	found, err := a.Service.FindSweep(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	cells, err := a.mapOf(ctx, found)
	if err != nil {
		return nil, err
	}
	rows, _, err := a.Service.Rows(ctx, found, min(in.Index, found.Counts.Total), 1)
	switch {
	case err != nil:
		return nil, err
	case in.Index >= found.Counts.Total:
		total := game.Counted(found.Counts.Total, "row")
		return nil, model.Errorf(model.NotFound, "the sweep has %s, from index 0", total)
	case len(rows) == 0 || rows[0].Index != in.Index:
		return nil, model.Errorf(model.NotFound, "row %d is not finished", in.Index)
	}
	var text bytes.Buffer
	return &text, sweep.WriteBoard(&text, found.Options.MapOptions, cells, rows[0].Castles)
}

func (a *API) getRowInput(ctx context.Context, in *RowParam) (*huma.StreamResponse, error) {
	var text *bytes.Buffer
	err := a.asDrawing(ctx, func() (err error) {
		text, err = a.boardOf(ctx, *in)
		return err
	})
	if err == nil && text.Len() > smallBody {
		err = a.acquireDownload(ctx)
	}
	return a.sendUncached(ctx, "text/plain; charset=utf-8", text), err
}

type rowBoardRequest struct {
	RowParam
	RoundParam
}

func (a *API) getRowBoard(ctx context.Context, in *rowBoardRequest) (*huma.StreamResponse, error) {
	return a.drawBoard(ctx, in.RoundParam, func() (io.Reader, error) { return a.boardOf(ctx, in.RowParam) })
}

func (a *API) getHeat(ctx context.Context, in *IDParam) (*huma.StreamResponse, error) {
	shown, err := a.Service.Sweep(ctx, in.ID, jobs.Wait{}) // for its best rows
	if err != nil {
		return nil, err
	}
	found, err := a.Service.FindSweep(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	var png bytes.Buffer
	err = a.asDrawing(ctx, func() error {
		cells, err := a.mapOf(ctx, found)
		if err != nil {
			return err
		}
		rows := a.Service.Chunks(ctx, found)
		p, err := sweep.DrawMap(ctx, found.Options.MapOptions, cells, shown.Best, rows, a.DrawMemory)
		if err != nil {
			return err
		}
		return p.WritePNG(&png)
	})
	return a.sendUncached(ctx, "image/png", &png), err
}
