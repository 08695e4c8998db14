package placing

import "cairn/internal/solver"

// walker finds the cells within some number of steps on foot, by breadth-first search. Only walls block it.
type walker struct {
	*Map
	seen  []bool
	found []int32 // nearest first
}

func newWalker(m *Map) *walker {
	return &walker{Map: m, seen: solver.Make[bool](len(m.cells)), found: solver.Make[int32](m.OpenCells())[:0]}
}

// anyDistance is further than any walk.
const anyDistance = 1 << 30

// walk finds and returns the cells that are fewer than the given steps from any of the sources.
// It does not pass through cells that an earlier walk found.
func (w *walker) walk(steps int, sources ...int32) []int32 {
	first := len(w.found)
	for _, cell := range sources {
		w.visit(cell)
	}
	for next := first; steps > 1 && next < len(w.found); steps-- {
		next = w.stepFrom(next)
	}
	return w.found[first:]
}

// stepFrom adds the neighbours of found[first:]. It returns the index at which the added cells begin.
func (w *walker) stepFrom(first int) int {
	end := len(w.found)
	for _, cell := range w.found[first:end] {
		w.visit(cell - w.stride)
		w.visit(cell - 1)
		w.visit(cell + 1)
		w.visit(cell + w.stride)
	}
	return end
}

func (w *walker) visit(cell int32) {
	if !w.seen[cell] && w.cells[cell] != Wall {
		w.seen[cell] = true
		w.found = append(w.found, cell)
	}
}

// forget starts afresh.
func (w *walker) forget() {
	if len(w.found) > len(w.seen)/16 {
		clear(w.seen) // clearing all is quicker than clearing this many one by one
	} else {
		for _, cell := range w.found {
			w.seen[cell] = false
		}
	}
	w.found = w.found[:0]
}
