package periods

import "math/bits"

// won has a bit for each of the 128 heaps after a losing one. A bit is set if that heap is already known to win,
// because a move leads from it to one of the losses so far.
type won struct{ low, high uint64 }

// maskOf returns the heaps after a loss from which a move leads to that loss.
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

// next goes on to the first heap that is not won, which is the next loss. It returns how far away that heap is,
// and what is won after it.
func (w won) next(moves won) (gap int, _ won) {
	for w.low == ^uint64(0) {
		gap += 64
		w = won{w.high, 0}
	}
	n := bits.TrailingZeros64(^w.low) & 63
	return gap + n + 1, won{w.low>>1>>n | w.high<<(63-n) | moves.low, w.high>>1>>n | moves.high}
}

// runner fills in the losses that follow losses[0], given the heaps that are won after it. It stops early when
// the same pattern of won heaps comes again. It returns how many losses it filled in, and the last pattern.
type runner func(losses []int32, low, high, movesLow, movesHigh uint64) (n int, lastLow, lastHigh uint64)

// runners has a narrow runner, for moves under 64, and a wide one for any moves.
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
