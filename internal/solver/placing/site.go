package placing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"cairn/internal/solver"
)

// Brief says whose castles to place, where they may stand, and how a layout is judged.
type Brief struct {
	Placed    []int // players, from 1 and ascending; the map has no castle of theirs
	Step      int   // x and y are multiples of it
	Clearance int   // no wall or edge is within so many cells
	Apart     int   // the least steps on foot to any other castle
	AnyOrder  bool  // the worst turn order counts
}

// Site is a map and a brief, ready to be played on by any number of goroutines.
type Site struct {
	*Map
	Brief
	// Stranded is two fixed castles that have no path between them, or nil if there is no such pair.
	Stranded []Point

	fixed    [][]int32 // the castles of each player
	spots    []int32   // where a castle may be placed, ascending
	claimed  int       // cells that have an owner when any game ends
	orders   [][]int   // the turn orders that count; the first is the given one
	deadEnds *deadEnds // nil if there are too few to matter
	fallback []int32   // a layout that keeps the brief, if several are placed

	turnedMap func() *turned // builds the turned map on its first call
}

// NoPlace is the error for a brief that no layout satisfies.
type NoPlace struct {
	Constraint string // "step", "clearance" or "apart"; empty if the map itself is too small
	Reason     string
}

func (e *NoPlace) Error() string { return e.Reason }

// Memory returns the most bytes that it takes to make the site and play that many layouts from one goroutine.
func (s *Site) Memory(layouts int64) int64 {
	const perCell, perLayout, perTileOfWave = 44, 96, 64
	bytes := perCell*int64(len(s.cells)) + perLayout*layouts + 1<<19
	for _, castles := range s.fixed {
		bytes += perTileOfWave * int64(min(4*len(castles), len(s.cells)/tileWords))
	}
	return bytes
}

// NewSite finds where castles may stand.
func NewSite(m *Map, b Brief) (*Site, error) { return NewSiteWithin(m, b, math.MaxInt) }

// NewSiteWithin is NewSite, but gives up looking for a layout that keeps the castles apart
// once it has walked over some number of cells. The site that it returns does not depend on that number.
func NewSiteWithin(m *Map, b Brief, maxWalked int) (*Site, error) {
	s := &Site{
		Map:       m,
		Brief:     b,
		fixed:     make([][]int32, len(m.Speeds)),
		orders:    turnOrders(len(m.Speeds), b.AnyOrder),
		turnedMap: sync.OnceValue(m.newTurned),
	}
	for cell, c := range m.cells {
		if c > '0' {
			s.fixed[c-'1'] = append(s.fixed[c-'1'], int32(cell))
		}
	}
	w := newWalker(m)
	castles := slices.Concat(s.fixed...)
	s.findGround(w, castles)
	s.claimed = len(w.found)
	if len(b.Placed) == 0 {
		return s, nil
	}
	s.spots = solver.Make[int32](s.claimed)[:0]
	for cell, seen := range w.seen {
		if seen && m.cells[cell] == Open {
			s.spots = append(s.spots, int32(cell))
		}
	}
	s.deadEnds = findDeadEnds(m, w.found)
	w.forget()
	if err := s.narrowSpots(w, castles); err != nil {
		return nil, err
	}
	if len(b.Placed) > 1 {
		separator := separator{Site: s, walker: w, maxWalked: maxWalked}
		layout, err := separator.findLayout()
		if err != nil {
			return nil, err
		}
		s.fallback = layout
	}
	return s, nil
}

// findGround leaves in the walker every cell that the castles can reach.
// If there are no castles, it leaves the largest connected region.
func (s *Site) findGround(w *walker, castles []int32) {
	for _, castle := range castles {
		if region := w.walk(anyDistance, castle); len(region) > 0 && castle != castles[0] && s.Stranded == nil {
			s.Stranded = []Point{s.point(castles[0]), s.point(castle)}
		}
	}
	if len(castles) > 0 {
		return
	}
	var largest []int32
	for cell := range s.cells {
		if region := w.walk(anyDistance, int32(cell)); len(region) > len(largest) {
			largest = region
		}
	}
	if len(largest) < len(w.found) {
		first := largest[0]
		w.forget()
		w.walk(anyDistance, first)
	}
}

// narrowSpots applies the constraints in turn. If one leaves too few spots, the error names it.
func (s *Site) narrowSpots(w *walker, castles []int32) error {
	if len(s.spots) < len(s.Placed) {
		reason := fmt.Sprintf("the map has %d open cells within reach, for %d to be placed",
			len(s.spots), len(s.Placed))
		return &NoPlace{Reason: reason}
	}
	cramped := s.nearWalls()
	w.walk(s.Apart, castles...)
	constraints := []struct {
		name, needs string
		refuses     func(cell int32) bool
	}{
		{
			name:    "clearance",
			needs:   fmt.Sprintf("have no wall or edge within a distance of %d", s.Clearance),
			refuses: func(cell int32) bool { return cramped != nil && cramped[cell] },
		},
		{
			name:  "step",
			needs: fmt.Sprintf("have an x and a y that are multiples of %d", s.Step),
			refuses: func(cell int32) bool {
				return s.Step > 1 && (s.point(cell).X%s.Step != 0 || s.point(cell).Y%s.Step != 0)
			},
		},
		{
			name:    "apart",
			needs:   fmt.Sprintf("are %d steps or more from every fixed castle", s.Apart),
			refuses: func(cell int32) bool { return w.seen[cell] },
		},
	}
	for _, c := range constraints {
		before := len(s.spots)
		s.spots = slices.DeleteFunc(s.spots, c.refuses)
		if len(s.spots) < len(s.Placed) {
			reason := fmt.Sprintf("of the %d cells that are otherwise allowed, %d %s", before, len(s.spots), c.needs)
			return &NoPlace{Constraint: c.name, Reason: reason}
		}
	}
	return nil
}

// nearWalls marks the cells that have a wall or an edge within the clearance. It widens the walls along the rows,
// and then along the columns.
func (s *Site) nearWalls() []bool {
	if s.Clearance == 0 {
		return nil
	}
	near := solver.Make[bool](len(s.cells))
	for cell, c := range s.cells {
		near[cell] = c == Wall
	}
	for _, step := range []int{1, int(s.stride)} {
		walls := slices.Clone(near)
		for _, backwards := range []bool{false, true} {
			since := make([]int, step) // the distance from the last wall, along each line
			for i := range walls {
				cell := i
				if backwards {
					cell = len(walls) - 1 - i
				}
				line := &since[cell%step]
				*line++
				if walls[cell] {
					*line = 0
				}
				near[cell] = near[cell] || *line <= s.Clearance
			}
		}
	}
	return near
}

// Spots returns how many cells a placed castle may stand on.
func (s *Site) Spots() int { return len(s.spots) }

// Orders returns how many turn orders a layout is judged by.
func (s *Site) Orders() int { return len(s.orders) }

// SpotAt returns the number of the first spot that is at a point or after it.
func (s *Site) SpotAt(p Point) int {
	i, _ := slices.BinarySearchFunc(s.spots, s.cell(p), cmp.Compare)
	return i
}

// maxPermuted is the most players for whom every turn order is tried. With more, only the rotations are tried.
const maxPermuted = 5

// turnOrders returns the given turn order, followed by the others that count if all is set. Players count from 0.
func turnOrders(players int, all bool) [][]int {
	orders := [][]int{{}}
	for player := range players {
		var longer [][]int
		for _, order := range orders {
			for at := player; at == player || at >= 0 && all && players <= maxPermuted; at-- {
				longer = append(longer, slices.Insert(slices.Clone(order), at, player))
			}
		}
		orders = longer
	}
	for first := 1; all && players > maxPermuted && first < players; first++ {
		orders = append(orders, slices.Concat(orders[0][first:], orders[0][:first]))
	}
	return orders
}
