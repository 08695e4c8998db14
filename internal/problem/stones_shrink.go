package problem

import (
	"iter"
	"slices"
)

// allSmall is how many of the smallest values are tried one by one for a lone heap, to find the very least that fails.
const allSmall = 1000

func (t stoneTest) smaller() []iter.Seq[content] {
	least := t.family.limits.leastHeap()
	dense := int64(fewSmall)
	if len(t.cases) == 1 && len(t.cases[0].games) == 1 && len(t.cases[0].games[0]) == 1 {
		dense = allSmall
	}
	return []iter.Seq[content]{
		t.fewerCases,
		t.varyCases(fewerGames),
		t.varyHeaps(shorterLists),
		t.varyMoves(shorterLists),
		t.lowerAllHeaps,
		t.varyHeaps(func(heaps []int64) iter.Seq[[]int64] { return lowerLists(heaps, least, dense) }),
		t.varyMoves(func(moves []int64) iter.Seq[[]int64] { return lowerLists(moves, 1, fewSmall) }),
	}
}

func (t stoneTest) fewerCases(yield func(content) bool) {
	for cases := range shorterLists(t.cases) {
		if !yield(stoneTest{t.family, cases}) {
			return
		}
	}
}

func fewerGames(c stoneCase, yield func(stoneCase) bool) bool {
	for games := range shorterLists(c.games) {
		if !yield(stoneCase{c.moves, games}) {
			return false
		}
	}
	return true
}

// lowerAllHeaps lowers the heaps together, since lowering one alone upsets the balance that makes a game lost.
func (t stoneTest) lowerAllHeaps(yield func(content) bool) {
	least := t.family.limits.leastHeap()
	changes := []func(_, heap int64) int64{
		func(_, heap int64) int64 { return max(heap%16, least) },
		func(_, heap int64) int64 { return max(heap/2, least) },
	}
	for _, ceiling := range lowerNumbers(t.largestHeap(), least, fewSmall) {
		changes = append(changes, func(_, heap int64) int64 { return min(heap, ceiling) })
	}
	for _, change := range changes {
		if !yield(t.withHeaps(change).withoutLongMoves()) {
			return
		}
	}
}

func (t stoneTest) largestHeap() (largest int64) {
	for _, c := range t.cases {
		for _, heaps := range c.games {
			largest = max(largest, slices.Max(heaps))
		}
	}
	return largest
}

// varyCases yields the test with each variant of each case. Vary stops and returns false as soon as yield does.
func (t stoneTest) varyCases(vary func(c stoneCase, yield func(stoneCase) bool) bool) iter.Seq[content] {
	return func(yield func(content) bool) {
		for i, c := range t.cases {
			yieldCase := func(variant stoneCase) bool {
				return yield(stoneTest{t.family, replaced(t.cases, i, variant)}.withoutLongMoves())
			}
			if !vary(c, yieldCase) {
				return
			}
		}
	}
}

// varyHeaps yields the test with each variant of each game's heaps.
func (t stoneTest) varyHeaps(vary func([]int64) iter.Seq[[]int64]) iter.Seq[content] {
	return t.varyCases(func(c stoneCase, yield func(stoneCase) bool) bool {
		for i, heaps := range c.games {
			for variant := range vary(heaps) {
				if !yield(stoneCase{c.moves, replaced(c.games, i, variant)}) {
					return false
				}
			}
		}
		return true
	})
}

// varyMoves yields the test with each variant of each case's moves.
func (t stoneTest) varyMoves(vary func([]int64) iter.Seq[[]int64]) iter.Seq[content] {
	return t.varyCases(func(c stoneCase, yield func(stoneCase) bool) bool {
		for moves := range vary(c.moves) {
			if t.family.limits.movesAscend {
				slices.Sort(moves)
			}
			if !yield(stoneCase{moves, c.games}) {
				return false
			}
		}
		return true
	})
}
