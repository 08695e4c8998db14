package api

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"cairn/internal/sweep"
	"cairn/model"
)

func (a *API) addSweepRoutes() {
	group := routeGroup{tag: "Sweeps", prefix: "/v1/sweeps"}

	op := group.submit("/map", "sweep-map", "Ask where the players of a map should start")
	takesMap(route(a, model.Submit, op, a.sweepMap))

	op = group.submit("/rules", "sweep-rules", "Ask which sets of moves have the longest cycles")
	route(a, model.Submit, op, a.sweepRules)

	op = routeGroup{tag: group.tag}.post("/v1/maps", "read-map", "Read a map as a sweep would, and store nothing")
	takesMap(route(a, model.Submit, op, a.previewMap))

	op = group.get("", "list-sweeps", "List sweeps, newest first")
	route(a, model.Read, op, a.listSweeps)

	op = group.get("/{id}", "get-sweep", "Get a sweep")
	route(a, model.Read, op, awaitByID(a, a.Service.Sweep))

	op = group.get("/{id}/map", "get-sweep-map", "Get a sweep's map with its fixed castles, to sweep it again")
	route(a, model.Read, op, rereading(a.getSweepMap))

	op = group.get("/{id}/rows", "list-rows", "List a sweep's finished rows by index")
	op.Description = "An export that may lack rows has the header Cairn-Partial, and a name that starts with partial."
	lists[model.Row](a, route(a, model.Read, op, rereading(a.listRows)))

	op = group.get("/{id}/rows/{index}/input", "get-row-input", "Get a row of a map sweep as a board")
	streams(route(a, model.Read, op, rereading(a.getRowInput)), "text/plain")

	op = group.get("/{id}/rows/{index}/board.png", "get-row-board", "Draw the game of a row of a map sweep")
	streams(route(a, model.Read, op, rereading(a.getRowBoard)), "image/png")

	op = group.get("/{id}/heat.png", "get-heat",
		"Draw a heat map of the cells that were played, or else the best layout")
	streams(route(a, model.Read, op, rereading(a.getHeat)), "image/png")

	op = group.post("/{id}/cancel", "cancel-sweep", "Stop what is pending")
	route(a, model.Submit, op, byID(a.Service.CancelSweep))

	op = group.post("/{id}/retry", "retry-sweep", "Run what failed or was cancelled")
	route(a, model.Submit, op, byID(a.Service.RetrySweep))

	op = group.delete("/{id}", "delete-sweep", "Cancel a sweep and forget it")
	route(a, model.Admin, op, a.deleteSweep)
}

func (a *API) deleteSweep(ctx context.Context, in *IDParam) (*struct{}, error) {
	return nil, a.Service.DeleteSweep(ctx, in.ID)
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

// submitSweep stores the question that ask returns, and waits for its answer if the request asks for that.
func (a *API) submitSweep(
	ctx context.Context, in SweepSubmission, ask func() (*sweep.Question, error),
) (*accepted[model.Sweep], error) {
	batch, err := in.batch(ctx)
	if err != nil {
		return nil, err
	}
	wait, release, err := a.acquireWait(ctx, in.WaitParam)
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
		err = a.withMap(ctx, in.exchange, in.Walls, func(terrain *sweep.Terrain) (err error) {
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

type listSweepsRequest struct {
	NameParam
	State model.BatchState `query:"state" enum:"running,done,cancelled"`
	NewestParams
}

func (a *API) listSweeps(ctx context.Context, in *listSweepsRequest) (*reply[model.Page[model.Sweep]], error) {
	return listNewest(ctx, in.Name, in.State, in.NewestParams, a.Service.Sweeps)
}
