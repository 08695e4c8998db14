package placing

import (
	"context"
	"math/bits"
	"slices"
)

// Layout is where the placed castles stand, and how its game ends.
type Layout struct {
	Castles     []Point // in the order of the placed players
	Territories []int32 // in the given turn order
	Spread      int32   // the largest territory less the smallest, in the worst turn order that counts
}

// Table plays layouts on a site. It serves one goroutine, until its context ends.
type Table struct {
	*arena
	walker *walker // made by the first search
	isSpot []bool

	slant *slant // replaces the fields above where games are quicker one by one
}

// NewTable returns a table that plays on the site in whichever way is quicker.
func (s *Site) NewTable(ctx context.Context) *Table {
	if s.OneByOne() {
		return &Table{slant: s.newSlant(ctx, fastest())}
	}
	return &Table{arena: s.newArena(ctx, fastest())}
}

// OneByOne reports whether the spots of one placed castle are quicker to play singly than in lanes.
// Lanes pay while the spots are close together and their words fit the cache, or where dead ends leave little to
// play on.
func (s *Site) OneByOne() bool {
	const cachedCells = 1 << 17
	switch {
	case len(s.Placed) != 1:
		return false
	case s.deadEnds != nil:
		return s.Step > 1 && len(s.deadEnds.core) > s.claimed/8
	}
	return s.Step > 2 || s.claimed > cachedCells
}

// spread returns the largest count of a lane less the smallest.
func (a *arena) spread(lane int) int32 {
	least, most := a.players[0].counts[lane], a.players[0].counts[lane]
	for i := range a.players {
		least, most = min(least, a.players[i].counts[lane]), max(most, a.players[i].counts[lane])
	}
	return most - least
}

// judge plays up to 64 layouts in every turn order that counts, and returns the worst spread of each.
// It plays the given order last, so that the players' counts are left from that one.
func (t *Table) judge(layouts []int32) (spreads [Lanes]int32) {
	lanes := t.load(layouts)
	for _, order := range slices.Backward(t.orders) {
		t.play(order, lanes)
		for lane := range bits.Len64(lanes) {
			spreads[lane] = max(spreads[lane], t.spread(lane))
		}
	}
	return spreads
}

// judgeOne is judge for a single layout.
func (t *Table) judgeOne(castles []int32) (Layout, error) {
	l := Layout{Spread: t.judge(castles)[0]}
	for _, castle := range castles {
		l.Castles = append(l.Castles, t.point(castle))
	}
	for i := range t.players {
		l.Territories = append(l.Territories, t.players[i].counts[0])
	}
	return l, t.err
}
