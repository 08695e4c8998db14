package problem

import (
	"context"
	"math/rand/v2"
	"slices"

	"cairn/internal/game"
	"cairn/model"
)

// If the input gives the moves, a right program works through every heap of every case. The judges' own tests do not
// reach all limits at once, or no such program would be in time. So a test has only a few cases with large heaps.
const (
	largeHeap  = 1000
	largeCases = 3
)

// usualCases is how many cases a test has at most, if the judge states no limit.
const usualCases = 20

// scale gives the size of a test: its cases, the games and moves of each, the heaps of each game, and its largest heap
// and move.
type scale struct{ cases, games, heaps, moves, heap, move int64 }

// fit returns the scale within the problem's limits.
func (f *stoneFamily) fit(s scale) scale {
	l := f.limits
	within := func(n, most int64) int64 { return max(min(n, most), 1) }
	s.heap = within(s.heap, l.heap)
	s.move = within(s.move, min(l.move, l.heap))
	s.moves = within(s.moves, min(l.moves, s.move))
	s.games = within(s.games, l.games)
	s.heaps = within(s.heaps, l.heaps)
	s.cases = within(s.cases, l.cases)
	if l.cases == unstated {
		s.cases = min(s.cases, usualCases)
	}
	if l.allHeaps > 0 {
		s.cases = within(s.cases, l.allHeaps/s.heaps)
	}
	if f.layout.has(moveList) && s.heap > largeHeap {
		s.cases = min(s.cases, largeCases)
	}
	return s
}

// draw returns a test of random numbers. For each list, count is given the length in the scale, and picks the real one.
func (f *stoneFamily) draw(r *rand.Rand, s scale, count func(int64) int64) stoneTest {
	s = f.fit(s)
	least := f.limits.leastHeap()
	t := stoneTest{f, make([]stoneCase, count(s.cases))}
	for i := range t.cases {
		c := stoneCase{games: make([][]int64, count(s.games))}
		for k := range c.games {
			c.games[k] = make([]int64, count(s.heaps))
			for n := range c.games[k] {
				c.games[k][n] = least + r.Int64N(s.heap-least+1)
			}
		}
		if f.layout.has(moveList) {
			c.moves = f.drawMoves(r, count(s.moves), s.move)
		}
		t.cases[i] = c
	}
	return t
}

// drawMoves returns distinct moves, in no order unless the problem promises one.
func (f *stoneFamily) drawMoves(r *rand.Rand, count, largest int64) (moves []int64) {
	for int64(len(moves)) < count {
		if move := upTo(r, largest); !slices.Contains(moves, move) {
			moves = append(moves, move)
		}
	}
	if f.limits.movesHoldOne && !slices.Contains(moves, 1) {
		moves[r.IntN(len(moves))] = 1
	}
	if f.limits.movesAscend {
		slices.Sort(moves)
	}
	return moves
}

func (f *stoneFamily) random(r *rand.Rand, size int64) content {
	heap := oneOf(r, size, size*size, size*size*size, f.limits.heap)
	s := scale{cases: size, games: size, heaps: size, moves: size, heap: heap, move: oneOf(r, size, 3*size, heap)}
	t := f.draw(r, s, func(most int64) int64 { return upTo(r, most) })
	return t.playOn(func() bool { return r.IntN(2) == 0 }).withoutLongMoves()
}

// playOn makes a winning move in the games that it is told to, so that the first player loses them. Left to chance,
// the first player would win nearly every game that has many heaps or many moves.
func (t stoneTest) playOn(chosen func() bool) stoneTest {
	outcomes := t.solve(context.Background())
	least := t.family.limits.leastHeap()
	for _, c := range t.cases {
		for _, heaps := range c.games {
			heap, take := winningTake(outcomes[0], heaps)
			outcomes = outcomes[1:]
			if take > 0 && heap-take >= least && chosen() {
				heaps[slices.Index(heaps, heap)] -= take
			}
		}
	}
	return t
}

// winningTake returns a heap and what to take from it, or zeros if no move wins.
func winningTake(outcome game.Outcome, heaps []int64) (heap, take int64) {
	switch result := outcome.Result.Value.(type) {
	case model.StonesResult:
		if len(result.WinningMoves) > 0 {
			return heaps[0], result.WinningMoves[0]
		}
	case model.HeapsResult:
		if len(result.WinningTakes) > 0 {
			return int64(result.WinningTakes[0].Heap), int64(result.WinningTakes[0].Take)
		}
	}
	return 0, 0
}

// withoutLongMoves drops the moves that are larger than the heap, if the problem promises that there are none.
// If that leaves no move, the whole heap becomes one.
func (t stoneTest) withoutLongMoves() stoneTest {
	if !t.family.limits.movesFitHeap {
		return t
	}
	t.cases = slices.Clone(t.cases)
	for i, c := range t.cases {
		heap := c.games[0][0]
		t.cases[i].moves = slices.DeleteFunc(slices.Clone(c.moves), func(move int64) bool { return move > heap })
		if len(t.cases[i].moves) == 0 {
			t.cases[i].moves = []int64{heap}
		}
	}
	return t
}

// withHeaps returns the test with other heaps. It gives change each heap, and how many come before it.
func (t stoneTest) withHeaps(change func(index, heap int64) int64) stoneTest {
	var index int64
	cases := make([]stoneCase, len(t.cases))
	for i, c := range t.cases {
		cases[i].moves = c.moves
		for _, heaps := range c.games {
			changed := make([]int64, len(heaps))
			for n, heap := range heaps {
				changed[n] = change(index, heap)
				index++
			}
			cases[i].games = append(cases[i].games, changed)
		}
	}
	return stoneTest{t.family, cases}
}

// oneGame returns the test of a single game. The moves count only if the input gives them.
func (f *stoneFamily) oneGame(heaps []int64, moves ...int64) stoneTest {
	return stoneTest{f, []stoneCase{{moves, [][]int64{heaps}}}}
}
