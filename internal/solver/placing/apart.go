package placing

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// separator looks for a first layout whose castles are far enough apart.
// From a random start, it moves each castle in turn as far from the others as it can.
type separator struct {
	*Site
	walker  *walker
	castles []int32

	walked, maxWalked int // how many cells its walks have found, and how many they may find
}

// findLayout returns a cell for each placed castle, or a [NoPlace].
func (s *separator) findLayout() ([]int32, error) {
	random := seededRandom{rand.NewPCG(0, 0)}
	s.castles = make([]int32, len(s.Placed))
	starts := max(min(20_000_000/(s.claimed*len(s.castles)), 300), 1)
	for range starts {
		for i := range s.castles {
			s.castles[i] = s.spots[random.below(len(s.spots))]
		}
		found, err := s.separate()
		if err != nil {
			return nil, err
		}
		if found {
			return s.castles, nil
		}
	}
	return nil, s.refusal("found no way", "")
}

func (s *separator) refusal(finding, limit string) error {
	return &NoPlace{"apart", fmt.Sprintf("%s to keep %d castles %d steps from each other%s; ask for fewer steps",
		finding, len(s.castles), s.Apart, limit)}
}

// separate gives each castle a few turns, and reports whether they end up far enough apart.
// It returns an error if there is no point in another start.
func (s *separator) separate() (found bool, err error) {
	const turnsEach = 4
	settled := 0 // consecutive castles that had no need to move
	for turn := range turnsEach * len(s.castles) {
		i := turn % len(s.castles)
		if !s.crowded(i) {
			settled++
			if settled == len(s.castles) {
				return true, nil
			}
			continue
		}
		settled = 0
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

// crowded reports whether another castle is too close to castle i.
func (s *separator) crowded(i int) bool {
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
// It may also prove that no layout exists. Suppose that every spot is less than half of Apart from one of the
// other n-1 castles. Then any layout of n castles has two near the same one of those, and they are too close.
func (s *separator) farthestFromOthers(i int) (spot int32, hopeless bool) {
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

func (s *separator) castlesBut(i int) []int32 { return slices.Delete(slices.Clone(s.castles), i, i+1) }

func (s *separator) isSpot(cell int32) bool {
	_, found := slices.BinarySearch(s.spots, cell)
	return found
}
