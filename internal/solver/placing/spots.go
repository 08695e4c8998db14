package placing

import (
	"cmp"
	"slices"

	"cairn/internal/solver/expansion"
)

// TrySpots puts the one placed castle on each of some spots, and passes the layouts on in order. take must not keep one.
func (t *Table) TrySpots(from, to int, take func(Layout)) error {
	spots := t.spots[from:to]
	var byColour [2][]try
	for i, cell := range spots {
		p := t.point(cell)
		byColour[(p.X+p.Y)%2] = append(byColour[(p.X+p.Y)%2], try{int32(i), cell, [2]int32{int32(p.X + p.Y), int32(p.X - p.Y)}})
	}
	width := len(t.players) + 1
	ends := make([]int32, len(spots)*width) // for each spot its territories, and then its spread
	end := func(each try) []int32 { return ends[int(each.number)*width:][:width] }
	for _, tries := range byColour {
		inGroups(tries, func(group []try) {
			switch t.err = cmp.Or(t.err, t.ctx.Err()); {
			case t.err != nil:
			case t.groupsAlone > 0:
				t.groupsAlone--
				t.playAlone(group, end)
			default:
				t.playTogether(group, end)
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

// Spots that lie far apart share little. Once a game in a lane has looked at a tile for every few cells
// of the map, the ordinary solver is quicker, and it gets the next groups.
const (
	cellsForATile = 3
	aloneStretch  = 7
)

func (t *Table) playTogether(group []try, end func(try) []int32) {
	castles, before := make([]int32, len(group)), t.work
	for lane, each := range group {
		castles[lane] = each.cell
	}
	spreads := t.judge(castles)
	for lane, each := range group {
		for i := range t.players {
			end(each)[i] = t.players[i].counts[lane]
		}
		end(each)[len(t.players)] = spreads[lane]
	}
	if len(t.orders) == 1 && len(group) > Lanes/2 && (t.work-before)*cellsForATile > len(group)*t.claimed {
		t.groupsAlone = aloneStretch
	}
}

func (t *Table) playAlone(group []try, end func(try) []int32) {
	t.board.Limit = t.Memory(0) // of which it takes a fortieth
	for _, each := range group {
		t.board.Begin(expansion.Header{Rows: t.Height, Cols: t.Width, Speeds: t.Speeds})
		for y, castle := 0, t.point(each.cell); y < t.Height; y++ {
			row := t.Row(y)
			if y == castle.Y {
				row = slices.Clone(row)
				row[castle.X] = byte('0' + t.Placed[0])
			}
			t.board.Row(row)
		}
		var result expansion.Result
		if result, t.err = t.board.Solve(t.ctx); t.err != nil {
			return
		}
		for i, territory := range result.Territories {
			end(each)[i] = int32(territory)
		}
		end(each)[len(t.players)] = int32(slices.Max(result.Territories) - slices.Min(result.Territories))
	}
}

// try is a spot, and its place along the two diagonals.
type try struct {
	number, cell int32
	along        [2]int32
}

// inGroups cuts spots of one colour into diamonds of 64. The waves from such a diamond reach a far cell in only eight different steps.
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
