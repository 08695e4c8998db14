package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
)

// DeploymentID returns a name that is unique to this database, even among its restored copies.
func (s *Store) DeploymentID(ctx context.Context) (string, error) {
	type deployment struct {
		ID       string
		HasMoved bool
	}
	found, err := postgres.One(ctx, s.DB, pgx.RowToStructByPos[deployment], sql("deployment"), nil)
	if err != nil || !found.HasMoved {
		return found.ID, err
	}
	if _, err := postgres.Exec(ctx, s.DB, sql("adopt_deployment"), nil); err != nil {
		return "", err
	}
	found, err = postgres.One(ctx, s.DB, pgx.RowToStructByPos[deployment], sql("deployment"), nil)
	return found.ID, err
}

// LeadMaintenance reports whether a process is the one to run the background loops, for a term from now.
// A process takes over at once from one of lower fitness.
func (s *Store) LeadMaintenance(ctx context.Context, process string, fitness int, term time.Duration) (bool, error) {
	arguments := args{"process": process, "fitness": fitness, "term": term}
	renewed, err := postgres.Exec(ctx, s.DB, sql("lead_maintenance"), arguments)
	return renewed > 0, err
}

// ResignMaintenance lets another process take the background loops over at once.
func (s *Store) ResignMaintenance(ctx context.Context, process string) error {
	_, err := postgres.Exec(ctx, s.DB, sql("resign_maintenance"), args{"process": process})
	return err
}
