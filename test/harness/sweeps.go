package harness

import (
	"net/http"

	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
)

// Map returns a square board of some shape, on which player 1 has a castle and player 2 has none.
func Map(shape string, side int, seed uint64) string {
	b := shapes.New(shape, side, side, seed)
	b.Speeds = []int64{1, 1}
	for _, row := range b.Grid {
		for x, cell := range row {
			if cell > '1' {
				row[x] = '.'
			}
		}
	}
	return string(b.Text())
}

// Ask submits a sweep. The question is its kind and its query, as in "rules?max_move=9".
func (a *API) Ask(question, body string, headers ...string) model.Sweep {
	a.t.Helper()
	return Decode[model.Sweep](a.Post("/v1/sweeps/"+question, body, headers...), http.StatusAccepted)
}

// Sweep returns a sweep as it is now.
func (a *API) Sweep(id string) model.Sweep {
	a.t.Helper()
	return Decode[model.Sweep](a.Get("/v1/sweeps/"+id), http.StatusOK)
}

// FinishSweep returns a sweep once it has finished.
func (a *API) FinishSweep(s model.Sweep) model.Sweep {
	a.t.Helper()
	Eventually(a.t, "the sweep finishes", func() bool {
		s = Decode[model.Sweep](a.Get("/v1/sweeps/"+s.ID+"?wait=2s"), http.StatusOK)
		return s.Finished()
	})
	return s
}

// Rows returns all of a sweep's finished rows, as JSON lines.
func (a *API) Rows(id string) string {
	a.t.Helper()
	return a.Get("/v1/sweeps/" + id + "/rows?format=ndjson").Expect(http.StatusOK).Body
}
