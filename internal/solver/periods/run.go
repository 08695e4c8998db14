package periods

import "math/bits"

// won has a bit for each of the 128 heaps after a losing one, which is set if a move leads from there to some loss so far.
type won struct{ low, high uint64 }

// maskOf returns what one loss wins.
func maskOf(moves []int) (w won) {
	for _, move := range moves {
		if move <= 64 {
			w.low |= 1 << ((move - 1) & 63)
		} else {
			w.high |= 1 << ((move - 1) & 63)
		}
	}
	return w
}

// next goes on to the first heap that is not won, and returns how far that is.
func (w won) next(moves won) (gap int, _ won) {
	for w.low == ^uint64(0) {
		gap, w = gap+64, won{w.high, 0}
	}
	n := bits.TrailingZeros64(^w.low) & 63
	return gap + n + 1, won{w.low>>1>>n | w.high<<(63-n) | moves.low, w.high>>1>>n | moves.high}
}

// runner goes on from the loss at losses[0], after which some heaps are won, and fills in the next
// losses. It stops early when just those are won again. It returns how many it filled in, and what is won then.
type runner func(losses []int32, low, high, movesLow, movesHigh uint64) (n int, lastLow, lastHigh uint64)

// runners are one for moves under 64, and one for any.
type runners struct{ narrow, wide runner }

var plain = runners{run, run}

func run(losses []int32, low, high, movesLow, movesHigh uint64) (n int, lastLow, lastHigh uint64) {
	first := won{low, high}
	w := first
	for more := true; more; more = w != first && n+1 < len(losses) {
		var gap int
		gap, w = w.next(won{movesLow, movesHigh})
		n++
		losses[n] = losses[n-1] + int32(gap)
	}
	return n, w.low, w.high
}
