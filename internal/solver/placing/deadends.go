package placing

import "cairn/internal/solver"

// deadEnds are the corridors that lead to no castle. Whoever claims the mouth of one
// gets all of it, so play can leave it out. In a maze, that is nearly every cell.
type deadEnds struct {
	weight []int32 // for each cell, 1 plus the number of dead-end cells behind it
	exit   []uint8 // of a cell in a dead end: one more than the number of the neighbour that leads out
	core   []int32 // the other cells
}

// findDeadEnds peels the dead ends off the ground, starting from their tips. It returns nil if they are too few
// to repay the cost of weighing every claim.
func findDeadEnds(m *Map, ground []int32) *deadEnds {
	d := &deadEnds{weight: solver.Make[int32](len(m.cells)), exit: solver.Make[uint8](len(m.cells))}
	for _, cell := range ground {
		d.weight[cell] = 1
	}
	peeled := 0
	for _, cell := range ground {
		for d.exit[cell] == 0 && m.cells[cell] == Open {
			ways := 0
			way := 0
			for i, next := range m.neighbours(cell) {
				if m.cells[next] != Wall && d.exit[next] == 0 {
					ways++
					way = i
				}
			}
			if ways != 1 {
				break
			}
			next := m.neighbours(cell)[way]
			d.exit[cell] = uint8(way + 1)
			d.weight[next] += d.weight[cell]
			cell = next
			peeled++
		}
	}
	if peeled < len(ground)/2 {
		return nil
	}
	d.core = make([]int32, 0, len(ground)-peeled)
	for _, cell := range ground {
		if d.exit[cell] == 0 {
			d.core = append(d.core, cell)
		}
	}
	return d
}

// reopen brings the way from a castle to the core back into play, for the games at hand.
func (a *arena) reopen(castle int32) {
	d := a.deadEnds
	cell := castle
	for fresh := a.weight[a.word(castle)] == 0; fresh; {
		next := a.neighbours(cell)[d.exit[cell]-1]
		fresh = a.weight[a.word(next)] == 0
		a.inPlay = append(a.inPlay, cell)
		a.weight[a.word(cell)] += d.weight[cell]
		a.weight[a.word(next)] -= d.weight[cell]
		cell = next
	}
}

// closeDeadEnds undoes reopen.
func (a *arena) closeDeadEnds() {
	for _, cell := range a.inPlay {
		word := a.word(cell)
		a.weight[word] = 0
		a.free[word] = 0
	}
	a.inPlay = append(a.inPlay[:0], a.deadEnds.core...)
	for _, cell := range a.inPlay {
		a.weight[a.word(cell)] = a.deadEnds.weight[cell]
	}
}
