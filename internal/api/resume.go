package api

import (
	"context"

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
	from := jobs.Start{Index: in.From, Fingerprint: in.Fingerprint}
	in.mayBeEmpty = from.Index > 0 // the upload may have broken off after its last item
	return a.receiveBatch(ctx, in.Submission, func(source game.Source) (string, error) {
		return in.ID, a.Service.ResumeBatch(ctx, in.ID, from, keyOf(ctx), source)
	})
}
