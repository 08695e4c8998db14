package api

import (
	"cmp"
	"context"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/export"
	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/jobs"
	"cairn/model"
)

func (a *API) addHistoryRoutes() {
	group := routeGroup{tag: "History", prefix: "/v1"}

	op := group.get("/results", "list-results", "List solved jobs, newest first")
	lists[model.Job](a, route(a, model.Read, op, a.listResults))

	op = group.get("/stats", "get-stats", "Count wins and ties")
	route(a, model.Read, op, a.getStats)

	op = group.get("/items", "find-items", "Find items in all batches, newest batch first")
	lists[model.Item](a, route(a, model.Read, op, a.findItems))

	op = group.get("/feed", "get-feed", "Follow items as they end")
	route(a, model.Read, op, a.getFeed)
}

// FilterParams pick results.
type FilterParams struct {
	Game   gameName       `query:"game"`
	Winner int            `query:"winner" minimum:"1" maximum:"9" doc:"A player among the winners."`
	Tie    optional[bool] `query:"tie" doc:"Whether the win is shared."`
	Batch  string         `query:"batch" doc:"The results of this batch's solved items."`
	LabelParam
	Players  int             `query:"players" minimum:"1" maximum:"9" doc:"Boards with this many players."`
	MinCells optional[int64] `query:"min_cells" minimum:"0" doc:"Boards with at least this many cells."`
	MaxCells optional[int64] `query:"max_cells" minimum:"0" doc:"Boards with at most this many cells."`
	Moves    string          `query:"moves" doc:"Stone games with exactly these moves, such as 1,3,4 or 1..5; any for Nim."`
	Misere   optional[bool]  `query:"misere" doc:"Stone games under misere, or normal, play."`
	Solver   string          `query:"solver" doc:"The custom games that this solver answered."`
	Since    string          `query:"since" doc:"Solved at or after this RFC 3339 time, or UTC date."`
	Until    string          `query:"until" doc:"Solved before this RFC 3339 time, or UTC date."`
}

func (p FilterParams) filter() (f jobs.Filter, err error) {
	f = jobs.Filter{
		Game: string(p.Game), Winner: p.Winner, Tie: p.Tie.pointer(), Batch: p.Batch, Labels: p.Labels,
		Players: p.Players, MinCells: p.MinCells.pointer(), MaxCells: p.MaxCells.pointer(), Misere: p.Misere.pointer(),
	}
	if p.Solver != "" && !model.IsSolverName(p.Solver) {
		return f, badParameter("solver", model.SolverNameRule)
	}
	f.Solver = p.Solver
	if p.Moves != "" {
		moves, err := input.ParseMoves(p.Moves)
		if err != nil {
			return f, badParameter("moves", err)
		}
		f.Moves = game.MovesOf(moves)
	}
	if f.Since, err = parseTime("since", p.Since); err != nil {
		return f, err
	}
	f.Until, err = parseTime("until", p.Until)
	return f, err
}

// gameName is a parameter that names a type of game.
type gameName string

func (gameName) Schema(huma.Registry) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, t := range game.All {
		schema.Enum = append(schema.Enum, t.Name)
	}
	schema.PrecomputeMessages()
	return schema
}

type listResultsRequest struct {
	FilterParams
	ListParams
}

func (a *API) listResults(ctx context.Context, in *listResultsRequest) (*huma.StreamResponse, error) {
	filter, err := in.filter()
	if err != nil {
		return nil, err
	}
	fetch := func(cursor string, limit int) (model.Page[model.Job], error) {
		return a.Service.Results(ctx, filter, cursor, limit)
	}
	return list(ctx, a, in.ListParams, "results", export.Results(), fetch)
}

type statsRequest struct {
	FilterParams
	GroupBy model.GroupBy `query:"group_by" enum:"day,game,players,moves" doc:"Adds groups, which limit and cursor page. Days are UTC."`
	Top     int           `query:"top" minimum:"1" maximum:"1000" doc:"With group_by: only this many groups, the largest first, in one page. It overrides limit."`
	PageParams
}

func (a *API) getStats(ctx context.Context, in *statsRequest) (*reply[model.Stats], error) {
	filter, err := in.filter()
	if err != nil {
		return nil, err
	}
	if in.Top > 0 && (in.GroupBy == "" || in.Cursor != "") {
		return nil, badParameter("top", "it needs group_by, and takes no cursor")
	}
	query := jobs.StatsQuery{
		Filter:       filter,
		GroupBy:      in.GroupBy,
		LargestFirst: in.Top > 0,
		Cursor:       in.Cursor,
		Limit:        cmp.Or(in.Top, in.Limit),
	}
	return replyWith(a.Service.Stats(ctx, query))
}
