package periods

import (
	"bytes"
	"context"
	"encoding/binary"
	"math/bits"

	"cairn/internal/solver/stones"
)

// findNim returns the cycle of the nim values. It leaves long cycles and large moves to package stones.
func (f *Finder) findNim(ctx context.Context, moves []int) (Cycle, error) {
	if c := f.findShortNim(moves); c.Period > 0 {
		return c, nil
	}
	long := make([]int64, len(moves))
	for i, move := range moves {
		long[i] = int64(move)
	}
	c, err := stones.NimCycle(ctx, long, f.MaxSteps)
	if c == nil {
		return Cycle{}, err
	}
	return Cycle(*c), err
}

// findShortNim stores the nim values, 64 heaps at a time, until a window of them repeats.
// It returns no cycle if a move is over 63, or if the buffer fills first.
func (f *Finder) findShortNim(moves []int) Cycle {
	window := moves[len(moves)-1]
	if window > 63 {
		return Cycle{}
	}
	if f.values == nil {
		f.values = make([]byte, maxStored)
	}
	var mask uint64
	for _, move := range moves {
		mask |= 1 << (move & 63)
	}
	var barred [64]uint64 // for each value, the heaps of the next word that can move to it
	values := f.values
	nextNimValues((*[64]byte)(values), &barred, mask)
	for saved, end := 64, 64; end < len(values); end += 64 {
		if end >= 2*saved {
			saved = end
		}
		nextNimValues((*[64]byte)(values[end:]), &barred, mask)
		last := binary.LittleEndian.Uint64(values[saved-8:]) >> (8 * max(8-window, 0))
		for at := end + 1; at <= end+64; at++ {
			if binary.LittleEndian.Uint64(values[at-8:])>>(8*max(8-window, 0)) == last &&
				bytes.Equal(values[at-window:at], values[saved-window:saved]) {
				start := saved - window
				period := at - saved
				for start > 0 && values[start-1] == values[start-1+period] {
					start--
				}
				return Cycle{int64(start), int64(period)}
			}
		}
	}
	return Cycle{}
}

// nextNimValues works out the nim values of the next 64 heaps. It hands out 0, then 1, and so on: each value
// goes to the lowest heap that has none yet and cannot move to a heap of that value, until no such heap is left.
func nextNimValues(values *[64]byte, barred *[64]uint64, moves uint64) {
	value := 0
	for left := ^uint64(0); left != 0; value++ {
		var next uint64
		for open := left &^ barred[value&63]; open != 0; {
			i := bits.TrailingZeros64(open) & 63
			values[i] = byte(value)
			left &^= 1 << i
			next |= moves >> 1 >> (63 - i)
			open &^= (moves | 1) << i
		}
		barred[value&63] = next
	}
	clear(barred[value:])
}
