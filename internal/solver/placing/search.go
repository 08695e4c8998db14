package placing

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"cairn/internal/solver"
)

// seededRandom gives the same numbers for a seed in every release, which the methods of rand.Rand do not promise.
type seededRandom struct{ *rand.PCG }

func (r seededRandom) below(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// others finds the cells within some steps of a layout's castles, leaving out the castle at index but.
func (w *walker) others(steps int, castles []int32, but int) {
	w.forget()
	w.walk(steps, slices.Delete(slices.Clone(castles), but, but+1)...)
}

// climb is one hill-climbing search for a fair layout.
type climb struct {
	*Table
	seededRandom
	castles   []int32
	orders    [][]int // turn orders; those that rule proposals out move towards the front
	proposals []int32
}

// A search first minimises the sum of the squared territories, which nearly every move changes.
// Only then does it minimise the spread, by which layouts are judged.
const (
	roughMoves = 40
	fineMoves  = 25
)

// Search returns the best layout of several placed castles that one seeded search finds. Where nobody is placed,
// there is only one.
func (t *Table) Search(seed, number uint64) (Layout, error) {
	if len(t.Placed) == 0 {
		return t.judgeOne(nil)
	}
	if t.walker == nil {
		t.walker = newWalker(t.Map)
		t.isSpot = solver.Make[bool](len(t.cells))
		for _, cell := range t.spots {
			t.isSpot[cell] = true
		}
	}
	c := climb{Table: t, seededRandom: seededRandom{rand.NewPCG(seed, number)}}
	c.scatterCastles()
	// The rough phase tries only two turn orders: the given one, and the last, which is about its reverse.
	c.orders = [][]int{t.orders[0], t.orders[len(t.orders)-1]}[:min(len(t.orders), 2)]
	c.improve(roughMoves*len(c.castles)/4, []int{2, 4, 8, 16, max(t.Width, t.Height) / t.Step}, t.sumOfSquares)
	c.orders = slices.Clone(t.orders)
	c.improve(fineMoves*len(c.castles)/4, []int{2, 4, 8}, func(lane int) int64 { return int64(t.spread(lane)) })
	return t.judgeOne(c.castles)
}

func (a *arena) sumOfSquares(lane int) (sum int64) {
	for i := range a.players {
		sum += int64(a.players[i].counts[lane]) * int64(a.players[i].counts[lane])
	}
	return sum
}

// scatterCastles starts from a random layout. If it finds none that satisfies the brief, it takes the site's fallback.
func (c *climb) scatterCastles() {
	for range 20 {
		c.castles = c.castles[:0]
		c.walker.forget()
		for range 50 * len(c.Placed) {
			if cell := c.spots[c.below(len(c.spots))]; !c.walker.seen[cell] {
				c.castles = append(c.castles, cell)
				if len(c.castles) == len(c.Placed) {
					return
				}
				c.walker.forget()
				c.walker.walk(c.Apart, c.castles...)
			}
		}
	}
	c.castles = slices.Clone(c.fallback)
}

// improve moves one castle at a time to the best of many nearby spots, if the layout is then no worse.
func (c *climb) improve(moves int, reaches []int, score func(lane int) int64) {
	_, best := c.best(c.castles, math.MaxInt64, score)
	for move := 0; move < moves && c.err == nil; move++ {
		c.propose(move%len(c.castles), reaches[c.below(len(reaches))])
		if lane, score := c.best(c.proposals, best, score); lane >= 0 {
			best = score
			copy(c.castles, c.proposals[lane*len(c.castles):])
		}
	}
}

// propose makes up to 64 layouts, in each of which one castle stands elsewhere.
func (c *climb) propose(moved, reach int) {
	c.walker.others(c.Apart, c.castles, moved)
	c.walker.visit(c.castles[moved])
	c.proposals = c.proposals[:0]
	from := c.point(c.castles[moved])
	for try := 0; try < 6*Lanes && len(c.proposals) < Lanes*len(c.castles); try++ {
		to := Point{from.X + (c.below(2*reach+1)-reach)*c.Step, from.Y + (c.below(2*reach+1)-reach)*c.Step}
		if to.X >= 0 && to.X < c.Width && to.Y >= 0 && to.Y < c.Height && c.isSpot[c.cell(to)] &&
			!c.walker.seen[c.cell(to)] {
			c.walker.visit(c.cell(to)) // so that it is not proposed twice
			c.proposals = append(c.proposals, c.castles...)
			c.proposals[len(c.proposals)-len(c.castles)+moved] = c.cell(to)
		}
	}
}

// best returns the lane of the layout whose worst score over the turn orders is lowest. A layout leaves play as
// soon as it scores over the limit, and if all do, the lane is -1.
func (c *climb) best(layouts []int32, limit int64, score func(lane int) int64) (lane int, lowest int64) {
	var worst [Lanes]int64
	lanes := c.load(layouts)
	for i := 0; i < len(c.orders) && lanes != 0; i++ {
		c.play(c.orders[i], lanes)
		before := lanes
		for rest := lanes; rest != 0; rest &= rest - 1 {
			lane := bits.TrailingZeros64(rest)
			worst[lane] = max(worst[lane], score(lane))
			if worst[lane] > limit {
				lanes &^= 1 << lane
			}
		}
		if lanes != before {
			c.orders[i/2], c.orders[i] = c.orders[i], c.orders[i/2]
		}
	}
	for lane = -1; lanes != 0; lanes &= lanes - 1 {
		if next := bits.TrailingZeros64(lanes); lane < 0 || worst[next] < lowest {
			lane = next
			lowest = worst[next]
		}
	}
	return lane, lowest
}
