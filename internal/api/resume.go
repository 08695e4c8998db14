package api

import (
	"context"
	"net/http"

	"cairn/internal/game"
	"cairn/internal/jobs"
	"cairn/model"
)

func (a *API) addResumeRoute() {
	group := routeGroup{tag: "Batches", prefix: "/v1/batches"}
	op := group.submit("/{id}/items", "resume-batch", "Go on with an upload that broke off")
	op.Description = "The items that the batch already has are compared by name and hash, and are not stored again. " +
		"Give the options for reading that the first request had."
	takesGames(route(a, model.Submit, op, a.resumeBatch), a.gameSchemas().many)
}

type resumeBatchRequest struct {
	IDParam
	From        int64  `query:"from" minimum:"0" doc:"The index of the body's first item: at most the batch's counts.total."`
	Fingerprint string `query:"fingerprint" pattern:"^[0-9a-f]{64}$" patternDescription:"64 hex digits" doc:"That of the items before from, to check that the batch has just those."`
	Submission
}

func (a *API) resumeBatch(ctx context.Context, in *resumeBatchRequest) (*accepted[model.Batch], error) {
	wait, release, err := a.receive(ctx, in.Submission, func(source game.Source) error {
		if in.From > 0 && in.request.ContentLength == 0 {
			source = nothingLeft{}
		}
		from := jobs.Start{Index: in.From, Fingerprint: in.Fingerprint}
		return a.Service.ResumeBatch(ctx, in.ID, from, keyOf(ctx), source)
	})
	if err != nil {
		return nil, err
	}
	defer release()
	batch, err := a.Service.Batch(ctx, in.ID, wait)
	a.Log.InfoContext(ctx, "batch accepted", "batch", in.ID, "items", batch.Counts.Total)
	return &accepted[model.Batch]{http.StatusAccepted, "/v1/batches/" + in.ID, batch}, err
}

// nothingLeft is the rest of an upload that broke off after its last item.
type nothingLeft struct{}

func (nothingLeft) Each(context.Context, func([]byte) error, func(game.Entry) error) error {
	return nil
}

func (nothingLeft) Warnings() []model.Warning { return nil }
