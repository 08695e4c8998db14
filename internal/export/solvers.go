package export

import (
	"strings"

	"cairn/model"
)

// Solvers returns the table of the operator's own solvers.
func Solvers() Table[model.Solver] {
	return Table[model.Solver]{
		columns: []string{"name", "sha256", "memory_bytes", "created_at", "workers"},
		cells: func(s model.Solver) []string {
			workers := asText(strings.Join(s.Workers, " "))
			return []string{asText(s.Name), s.SHA256, whole(s.MemoryBytes), timestamp(s.CreatedAt), workers}
		},
	}
}
