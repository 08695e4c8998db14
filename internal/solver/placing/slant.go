package placing

import (
	"context"
	"slices"
)

// slant plays one game at a time, on a map that is turned by 45 degrees. It serves one goroutine.
//
// A wave on open ground is a diamond, whose sides then run along the rows and columns, and fill a whole line of each
// square that they cross. Every step changes colour, as on a chessboard, and each colour has squares of its own.
type slant struct {
	*Site
	*turned
	kernels
	ctx context.Context

	squares [2][]square // by colour
	reached [2][]int32  // the squares that are fresh during a step
	fronts  []front     // by player
}

// turned is a map in squares, with all its ground free.
type turned struct {
	start        [2][]square // by colour
	across, down int32       // the offsets from a square to its neighbours
}

// front is a player's waves on both colours, and its cells so far.
type front struct {
	waves     [2]wave
	territory int32
}

func (s *Site) newSlant(ctx context.Context, k kernels) *slant {
	b := &slant{Site: s, turned: s.turnedMap(), kernels: k, ctx: ctx, fronts: make([]front, len(s.Speeds))}
	for colour, squares := range b.start {
		b.squares[colour] = make([]square, len(squares))
		b.reached[colour] = make([]int32, len(squares)+1)
	}
	return b
}

// newTurned lays the squares out along the rows of the map, so that even a thin map takes memory in proportion
// to its cells.
func (m *Map) newTurned() *turned {
	stride := int32(m.Width/(2*squareSide) + 4)
	t := &turned{across: stride + 1, down: -stride}
	for colour := range t.start {
		t.start[colour] = make([]square, (m.Height/squareSide+6)*int(t.across))
	}
	for y := range m.Height {
		for x, c := range m.Row(y) {
			if c != Wall {
				colour, at, word, bit := t.locate(Point{x, y})
				t.start[colour][at].free[word] |= bit
			}
		}
	}
	return t
}

// locate returns where a cell is on the turned map: its colour, its square, and its word and bit in that square.
func (t *turned) locate(p Point) (colour int, at int32, word int, bit uint64) {
	const margin = 2
	column := (p.X + p.Y) >> 1
	row := (p.X - p.Y) >> 1
	colour = (p.X + p.Y) & 1
	at = int32(column>>4+margin)*t.across + int32(row>>4)*t.down
	return colour, at, row >> 2 & 3, 1 << (row&3*squareSide + column&15)
}

func (b *slant) trySpots(from, to int, take func(Layout)) error {
	l := Layout{Castles: make([]Point, 1), Territories: make([]int32, len(b.fronts))}
	for _, castle := range b.spots[from:to] {
		l.Castles[0] = b.point(castle)
		l.Spread = 0
		for _, order := range slices.Backward(b.orders) { // so that the given one leaves its territories
			if err := b.ctx.Err(); err != nil {
				return err
			}
			b.setUp(castle)
			b.play(slices.Clone(order))
			for i := range b.fronts {
				l.Territories[i] = b.fronts[i].territory
			}
			l.Spread = max(l.Spread, slices.Max(l.Territories)-slices.Min(l.Territories))
		}
		take(l)
	}
	return nil
}

func (b *slant) setUp(placed int32) {
	copy(b.squares[0], b.start[0])
	copy(b.squares[1], b.start[1])
	for i, castles := range b.fixed {
		if i+1 == b.Placed[0] {
			castles = []int32{placed}
		}
		var reached [2]int
		for _, castle := range castles {
			var cells tile
			colour, at, word, bit := b.locate(b.point(castle))
			cells[word] = bit
			reached[colour] = claim(b.squares[colour], b.reached[colour], reached[colour], at, &cells)
		}
		b.fronts[i].territory = 0
		b.take(&b.fronts[i], reached)
	}
}

// play gives some players their turns until only one can move. What is free by then will go to that one.
func (b *slant) play(moving []int) {
	for turn := 0; len(moving) > 1; turn %= len(moving) {
		if b.advance(&b.fronts[moving[turn]], b.Speeds[moving[turn]]) {
			turn++
		} else {
			moving = slices.Delete(moving, turn, turn+1)
		}
	}
	free := int32(b.claimed)
	for i := range b.fronts {
		free -= b.fronts[i].territory
	}
	b.fronts[moving[0]].territory += free
}

// advance takes a player's turn, and reports whether it may have another.
func (b *slant) advance(f *front, steps int64) bool {
	for ; steps > 0; steps-- {
		var reached [2]int
		if w := &f.waves[1]; len(w.at) > 0 {
			reached[0] = b.spreadOn(w, b.squares[0], b.reached[0], b.across, b.down)
		}
		if w := &f.waves[0]; len(w.at) > 0 {
			reached[1] = b.spreadBack(w, b.squares[1], b.reached[1], -b.across, -b.down)
		}
		b.take(f, reached)
		if reached == [2]int{} {
			return false
		}
	}
	return true
}

// take makes the fresh cells a player's waves. reached has the number of squares that hold some, by colour.
func (b *slant) take(f *front, reached [2]int) {
	for colour, n := range reached {
		w := &f.waves[colour]
		w.resize(n)
		if n > 0 {
			copy(w.at, b.reached[colour])
			f.territory += b.collect(w, b.squares[colour])
		}
	}
}
