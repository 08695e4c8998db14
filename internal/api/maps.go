package api

import (
	"context"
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
func (a *API) withMap(ctx context.Context, e exchange, use func(*sweep.Terrain) error) error {
	return a.withFiles(ctx, e, false, func(files iter.Seq2[input.File, error]) error {
		var terrain *sweep.Terrain
		for file, err := range a.decompressed(files) {
			if err != nil {
				return err
			}
			if terrain != nil {
				return model.Errorf(model.InvalidInput, "the form has a second file; a sweep takes one map")
			}
			terrain, err = sweep.ReadMap(file.Content)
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

// checkMap checks that a sweep's options suit its map, and returns the question that they ask.
func (a *API) checkMap(ctx context.Context, terrain *sweep.Terrain, p sweep.MapParams) (*sweep.Question, error) {
	queueing, cancel := context.WithTimeout(ctx, mapCheckQueueing)
	defer cancel()
	if a.mapChecks.Acquire(queueing, 1) != nil {
		return nil, model.Errorf(model.RateLimited,
			"the API is at its limit of %d maps being checked at once; try again in a moment", maxMapChecks)
	}
	defer a.mapChecks.Release(1)
	return terrain.Ask(p, a.MaxRows)
}
