package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"cairn/internal/postgres"
	"cairn/model"
)

// Length is what is known of how long a slice takes.
type Length string

// The lengths of a slice.
const (
	Short   Length = "short"   // reading it has shown that it is
	Unknown Length = "unknown" // only a try can tell
	Long    Length = "long"
	Suspect Length = "suspect" // it may be killing workers, and so runs alone
)

// Lengths lists them all, from the shortest.
var Lengths = []Length{Short, Unknown, Long, Suspect}

// Need is what a slice asks of a worker.
type Need struct {
	Skill  string // its kind of work, and then any detail after a slash
	Class  int    // MiB that a worker reserves for it
	Length Length
}

// args adds the need to a statement's arguments, and returns those.
func (n Need) args(arguments args) args {
	arguments["needs"] = n.Skill
	arguments["class"] = n.Class
	arguments["length"] = n.Length
	return arguments
}

// Line is where a slice waits. A worker claims from the lines for which it has a slot and memory.
type Line struct {
	Class    int            `json:"class"`
	Length   Length         `json:"length"`
	Priority model.Priority `json:"priority"`
}

func lineArgs(lines []Line, skills []string) args {
	return args{
		"classes":    column(lines, func(l Line) int { return l.Class }),
		"lengths":    column(lines, func(l Line) string { return string(l.Length) }),
		"priorities": column(lines, func(l Line) string { return string(l.Priority) }),
		"skills":     skills,
	}
}

// LinesWithWork returns those of some lines in which a worker with some skills could claim a slice.
func (s *Store) LinesWithWork(ctx context.Context, lines []Line, skills []string) ([]Line, error) {
	var withWork []Line
	err := s.Snapshot(ctx, func(tx *postgres.Tx) error {
		tx.KeepPlans()
		tx.AvoidSorting()
		query := tx.Queue(sql("lines_with_work"), lineArgs(lines, skills))
		postgres.Collect(query, &withWork, pgx.RowToStructByPos[Line])
		return nil
	})
	return withWork, err
}

// Claimable returns the need of each slice that could be claimed now, but no need more than so many times.
func (s *Store) Claimable(ctx context.Context, most int) ([]Need, error) {
	return postgres.All(ctx, s.DB, pgx.RowToStructByPos[Need], sql("claimable_needs"), args{"most": most})
}
