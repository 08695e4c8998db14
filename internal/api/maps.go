package api

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"iter"
	"time"

	"cairn/internal/input"
	"cairn/internal/sweep"
	"cairn/model"
)

// Checking a large map takes seconds, so it has a limit of its own and never keeps a picture waiting.
const (
	maxMapChecks     = 2
	mapCheckQueueing = 10 * time.Second
)

// withMap reads the one map of a request, and passes it to use.
// The request counts as an upload until use returns, so --max-uploads also bounds the maps that wait in memory.
func (a *API) withMap(ctx context.Context, e exchange, walls string, use func(*sweep.Terrain) error) error {
	return a.withFiles(ctx, e, false, func(files iter.Seq2[input.File, error]) error {
		var terrain *sweep.Terrain
		for file, err := range a.decompressed(files) {
			if err != nil {
				return err
			}
			if terrain != nil {
				return model.Errorf(model.InvalidInput, "the form has a second file; a sweep takes one map")
			}
			terrain, err = a.readMap(ctx, file.Content, walls)
			if err != nil {
				return err
			}
		}
		if terrain == nil {
			return model.Errorf(model.InvalidInput, "the form has no file; a sweep takes one map")
		}
		return use(terrain)
	})
}

// readMap reads a text as it arrives. Decoding a PNG takes as much memory as a check, so it counts as one,
// but only once the whole file is here. A slow upload therefore keeps no other map waiting.
func (a *API) readMap(ctx context.Context, content io.Reader, walls string) (*sweep.Terrain, error) {
	file := bufio.NewReader(content)
	if !sweep.IsPNG(file) {
		return sweep.ReadMap(file, walls)
	}
	picture, err := sweep.LoadPNG(file)
	if err != nil {
		return nil, err
	}
	if err := a.acquireMapCheck(ctx); err != nil {
		return nil, err
	}
	defer a.mapChecks.Release(1)
	return sweep.ReadMap(bytes.NewReader(picture), walls)
}

// checkMap checks that a sweep's options suit its map, and returns the question that they ask.
func (a *API) checkMap(ctx context.Context, terrain *sweep.Terrain, p sweep.MapParams) (*sweep.Question, error) {
	if err := a.acquireMapCheck(ctx); err != nil {
		return nil, err
	}
	defer a.mapChecks.Release(1)
	return terrain.Ask(p, a.MaxRows)
}

func (a *API) acquireMapCheck(ctx context.Context) error {
	queueing, cancel := context.WithTimeout(ctx, mapCheckQueueing)
	defer cancel()
	if a.mapChecks.Acquire(queueing, 1) != nil {
		return model.Errorf(model.RateLimited,
			"the API is at its limit of %d maps being checked at once; try again in a moment", maxMapChecks)
	}
	return nil
}

type previewMapRequest struct {
	exchange
	Walls string `query:"walls" doc:"The characters that are walls, as for a sweep."`
}

func (a *API) previewMap(ctx context.Context, in *previewMapRequest) (*reply[sweep.Map], error) {
	var preview sweep.Map
	err := a.withMap(ctx, in.exchange, in.Walls, func(terrain *sweep.Terrain) error {
		preview = terrain.Map()
		return a.acquireDownload(ctx)
	})
	return replyWith(preview, err)
}

func (a *API) getSweepMap(ctx context.Context, in *IDParam) (*reply[sweep.Map], error) {
	found, err := a.Service.FindSweep(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	var shown sweep.Map
	err = a.asDrawing(ctx, func() error {
		cells, err := a.mapOf(ctx, found)
		if err != nil {
			return err
		}
		shown = sweep.MapOf(found.Options.MapOptions, cells)
		return a.acquireDownload(ctx)
	})
	return replyWith(shown, err)
}
