package api

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/model"
	"cairn/internal/sweep"
)

func (a *API) addSweepRoutes() {
	op := func(method, path, id, summary string) huma.Operation {
		return huma.Operation{
			Method:      method,
			Path:        "/v1/sweeps" + path,
			OperationID: id,
			Summary:     summary,
			Tags:        []string{"Sweeps"},
		}
	}
	submit := func(path, id, summary string) huma.Operation {
		o := op(http.MethodPost, path, id, summary)
		o.DefaultStatus = http.StatusAccepted
		return o
	}
	takesMap(
		route(a, model.Submit, submit("/map", "sweep-map", "Ask where the players of a map should start"), a.sweepMap),
	)
	route(a, model.Submit, submit("/rules", "sweep-rules", "Ask which sets of moves have the longest cycles"),
		a.sweepRules)
	preview := op(http.MethodPost, "", "read-map", "Read a map as a sweep would, and store nothing")
	preview.Path = "/v1/maps"
	takesMap(route(a, model.Submit, preview, a.previewMap))
	route(a, model.Read, op(http.MethodGet, "", "list-sweeps", "List sweeps, newest first"), a.listSweeps)
	route(a, model.Read, op(http.MethodGet, "/{id}", "get-sweep", "Get a sweep"), a.getSweep)
	lists[model.Row](
		a,
		route(
			a,
			model.Read,
			op(http.MethodGet, "/{id}/rows", "list-rows", "List a sweep's finished rows by index"),
			a.listRows,
		),
	)
	streams(
		route(
			a,
			model.Read,
			op(http.MethodGet, "/{id}/rows/{index}/input", "get-row-input", "Get a row of a map sweep as a board"),
			a.getRowInput,
		),
		"text/plain",
	)
	streams(
		route(
			a,
			model.Read,
			op(
				http.MethodGet,
				"/{id}/rows/{index}/board.png",
				"get-row-board",
				"Draw the game of a row of a map sweep",
			),
			a.getRowBoard,
		),
		"image/png",
	)
	streams(
		route(
			a,
			model.Read,
			op(
				http.MethodGet,
				"/{id}/heat.png",
				"get-heat",
				"Draw the placed player's share from each cell, or else the best layout",
			),
			a.getHeat,
		),
		"image/png",
	)
	route(
		a,
		model.Submit,
		op(http.MethodPost, "/{id}/cancel", "cancel-sweep", "Stop what is pending"),
		onSweep(a.Service.CancelSweep),
	)
	route(
		a,
		model.Submit,
		op(http.MethodPost, "/{id}/retry", "retry-sweep", "Run what failed or was cancelled"),
		onSweep(a.Service.RetrySweep),
	)
	route(a, model.Admin, op(http.MethodDelete, "/{id}", "delete-sweep", "Cancel a sweep and forget it"),
		func(ctx context.Context, in *SweepParam) (*struct{}, error) {
			return nil, a.Service.DeleteSweep(ctx, in.ID)
		})
}

// SweepParam names a sweep.
type SweepParam struct {
	ID string `path:"id"`
}

func onSweep(
	act func(context.Context, string) (model.Sweep, error),
) func(context.Context, *SweepParam) (*reply[model.Sweep], error) {
	return func(ctx context.Context, in *SweepParam) (*reply[model.Sweep], error) {
		return replyWith(act(ctx, in.ID))
	}
}

// SweepSubmission is what both kinds of sweep share.
type SweepSubmission struct {
	exchange
	NewBatchParams
	WaitParam
}

type sweepMapRequest struct {
	SweepSubmission
	sweep.MapParams
}

type sweepRulesRequest struct {
	SweepSubmission
	sweep.RulesParams
}

func (a *API) submitSweep(
	ctx context.Context,
	in SweepSubmission,
	ask func() (*sweep.Question, error),
) (*accepted[model.Sweep], error) {
	batch, err := in.batch(ctx)
	if err != nil {
		return nil, err
	}
	wait, release, err := a.hold(ctx, in.WaitParam)
	if err != nil {
		return nil, err
	}
	defer release()
	question, err := ask()
	if err != nil {
		return nil, err
	}
	id, err := a.Service.SubmitSweep(ctx, batch, question)
	if err != nil {
		return nil, err
	}
	a.Log.InfoContext(ctx, "sweep accepted", "sweep", id, "rows", question.Rows)
	found, err := a.Service.Sweep(ctx, id, wait)
	return &accepted[model.Sweep]{http.StatusAccepted, "/v1/sweeps/" + id, found}, err
}

func (a *API) sweepMap(ctx context.Context, in *sweepMapRequest) (*accepted[model.Sweep], error) {
	return a.submitSweep(ctx, in.SweepSubmission, func() (question *sweep.Question, err error) {
		query := in.request.URL.Query()
		if err := cmp.Or(sweep.RefuseEmpty(query), in.Check()); err != nil {
			return nil, err
		}
		in.AnyOrder = in.AnyOrder || givenBare(query, "any_order")
		err = a.withMap(ctx, in.exchange, func(terrain *sweep.Terrain) (err error) {
			question, err = a.checkMap(ctx, terrain, in.MapParams)
			return err
		})
		return question, err
	})
}

func (a *API) sweepRules(ctx context.Context, in *sweepRulesRequest) (*accepted[model.Sweep], error) {
	return a.submitSweep(ctx, in.SweepSubmission, func() (*sweep.Question, error) {
		query := in.request.URL.Query()
		if err := sweep.RefuseEmpty(query); err != nil {
			return nil, err
		}
		in.Misere = in.Misere || givenBare(query, "misere")
		return sweep.AskRules(in.RulesParams, a.MaxRows)
	})
}

// givenBare reports whether a query names a parameter with no value, which for a sweep's switch means true.
func givenBare(query url.Values, name string) bool { return query.Has(name) && query.Get(name) == "" }

func (a *API) previewMap(ctx context.Context, in *exchange) (*reply[sweep.Map], error) {
	var preview sweep.Map
	err := a.withMap(ctx, *in, func(terrain *sweep.Terrain) error {
		preview = terrain.Map()
		return a.download(ctx)
	})
	return replyWith(preview, err)
}

type listSweepsRequest struct {
	NameParam
	State model.BatchState `query:"state" enum:"running,done,cancelled"`
	SenderParam
	BatchFilterParams
	PageParams
}

func (a *API) listSweeps(ctx context.Context, in *listSweepsRequest) (*reply[model.Page[model.Sweep]], error) {
	filter, err := in.filter()
	if err != nil {
		return nil, err
	}
	filter.Name = in.Name
	filter.State = in.State
	filter.SubmittedBy = in.SubmittedBy
	return replyWith(a.Service.Sweeps(ctx, filter, in.Cursor, in.Limit))
}

type getSweepRequest struct {
	SweepParam
	WaitParam
}

func (a *API) getSweep(ctx context.Context, in *getSweepRequest) (*reply[model.Sweep], error) {
	wait, release, err := a.hold(ctx, in.WaitParam)
	if err != nil {
		return nil, err
	}
	defer release()
	return replyWith(a.Service.Sweep(ctx, in.ID, wait))
}
