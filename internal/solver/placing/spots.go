package placing

import (
	"cmp"
	"slices"
)

// TrySpots puts the one placed castle on each spot in a range, and passes the layouts to take in order.
// A layout's slices are reused, so take must not keep them.
func (t *Table) TrySpots(from, to int, take func(Layout)) error {
	if t.slant != nil {
		return t.slant.trySpots(from, to, take)
	}
	spots := t.spots[from:to]
	var byColour [2][]try
	for i, cell := range spots {
		p := t.point(cell)
		colour := (p.X + p.Y) % 2
		diagonals := [2]int32{int32(p.X + p.Y), int32(p.X - p.Y)}
		byColour[colour] = append(byColour[colour], try{int32(i), cell, diagonals})
	}
	width := len(t.players) + 1
	ends := make([]int32, len(spots)*width) // for each spot its territories, and then its spread
	for _, tries := range byColour {
		inGroups(tries, func(group []try) {
			t.err = cmp.Or(t.err, t.ctx.Err())
			if t.err == nil {
				t.playGroup(group, ends, width)
			}
		})
	}
	if t.err != nil {
		return t.err
	}
	castle := make([]Point, 1)
	for i, cell := range spots {
		castle[0] = t.point(cell)
		take(Layout{castle, ends[i*width : (i+1)*width-1], ends[(i+1)*width-1]})
	}
	return nil
}

func (t *Table) playGroup(group []try, ends []int32, width int) {
	castles := make([]int32, len(group))
	for lane, each := range group {
		castles[lane] = each.cell
	}
	spreads := t.judge(castles)
	for lane, each := range group {
		end := ends[int(each.number)*width:][:width]
		for i := range t.players {
			end[i] = t.players[i].counts[lane]
		}
		end[len(t.players)] = spreads[lane]
	}
}

// try is a spot, and its coordinates along the two diagonals.
type try struct {
	number, cell int32
	along        [2]int32
}

// inGroups cuts spots of one colour into diamonds of 64. The waves from such a diamond reach a far cell in only
// eight different steps.
func inGroups(tries []try, take func([]try)) {
	if len(tries) <= Lanes {
		if len(tries) > 0 {
			take(tries)
		}
		return
	}
	least, most := tries[0].along, tries[0].along
	for _, each := range tries {
		for axis, n := range each.along {
			least[axis], most[axis] = min(least[axis], n), max(most[axis], n)
		}
	}
	longer := 0
	if most[1]-least[1] > most[0]-least[0] {
		longer = 1
	}
	slices.SortFunc(tries, func(a, b try) int {
		return cmp.Or(cmp.Compare(a.along[longer], b.along[longer]), cmp.Compare(a.along[1-longer], b.along[1-longer]))
	})
	half := (len(tries) + Lanes - 1) / Lanes / 2 * Lanes
	inGroups(tries[:half], take)
	inGroups(tries[half:], take)
}
