package api

import (
	"context"

	"cairn/internal/input"
	"cairn/model"
)

// SolverParams send a submission to a program of the operator's own.
type SolverParams struct {
	Solver string `query:"solver" doc:"A solver that GET /v1/solvers lists. The body, or each file of a form, is then one input for it, byte for byte."`
	Lines  bool   `query:"lines" doc:"With solver: each line that is not empty is an input."`
}

// addSolver has some options name the solver that a submission asks for, if it asks for one.
func (a *API) addSolver(ctx context.Context, in Submission, options *input.Options) error {
	query := in.request.URL.Query()
	if query.Has("lines") && query.Get("lines") == "" {
		return badParameter("lines", "expected true or false")
	}
	if !query.Has("solver") {
		if in.Lines {
			return badParameter("lines", "this needs a solver")
		}
		return nil
	}
	if !model.IsSolverName(in.Solver) {
		return badParameter("solver", model.SolverNameRule)
	}
	for _, name := range []string{"moves", "misere", "counted", "problem"} {
		if query.Has(name) {
			return badParameter(name, "this is for Cairn's own games, and cannot go with a solver")
		}
	}
	solver, err := a.Service.Solver(ctx, in.Solver)
	options.Solver = &solver
	options.Lines = in.Lines
	return err
}

// listSolvers gives them all in one page, since only the operator adds to them.
func (a *API) listSolvers(ctx context.Context, _ *struct{}) (*reply[model.Page[model.Solver]], error) {
	solvers, err := a.Service.Solvers(ctx)
	return replyWith(model.Page[model.Solver]{Data: solvers}, err)
}
