package api

import (
	"context"
	"net/http"

	"cairn/internal/game"
	"cairn/model"
)

func (a *API) addBatchRoutes() {
	group := routeGroup{tag: "Batches", prefix: "/v1/batches"}

	op := group.submit("", "submit-batch", "Submit many games")
	takesGames(route(a, model.Submit, op, a.submitBatch), a.gameSchemas().many)

	op = group.submit("/files", "submit-files", "Submit files of games")
	op.Description = "The same as POST /v1/batches, for generated clients, which send one type of body to each route."
	takesFiles(route(a, model.Submit, op, a.submitBatch))

	op = group.get("", "list-batches", "List batches, newest first")
	route(a, model.Read, op, a.listBatches)

	op = group.get("/{id}/stats", "get-batch-stats",
		"Count the wins and ties of a batch's solved items, repeats included")
	route(a, model.Read, op, byID(a.Service.BatchStats))

	op = group.get("/{id}", "get-batch", "Get a batch")
	route(a, model.Read, op, awaitByID(a, a.Service.Batch))

	op = group.get("/{id}/items", "list-items", "List a batch's items in upload order")
	lists[model.Item](a, route(a, model.Read, op, a.listItems))

	op = group.post("/{id}/cancel", "cancel-batch", "Stop what is pending")
	route(a, model.Submit, op, byID(a.Service.Cancel))

	op = group.post("/{id}/retry", "retry-batch", "Run what failed or was cancelled")
	route(a, model.Submit, op, byID(a.Service.Retry))

	op = group.delete("/{id}", "delete-batch", "Cancel a batch and forget it")
	op.DefaultStatus = http.StatusNoContent
	reportsRemoval(a, route(a, model.Admin, op, a.deleteBatch))
}

type listBatchesRequest struct {
	NameParam
	State model.BatchState `query:"state" enum:"receiving,running,done,cancelled,aborted"`
	NewestParams
}

func (a *API) listBatches(ctx context.Context, in *listBatchesRequest) (*reply[model.Page[model.Batch]], error) {
	return listNewest(ctx, in.Name, in.State, in.NewestParams, a.Service.Batches)
}

type submitBatchRequest struct {
	ID string `query:"id" pattern:"^[a-z2-7]{12}$" patternDescription:"12 of a-z and 2-7" doc:"A random id for the new batch, by which to resume its upload even if no reply arrives."`
	NewBatchParams
	Submission
}

func (a *API) submitBatch(ctx context.Context, in *submitBatchRequest) (*accepted[model.Batch], error) {
	described, err := in.batch(ctx)
	if err != nil {
		return nil, err
	}
	described.ID = in.ID
	return a.receiveBatch(ctx, in.Submission, func(source game.Source) (string, error) {
		return a.Service.SubmitBatch(ctx, described, source)
	})
}

// receiveBatch passes a submission's games to submit, and replies with the batch whose id that returns.
func (a *API) receiveBatch(
	ctx context.Context, in Submission, submit func(game.Source) (string, error),
) (*accepted[model.Batch], error) {
	var id string
	wait, release, err := a.receive(ctx, in, func(source game.Source) (err error) {
		id, err = submit(source)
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
