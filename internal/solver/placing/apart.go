package placing

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// spreader looks for a first layout whose castles are far enough apart.
// From a random start, it moves each castle in turn as far from the others as it can.
type spreader struct {
	*Site
	walker  *walker
	castles []int32

	walked, maxWalked int // cells that its walks have found, and how many they may
}

// findLayout returns a cell for each placed castle, or a [NoPlace].
func (s *spreader) findLayout() ([]int32, error) {
	random := dice{rand.NewPCG(0, 0)}
	s.castles = make([]int32, len(s.Placed))
	starts := max(min(20_000_000/(s.claimed*len(s.castles)), 300), 1)
	for range starts {
		for i := range s.castles {
			s.castles[i] = s.spots[random.below(len(s.spots))]
		}
		found, err := s.spread()
		if err != nil {
			return nil, err
		}
		if found {
			return s.castles, nil
		}
	}
	return nil, s.refusal("found no way", "")
}

func (s *spreader) refusal(finding, limit string) error {
	return &NoPlace{"apart", fmt.Sprintf("%s to keep %d castles %d steps from each other%s; ask for fewer steps",
		finding, len(s.castles), s.Apart, limit)}
}

// spread gives each castle a few turns, and reports whether they end up far enough apart.
// It returns an error if there is no point in another start.
func (s *spreader) spread() (found bool, err error) {
	const turnsEach = 4
	content := 0 // castles in a row that had no need to move
	for turn := range turnsEach * len(s.castles) {
		i := turn % len(s.castles)
		if !s.crowded(i) {
			content++
			if content == len(s.castles) {
				return true, nil
			}
			continue
		}
		content = 0
		if s.walked > s.maxWalked {
			return false, s.refusal("found no way", ", within the limit on that search")
		}
		farthest, hopeless := s.farthestFromOthers(i)
		if hopeless {
			return false, s.refusal("there is no way", "")
		}
		s.castles[i] = farthest
	}
	return false, nil
}

// crowded reports whether another castle is too close to one.
func (s *spreader) crowded(i int) bool {
	// No walk is shorter than on an empty map, so most castles need none.
	from := s.point(s.castles[i])
	suspects := slices.DeleteFunc(s.castlesBut(i), func(other int32) bool {
		to := s.point(other)
		return max(from.X-to.X, to.X-from.X)+max(from.Y-to.Y, to.Y-from.Y) >= s.Apart
	})
	if len(suspects) == 0 {
		return false
	}
	w := s.walker
	reached := func(cell int32) bool { return w.seen[cell] }
	w.forget()
	w.visit(s.castles[i])
	next := 0
	for steps := 1; steps < s.Apart && next < len(w.found) && !slices.ContainsFunc(suspects, reached); steps++ {
		next = w.stepFrom(next)
	}
	s.walked += len(w.found)
	return slices.ContainsFunc(suspects, reached)
}

// farthestFromOthers returns the spot that is farthest from all castles but one.
//
// It may also prove that no layout exists. Suppose that every spot is less than half of Apart from one of those others.
// There is one castle more than they are, so any layout has two near the same one, and those two are too close.
func (s *spreader) farthestFromOthers(i int) (spot int32, hopeless bool) {
	w := s.walker
	w.forget()
	for _, other := range s.castlesBut(i) {
		w.visit(other)
	}
	near := len(w.found) // how many cells are less than half of Apart away
	next := 0
	for steps := 1; next < len(w.found); steps++ {
		next = w.stepFrom(next)
		if 2*steps < s.Apart {
			near = len(w.found)
		}
	}
	s.walked += len(w.found)

	if unreached := slices.IndexFunc(s.spots, func(cell int32) bool { return !w.seen[cell] }); unreached >= 0 {
		return s.spots[unreached], false
	}
	last := len(w.found) - 1
	for !s.isSpot(w.found[last]) {
		last-- // the walk began on spots, so it meets one
	}
	return w.found[last], last < near
}

func (s *spreader) castlesBut(i int) []int32 { return slices.Delete(slices.Clone(s.castles), i, i+1) }

func (s *spreader) isSpot(cell int32) bool {
	_, found := slices.BinarySearch(s.spots, cell)
	return found
}
