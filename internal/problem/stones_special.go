package problem

import (
	"math/bits"
	"math/rand/v2"
)

func (f *stoneFamily) special(r *rand.Rand) (small, extreme []draft) {
	small = f.smallGames()
	extreme = f.largestHeaps(r)
	if f.layout.framing != single {
		extreme = append(extreme, f.mostCases(r)...)
	}
	if f.layout.has(heapList) {
		extreme = append(extreme, f.mostHeaps(r)...)
	}
	if f.layout.has(moveList) {
		extreme = append(extreme, f.extremeMoves(r)...)
	}
	return small, extreme
}

// full returns a random test whose lists are as long as the scale and the limits allow.
func (f *stoneFamily) full(r *rand.Rand, s scale) stoneTest {
	return f.draw(r, s, func(most int64) int64 { return most })
}

func (f *stoneFamily) smallGames() (drafts []draft) {
	heaps := [][]int64{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}}
	if f.layout.has(heapList) {
		heaps = [][]int64{{0}, {1}, {2}, {1, 1}, {2, 1}, {2, 2}, {1, 1, 1}, {1, 2, 3}, {4, 1, 1}}
	}
	moves := [][]int64{{1}, {1}, {2}, {2}, {1, 2}, {2, 3}, {1, 3, 4}, {4, 1, 3}, {1, 9, 1}}
	for i := range heaps {
		drafts = append(drafts, draft{"a smallest case", f.oneGame(heaps[i], moves[i]...)})
	}
	return drafts
}

// largestHeaps has enough heaps in a row to meet each remainder of a short period, at the limit and where 32 bits end.
func (f *stoneFamily) largestHeaps(r *rand.Rand) (drafts []draft) {
	add := func(name string, heap int64) {
		t := f.full(r, scale{moves: 4, move: 22}).withHeaps(func(_, _ int64) int64 { return heap })
		drafts = append(drafts, draft{name, t})
	}
	for i := range int64(4) {
		add("a heap just beyond 31 bits", 1<<31+i)
		add("a heap just beyond 32 bits", 1<<32+i)
	}
	for i := int64(6); i > 0; i-- {
		add("a heap near the limit", f.limits.heap-i)
	}
	add("the largest heap", f.limits.heap)
	return drafts
}

func (f *stoneFamily) mostCases(r *rand.Rand) []draft {
	l := f.limits
	heap := l.heap
	if f.layout.has(moveList) {
		heap = largeHeap
	}
	single := f.full(r, scale{cases: l.cases, moves: l.moves, heap: heap, move: 30})
	several := f.full(r, scale{cases: l.cases / 10, games: 10, heaps: 10, moves: 3, heap: heap, move: 10})
	inOrder := f.full(r, scale{cases: 100, moves: 3, move: 10})
	return []draft{
		{"the most cases", single},
		{"many cases", several.playOn(func() bool { return r.IntN(2) == 0 })},
		{"every small heap", inOrder.withHeaps(func(index, _ int64) int64 { return index + 1 })},
	}
}

func (f *stoneFamily) mostHeaps(r *rand.Rand) []draft {
	l := f.limits
	s := scale{games: l.games, heaps: l.heaps, moves: 5, heap: l.heap, move: 100}
	even := f.full(r, s)
	s.heaps--
	odd := f.full(r, s)
	all := func(heap int64) func(_, _ int64) int64 { return func(_, _ int64) int64 { return heap } }
	lastIsTwo := func(index, _ int64) int64 { return 1 + (index+1)/l.heaps }
	powerOfTwo := int64(1) << (bits.Len64(uint64(l.heap)) - 1)
	return []draft{
		{"the largest power of two", f.oneGame([]int64{powerOfTwo}, 1)},
		{"the most heaps", even},
		{"the most heaps, lost", odd.playOn(func() bool { return true })},
		{"the most heaps, all of one stone", even.withHeaps(all(1))},
		{"an odd number of heaps of one stone", odd.withHeaps(all(1))},
		{"the most heaps, one of them larger", even.withHeaps(lastIsTwo)},
		{"the most heaps, all the largest", even.withHeaps(all(l.heap))},
	}
}

func (f *stoneFamily) extremeMoves(r *rand.Rand) []draft {
	l := f.limits
	largest := []int64{l.heap}
	move := min(l.move, l.heap)
	mostUpTo := func(move int64) stoneTest {
		return f.full(r, scale{l.cases, l.games, l.heaps, l.moves, l.heap, move})
	}
	atLimit := func(_, _ int64) int64 { return l.heap }
	return []draft{
		{"only the smallest move", f.oneGame(largest, 1)},
		{"only the largest move", f.oneGame(largest, move)},
		{"the smallest and the largest move", f.oneGame(largest, 1, move)},
		{"the most moves, all small", mostUpTo(l.moves)},
		{"the most moves, lost", mostUpTo(10 * l.moves).playOn(func() bool { return true }).withoutLongMoves()},
		{"the most moves on the largest heap", mostUpTo(move).withHeaps(atLimit)},
		// Of all rules with moves of up to 22, these have the longest period and the one that starts latest.
		{"a long period", f.oneGame(largest, 2, 7, 10, 12, 15, 20, 22)},
		{"a late period", f.oneGame(largest, 3, 4, 5, 17, 18, 19, 20, 22)},
	}
}
