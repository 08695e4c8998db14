package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/jobs"
	"cairn/internal/model"
)

func (a *API) addBatchRoutes() {
	op := func(method, path, id, summary string) huma.Operation {
		return huma.Operation{
			Method:      method,
			Path:        "/v1/batches" + path,
			OperationID: id,
			Summary:     summary,
			Tags:        []string{"Batches"},
		}
	}
	submit := op(http.MethodPost, "", "submit-batch", "Submit many games")
	submit.DefaultStatus = http.StatusAccepted
	takesGames(route(a, model.Submit, submit, a.submitBatch), a.gameSchemas().many)
	submit = op(http.MethodPost, "/files", "submit-files", "Submit files of games")
	submit.DefaultStatus, submit.Description = http.StatusAccepted, "The same as POST /v1/batches, for generated clients, which send one type of body to each route."
	takesFiles(route(a, model.Submit, submit, a.submitBatch))
	route(a, model.Read, op(http.MethodGet, "", "list-batches", "List batches, newest first"), a.listBatches)
	route(
		a,
		model.Read,
		op(
			http.MethodGet,
			"/{id}/stats",
			"get-batch-stats",
			"Count the wins and ties of a batch's solved items, repeats included",
		),
		func(ctx context.Context, in *BatchParam) (*reply[model.BatchStats], error) {
			return replyWith(a.Service.BatchStats(ctx, in.ID))
		},
	)
	route(a, model.Read, op(http.MethodGet, "/{id}", "get-batch", "Get a batch"), a.getBatch)
	lists[model.Item](
		a,
		route(
			a,
			model.Read,
			op(http.MethodGet, "/{id}/items", "list-items", "List a batch's items in upload order"),
			a.listItems,
		),
	)
	route(a, model.Submit, op(http.MethodPost, "/{id}/cancel", "cancel-batch", "Stop what is pending"),
		func(ctx context.Context, in *BatchParam) (*reply[model.Batch], error) {
			return replyWith(a.Service.Cancel(ctx, in.ID))
		})
	route(a, model.Submit, op(http.MethodPost, "/{id}/retry", "retry-batch", "Run what failed or was cancelled"),
		func(ctx context.Context, in *BatchParam) (*reply[model.Batch], error) {
			return replyWith(a.Service.Retry(ctx, in.ID))
		})
	route(a, model.Admin, op(http.MethodDelete, "/{id}", "delete-batch", "Cancel a batch and forget it"),
		func(ctx context.Context, in *deleteBatchRequest) (*struct{}, error) {
			return nil, a.Service.Delete(ctx, in.ID, in.Results)
		})
}

type deleteBatchRequest struct {
	BatchParam
	Results bool `query:"results" doc:"Also remove each of its jobs that nothing else refers to, with its input and result."`
}

type listBatchesRequest struct {
	NameParam
	State model.BatchState `query:"state" enum:"receiving,running,done,cancelled,aborted"`
	SenderParam
	BatchFilterParams
	PageParams
}

func (a *API) listBatches(ctx context.Context, in *listBatchesRequest) (*reply[model.Page[model.Batch]], error) {
	filter, err := in.filter()
	if err != nil {
		return nil, err
	}
	filter.Name = in.Name
	filter.State = in.State
	filter.SubmittedBy = in.SubmittedBy
	return replyWith(a.Service.Batches(ctx, filter, in.Cursor, in.Limit))
}

// BatchParam names a batch.
type BatchParam struct {
	ID string `path:"id"`
}

// NewBatchParams are what a submitter says of a batch or a sweep.
type NewBatchParams struct {
	Name           string         `query:"name"`
	Labels         []string       `query:"label,explode" doc:"Up to 16, each of 1 to 255 characters, with no comma or control character."`
	Priority       model.Priority `query:"priority" enum:"high,normal,low" default:"normal"`
	IdempotencyKey string         `header:"Idempotency-Key" maxLength:"255" doc:"A repeat by the same API key, with the same content, returns the first one."`
}

func (p NewBatchParams) batch(ctx context.Context) (jobs.NewBatch, error) {
	if len(p.Name) > input.MaxNameBytes {
		return jobs.NewBatch{}, badParameter("name", "over the limit of 1,024 bytes")
	}
	labels, err := model.TidyLabels(p.Labels)
	return jobs.NewBatch{
		Name:           model.CleanText(p.Name),
		Labels:         labels,
		Priority:       p.Priority,
		IdempotencyKey: model.CleanText(p.IdempotencyKey),
		SubmittedBy:    keyName(ctx),
	}, err
}

type submitBatchRequest struct {
	NewBatchParams
	Submission
}

func (a *API) submitBatch(ctx context.Context, in *submitBatchRequest) (*accepted[model.Batch], error) {
	described, err := in.batch(ctx)
	if err != nil {
		return nil, err
	}
	var id string
	wait, release, err := a.receive(ctx, in.Submission, func(source game.Source) (err error) {
		id, err = a.Service.SubmitBatch(ctx, described, source)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer release()
	batch, err := a.Service.Batch(ctx, id, wait)
	a.Log.InfoContext(ctx, "batch accepted", "batch", id, "items", batch.Counts.Total)
	return &accepted[model.Batch]{http.StatusAccepted, "/v1/batches/" + id, batch}, err
}

type getBatchRequest struct {
	BatchParam
	WaitParam
}

func (a *API) getBatch(ctx context.Context, in *getBatchRequest) (*reply[model.Batch], error) {
	wait, release, err := a.hold(ctx, in.WaitParam)
	if err != nil {
		return nil, err
	}
	defer release()
	return replyWith(a.Service.Batch(ctx, in.ID, wait))
}
