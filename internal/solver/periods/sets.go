package periods

import (
	"math/big"
	"slices"
	"sync"
)

// MaxMove is the largest move of any set.
const MaxMove = 128

// Family is the sets of moves whose largest move is from Least to Most. They are ordered by largest move,
// then by size, and then as in a dictionary.
type Family struct {
	Least, Most int
	Size        int // zero for every size
}

// sizes returns the least and the greatest size of the family's sets that have the given largest move.
func (f Family) sizes(largest int) (least, most int) {
	if f.Size == 0 {
		return 1, largest
	}
	return f.Size, min(f.Size, largest)
}

// Count returns how many sets there are.
func (f Family) Count() *big.Int {
	count := new(big.Int)
	for largest := f.Least; largest <= f.Most; largest++ {
		for size, most := f.sizes(largest); size <= most; size++ {
			count.Add(count, new(big.Int).Binomial(int64(largest-1), int64(size-1)))
		}
	}
	return count
}

// choices holds the binomial coefficients. They are capped at 2^61, which no index reaches.
var choices = sync.OnceValue(func() *[MaxMove][MaxMove + 1]int64 {
	var table [MaxMove][MaxMove + 1]int64
	for n := range table {
		table[n][0] = 1
		for k := 1; k <= n; k++ {
			table[n][k] = min(table[n-1][k-1]+table[n-1][k], 1<<61)
		}
	}
	return &table
})

// At returns the set at an index, which must be under the family's count.
func (f Family) At(index int64) []int {
	choose := choices()
	for largest := f.Least; ; largest++ {
		for size, most := f.sizes(largest); size <= most; size++ {
			if n := choose[largest-1][size-1]; index >= n {
				index -= n
				continue
			}
			moves := make([]int, 0, MaxMove)
			for move := 1; len(moves) < size-1; move++ {
				if n := choose[largest-1-move][size-2-len(moves)]; index < n {
					moves = append(moves, move)
				} else {
					index -= n
				}
			}
			return append(moves, largest)
		}
	}
}

// Next turns a set into the one after it.
func (f Family) Next(moves []int) []int {
	size := len(moves)
	largest := moves[len(moves)-1]
	for i := size - 2; i >= 0; i-- {
		if moves[i]+1 < moves[i+1] {
			moves[i]++
			for ; i < size-2; i++ {
				moves[i+1] = moves[i] + 1
			}
			return moves
		}
	}
	if _, most := f.sizes(largest); size < most {
		size++
	} else {
		largest++
		size, _ = f.sizes(largest)
	}
	moves = slices.Grow(moves[:0], size)
	for move := 1; move < size; move++ {
		moves = append(moves, move)
	}
	return append(moves, largest)
}
