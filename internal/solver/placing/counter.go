package placing

import (
	"math/bits"
	"slices"
)

// countBits is enough bits for the area of any map.
const countBits = 32

// counter counts a player's cells in every lane at once. Its sums are sliced by bit: level k holds what is worth 2^k.
type counter struct {
	halve   func(sum *tile, tiles, carries []tile)
	sums    [countBits]tile
	pending [countBits][]tile // yet to be added to the sum of their level
}

// worthAdding is how many tiles wait before they are added.
const worthAdding = 64

// add counts the cells of some tiles, each as 2^level.
func (c *counter) add(level int, tiles []tile) {
	if len(tiles)%2 == 1 {
		tiles = append(tiles, tile{})
	}
	next := &c.pending[level+1]
	n := len(*next)
	*next = slices.Grow(*next, len(tiles)/2+1)[:n+len(tiles)/2]
	c.halve(&c.sums[level], tiles, (*next)[n:])
	if len(*next) >= worthAdding {
		c.flush(level + 1)
	}
}

func (c *counter) flush(level int) {
	c.add(level, c.pending[level])
	c.pending[level] = c.pending[level][:0]
}

// addWeighed counts each cell of a tile as its weight.
func (c *counter) addWeighed(t *tile, weights []int32) {
	var levels int32
	for k, word := range t {
		if word != 0 {
			levels |= weights[k]
		}
	}
	for ; levels != 0; levels &= levels - 1 {
		level := bits.TrailingZeros32(uint32(levels))
		has := func(k int) uint64 { return t[k] & -uint64(weights[k]>>level&1) }
		c.pending[level] = append(c.pending[level], tile{has(0), has(1), has(2), has(3)})
		if len(c.pending[level]) >= worthAdding {
			c.flush(level)
		}
	}
}

// spreadBits moves bit i of a byte to byte i of a word.
var spreadBits = func() (table [256]uint64) {
	for b := range table {
		for i := range 8 {
			table[b] |= uint64(b>>i&1) << (8 * i)
		}
	}
	return table
}()

// take returns the count of each lane, and resets the counter. No count may be over most.
func (c *counter) take(most int) (counts [Lanes]int32) {
	levels := bits.Len(uint(most))
	for level := range levels {
		if len(c.pending[level]) > 0 {
			c.flush(level)
		}
	}
	for level := levels; level < countBits; level++ {
		c.pending[level] = c.pending[level][:0] // they carry nothing
	}
	// Six levels of a tile's four words fit in a byte.
	for low := 0; low < levels; low += 6 {
		var bytes [Lanes / 8]uint64
		for level := low; level < min(low+6, levels); level++ {
			for _, word := range c.sums[level] {
				for i := range bytes {
					bytes[i] += spreadBits[uint8(word>>(8*i))] << (level - low)
				}
			}
			c.sums[level] = tile{}
		}
		for lane := range counts {
			counts[lane] += int32(uint8(bytes[lane/8]>>(lane%8*8))) << low
		}
	}
	return counts
}
