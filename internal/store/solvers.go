package store

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

const anySolver = "solvers/"

// SolverSkill returns the skill of a worker that offers a solver of the operator's own.
func SolverSkill(name string) string { return anySolver + name }

// SolverOf is the inverse of [SolverSkill]. It returns the empty string for any other skill.
func SolverOf(skill string) string {
	if name, found := strings.CutPrefix(skill, anySolver); found {
		return name
	}
	return ""
}

// AddSolver records a solver unless its name is taken, and returns what is recorded under that name.
func (s *Store) AddSolver(ctx context.Context, solver model.Solver) (model.Solver, error) {
	arguments := args{"name": solver.Name, "file_hash": solver.SHA256, "memory_bytes": solver.MemoryBytes}
	if _, err := postgres.Exec(ctx, s.DB, sql("add_solver"), arguments); err != nil {
		return model.Solver{}, err
	}
	return s.Solver(ctx, solver.Name)
}

// Solver returns the solver of a name, without its workers.
func (s *Store) Solver(ctx context.Context, name string) (model.Solver, error) {
	solver, err := postgres.One(ctx, s.DB, pgx.RowToStructByPos[model.Solver], sql("solvers"), args{"name": name})
	return solver, orNotFound(err, "no worker has ever offered the solver %s", name)
}

// Solvers returns every solver that was ever offered, in order of their names, with the workers that offer it now.
func (s *Store) Solvers(ctx context.Context) ([]model.Solver, error) {
	solvers, err := postgres.All(ctx, s.DB, pgx.RowToStructByPos[model.Solver], sql("solvers"), args{"name": nil})
	if err != nil {
		return nil, err
	}
	workers, err := s.Workers(ctx)
	for i, solver := range solvers {
		for _, w := range workers {
			if slices.Contains(w.Skills, SolverSkill(solver.Name)) {
				solvers[i].Workers = append(solvers[i].Workers, w.ID)
			}
		}
	}
	return solvers, err
}
