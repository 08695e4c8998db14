package api

import (
	"context"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/export"
	"cairn/model"
)

type deleteBatchRequest struct {
	IDParam
	Results  bool `query:"results" doc:"Also remove each of its jobs that nothing else refers to, with its input and result."`
	Progress bool `query:"progress" doc:"With results, answer 200 at once, and report on their removal as it goes."`
}

func (a *API) deleteBatch(ctx context.Context, in *deleteBatchRequest) (*huma.StreamResponse, error) {
	if !in.Progress {
		noContent := &huma.StreamResponse{Body: func(c huma.Context) { c.SetStatus(http.StatusNoContent) }}
		return noContent, a.Service.Delete(ctx, in.ID, in.Results)
	}
	if !in.Results {
		return nil, model.Errorf(model.InvalidParameter, "progress: it needs results=true")
	}
	purge, err := a.Service.DeleteInSteps(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return a.stream(ctx, "application/x-ndjson", func(w http.ResponseWriter) error {
		const reportEvery = 500 * time.Millisecond
		w.Header().Set("X-Accel-Buffering", "no") // nginx would hold the lines back
		var lastReport time.Time
		return purge(func(sofar model.Removal) error {
			if !sofar.Finished && time.Since(lastReport) < reportEvery {
				return nil
			}
			lastReport = time.Now()
			if err := export.NewJSONEncoder(w).Encode(sofar); err != nil {
				return err
			}
			return http.NewResponseController(w).Flush()
		})
	}), nil
}

// reportsRemoval documents the reply that progress=true asks for.
func reportsRemoval(a *API, op *huma.Operation) {
	line := a.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[model.Removal](), true, "")
	op.Responses["200"] = &huma.Response{
		Description: "With progress: a line about twice a second, and a last one that is finished.",
		Content:     map[string]*huma.MediaType{"application/x-ndjson": {Schema: line}},
	}
}
