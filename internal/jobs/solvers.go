package jobs

import (
	"context"
	"strings"

	"cairn/model"
)

// Solvers returns every solver of the operator's own that a worker has ever offered.
func (s *Service) Solvers(ctx context.Context) ([]model.Solver, error) { return s.store.Solvers(ctx) }

// Solver returns the solver that a submission names. The refusal of an unknown one lists those that are known.
func (s *Service) Solver(ctx context.Context, name string) (model.Solver, error) {
	solver, unknown := s.store.Solver(ctx, name)
	if model.CodeOf(unknown) != model.NotFound {
		return solver, unknown
	}
	solvers, err := s.store.Solvers(ctx)
	if err != nil {
		return model.Solver{}, err
	}
	var names []string
	for _, known := range solvers {
		names = append(names, known.Name)
	}
	advice := "the known ones are " + strings.Join(names, ", ")
	if len(names) == 0 {
		advice = "none is known until a worker starts with --solver NAME=PATH"
	}
	return model.Solver{}, model.Errorf(model.InvalidParameter, "solver: %v; %s", unknown, advice)
}
