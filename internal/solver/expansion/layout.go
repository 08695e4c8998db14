package expansion

import "math"

// layout places a board's tiles in one array. A row of wall tiles above and
// below, and a column shared by both sides, spare the search any edge test.
type layout struct {
	stride   int // tiles from one row of tiles to the next
	tiles    int // with the border
	inner    int // without it
	players  int
	frontier int // patches that one player's list may hold
}

func newLayout(h Header) layout {
	high := (h.Rows + 7) / 8
	wide := (h.Cols + 7) / 8
	l := layout{stride: wide + 1, tiles: (high + 2) * (wide + 1), inner: high * wide, players: len(h.Speeds)}
	l.frontier = max(l.inner/32, min(l.inner, 4096))
	return l
}

// index returns the tile that holds a cell.
func (l layout) index(row, col int) int { return (row/8+1)*l.stride + col/8 }

// origin returns a tile's top left cell.
func (l layout) origin(index uint32) (row, col int) {
	return (int(index)/l.stride - 1) * 8, int(index) % l.stride * 8
}

// bytes is all that a solve allocates while no frontier overflows its list.
func (l layout) bytes() int64 {
	if l.tiles > math.MaxUint32 {
		return math.MaxInt64 / 2 // beyond the reach of a patch's index
	}
	const tileSize, indexSize, ownersSize, patchSize = 16, 4, 32, 16
	n := l.tiles*tileSize + l.inner*indexSize + l.stride*ownersSize + l.players*l.frontier*patchSize
	if l.tiles > trustedTiles {
		n += trustedTiles * tileSize
	}
	return int64(n)
}

// crowdedBytes is all that a solve can ever allocate.
func (l layout) crowdedBytes() int64 {
	return l.bytes() + int64(l.tiles*32+l.players*(l.tiles/8+8))
}

// Estimate returns the memory that solving a board should take. It is exact
// unless few castles grow a frontier that covers much of the board.
func Estimate(h Header, castles int64) int64 {
	l := newLayout(h)
	if l.frontier < l.inner && castles > int64(l.frontier) {
		return l.crowdedBytes()
	}
	return l.bytes()
}
