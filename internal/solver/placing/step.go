package placing

// A word holds one cell in each of 64 games. A tile holds the words of four alternate cells of a row, because
// a wave from one castle covers only one colour of a chessboard at each step. The tiles of the even columns all
// come first, and those of the odd columns follow in the same order.
const (
	Lanes       = 64
	tileWords   = 4
	tileColumns = 2 * tileWords
)

type tile [tileWords]uint64

// wave is the cells that a player claimed in its last step.
type wave struct {
	at    []int32 // the numbers of the tiles
	tiles []tile
}

// resize gives a wave a length, and room for one tile more. What it held may be lost.
func (w *wave) resize(n int) {
	if room := n + 1; min(cap(w.at), cap(w.tiles)) < room {
		*w = wave{make([]int32, room+room/4), make([]tile, room+room/4)}
	}
	w.at = w.at[:n]
	w.tiles = w.tiles[:n]
}

// ground is what a step works on. The assembly knows its fields by name.
type ground struct {
	free, fresh []uint64 // by word; fresh is zero between steps
	unlisted    []uint8  // by tile; one between steps
	listed      []int32  // the tiles that the step may reach
	row, half   int32    // the tiles from one row to the next, and from an even column to the odd one beside it
}

// kernels are the loops that have a vector form. The plain Go functions of the same names define what each does.
type kernels struct {
	scatter func(g *ground, at []int32, tiles []tile, lanes uint64) (listed int)
	gather  func(g *ground, listed []int32, at []int32, tiles []tile) (n int, lanes uint64)
	halve   func(sum *tile, tiles, carries []tile)

	// These serve a slant, and must not be given an empty wave.
	spreadOn, spreadBack func(w *wave, squares []square, reached []int32, across, down int32) (n int)
	collect              func(w *wave, squares []square) (cells int32)
}

var plain = kernels{scatter, gather, halve, spreadOn, spreadBack, collect}

// beside returns the tile that holds the left and right neighbours of a tile's cells. One of the two sets of
// neighbours is shifted by a word, and way says in which direction.
func (g *ground) beside(at int32) (other, way int32) {
	if at < g.half {
		return at + g.half, -1
	}
	return at - g.half, 1
}

// scatter makes some lanes of a wave fresh, and lists the tiles next to it.
func scatter(g *ground, at []int32, tiles []tile, lanes uint64) (listed int) {
	for i, t := range at {
		for k, word := range tiles[i] {
			g.fresh[tileWords*t+int32(k)] = word & lanes
		}
		other, way := g.beside(t)
		if tiles[i][(way+1)/2*(tileWords-1)] == 0 {
			way = 0 // no cell is at that end
		}
		for _, next := range [...]int32{t - g.row, other, other + way, t + g.row} {
			g.listed[listed] = next
			listed += int(g.unlisted[next])
			g.unlisted[next] = 0
		}
	}
	return listed
}

// gather claims the free cells of the listed tiles that have a fresh neighbour. It makes them a wave, and returns
// its length and lanes.
func gather(g *ground, listed []int32, at []int32, tiles []tile) (n int, lanes uint64) {
	for _, t := range listed {
		other, way := g.beside(t)
		above := (*tile)(g.fresh[tileWords*(t-g.row):])
		below := (*tile)(g.fresh[tileWords*(t+g.row):])
		left, right := (*tile)(g.fresh[tileWords*other:]), (*tile)(g.fresh[tileWords*other+way:])
		free := (*tile)(g.free[tileWords*t:])
		claims := &tiles[n]
		var some uint64
		for k := range claims {
			claims[k] = (above[k] | below[k] | left[k] | right[k]) & free[k]
			free[k] ^= claims[k]
			some |= claims[k]
		}
		at[n] = t
		g.unlisted[t] = 1
		lanes |= some
		if some != 0 {
			n++
		}
	}
	return n, lanes
}

// halve is a carry-save adder. It adds tiles, a pair at a time, to a sum that has one bit for each lane of each
// word, and writes each pair's carry. The carries may share memory with the tiles.
func halve(sum *tile, tiles, carries []tile) {
	for i := range carries {
		a, b := tiles[2*i], tiles[2*i+1]
		for k := range sum {
			odd := a[k] ^ b[k]
			carries[i][k] = a[k]&b[k] | odd&sum[k]
			sum[k] ^= odd
		}
	}
}
