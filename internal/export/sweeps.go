package export

import (
	"strings"

	"cairn/model"
)

// Sweeps returns the table of sweeps.
func Sweeps() Table[model.Sweep] {
	columns := []string{
		"id", "name", "kind", "hash", "state", "priority", "cached",
		"total", "pending", "solved", "failed", "cancelled",
		"created_at", "finished_at", "solve_seconds", "labels", "submitted_by",
	}
	return Table[model.Sweep]{columns, func(s model.Sweep) []string {
		cells := []string{
			s.ID,
			asText(model.Text(s.Name)),
			s.Kind,
			s.Hash,
			string(s.State),
			string(s.Priority),
			cell(s.Cached),
		}
		c := s.Counts
		for _, n := range []int64{c.Total, c.Pending, c.Solved, c.Failed, c.Cancelled} {
			cells = append(cells, whole(n))
		}
		return append(cells, timestamp(s.CreatedAt), timestamp(orZero(s.FinishedAt)), decimal(s.SolveSeconds),
			asText(strings.Join(s.Labels, ",")), asText(model.Text(s.SubmittedBy)))
	}}
}

// Rows returns the table of a sweep's rows. That of a map sweep has columns only for the players that it has.
func Rows(options model.SweepOptions) Table[model.Row] {
	if options.MapOptions == nil {
		return Table[model.Row]{[]string{"index", "moves", "start", "period"}, func(r model.Row) []string {
			if r.Period == nil {
				return []string{whole(r.Index), list(r.Moves), "", ""}
			}
			return []string{whole(r.Index), list(r.Moves), whole(*r.Start), whole(*r.Period)}
		}}
	}
	columns := []string{"index"}
	for _, player := range options.Place {
		columns = append(columns, "x_"+whole(player), "y_"+whole(player))
	}
	for player := range options.Speeds {
		columns = append(columns, "territory_"+whole(player+1))
	}
	return Table[model.Row]{append(columns, "unclaimed", "unfairness"), func(r model.Row) []string {
		cells := []string{whole(r.Index)}
		for _, c := range r.Castles {
			cells = append(cells, whole(c.X), whole(c.Y))
		}
		for _, territory := range r.Territories {
			cells = append(cells, whole(territory))
		}
		return append(cells, whole(r.Unclaimed), decimal(r.Unfairness))
	}}
}
