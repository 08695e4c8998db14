package placing

import "math/bits"

// square is 16x16 cells of one colour in a slant. Here a tile's word is four rows, the first in its low bits.
type square struct {
	free  tile
	fresh tile // claimed in the step under way; zero between steps
}

const (
	squareSide  = 16
	firstColumn = 0x0001_0001_0001_0001
	lastColumn  = firstColumn << (squareSide - 1)
)

// spreadOn claims the free cells next to a wave of the odd colour, and lists their squares. A cell's four
// neighbours are the one at the same position, and those one column on, one row on, and both.
func spreadOn(w *wave, squares []square, reached []int32, across, down int32) (n int) {
	for i, at := range w.at {
		c := &w.tiles[i]
		tall := tile{
			c[0] | c[0]<<16,
			c[1] | c[1]<<16 | c[0]>>48,
			c[2] | c[2]<<16 | c[1]>>48,
			c[3] | c[3]<<16 | c[2]>>48,
		}
		var wide, spilt tile
		for k, word := range tall {
			wide[k] = word | word&^lastColumn<<1
			spilt[k] = word & lastColumn >> 15
		}
		low := c[3] >> 48
		n = claim(squares, reached, n, at, &wide)
		n = claim(squares, reached, n, at+across, &spilt)
		n = claim(squares, reached, n, at+down, &tile{low | low&^lastColumn<<1})
		n = claim(squares, reached, n, at+across+down, &tile{low >> 15})
	}
	return n
}

// spreadBack is spreadOn for the even colour, whose neighbours lie a column and a row back.
func spreadBack(w *wave, squares []square, reached []int32, across, down int32) (n int) {
	for i, at := range w.at {
		c := &w.tiles[i]
		tall := tile{
			c[0] | c[0]>>16 | c[1]<<48,
			c[1] | c[1]>>16 | c[2]<<48,
			c[2] | c[2]>>16 | c[3]<<48,
			c[3] | c[3]>>16,
		}
		var wide, spilt tile
		for k, word := range tall {
			wide[k] = word | word&^firstColumn>>1
			spilt[k] = word & firstColumn << 15
		}
		high := c[0] << 48
		n = claim(squares, reached, n, at, &wide)
		n = claim(squares, reached, n, at+across, &spilt)
		n = claim(squares, reached, n, at+down, &tile{3: high | high&^firstColumn>>1})
		n = claim(squares, reached, n, at+across+down, &tile{3: high << 15})
	}
	return n
}

// claim claims those of the cells that are free, and marks them fresh. If they are the first fresh cells of their
// square, it lists the square at reached[n]. It returns the new length of that list.
func claim(squares []square, reached []int32, n int, at int32, cells *tile) int {
	s := &squares[at]
	free := &s.free
	fresh := &s.fresh
	a := cells[0] & free[0]
	b := cells[1] & free[1]
	c := cells[2] & free[2]
	d := cells[3] & free[3]
	if a|b|c|d == 0 {
		return n
	}
	if fresh[0]|fresh[1]|fresh[2]|fresh[3] == 0 {
		reached[n] = at
		n++
	}
	*s = square{
		tile{free[0] ^ a, free[1] ^ b, free[2] ^ c, free[3] ^ d},
		tile{fresh[0] | a, fresh[1] | b, fresh[2] | c, fresh[3] | d},
	}
	return n
}

// collect moves the fresh cells of a wave's squares into it, and counts them.
func collect(w *wave, squares []square) (cells int32) {
	for i, at := range w.at {
		w.tiles[i] = squares[at].fresh
		squares[at].fresh = tile{}
		for _, word := range w.tiles[i] {
			cells += int32(bits.OnesCount64(word))
		}
	}
	return cells
}
