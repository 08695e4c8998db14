package export

import (
	"strconv"
	"strings"

	"cairn/model"
)

// Batches returns the table of batches.
func Batches() Table[model.Batch] {
	return Table[model.Batch]{
		columns: []string{
			"id", "name", "state", "priority", "total", "pending", "solved", "failed", "invalid", "cancelled", "cached",
			"created_at", "finished_at", "solve_seconds", "labels", "submitted_by",
		},
		cells: func(b model.Batch) []string {
			cells := []string{b.ID, asText(model.Text(b.Name)), string(b.State), string(b.Priority)}
			c := b.Counts
			for _, n := range []int64{c.Total, c.Pending, c.Solved, c.Failed, c.Invalid, c.Cancelled, c.Cached} {
				cells = append(cells, strconv.FormatInt(n, 10))
			}
			return append(cells, timestamp(b.CreatedAt), timestamp(orZero(b.FinishedAt)), decimal(b.SolveSeconds),
				asText(strings.Join(b.Labels, ",")), asText(model.Text(b.SubmittedBy)))
		},
	}
}
