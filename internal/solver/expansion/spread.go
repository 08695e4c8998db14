package expansion

// spread claims every free cell next to the patches. The first n entries of
// touched are taken; it lists newly touched tiles after them and returns the new n.
//
// The loop has no branch that depends on the board, because no predictor can
// learn a maze.
func (b *Board) spread(patches []patch, n int) int {
	tiles, touched, stride := b.tiles, b.touched, uint32(b.layout.stride)
	for _, p := range patches {
		at, cells := p.tile, p.cells
		touched[n] = at
		n += tiles[at].claim(neighbours(cells))
		touched[n] = at - 1
		n += tiles[at-1].claim(cells << 56)
		touched[n] = at + 1
		n += tiles[at+1].claim(cells >> 56)
		touched[n] = at - stride
		n += tiles[at-stride].claim(cells & topRow << 7)
		touched[n] = at + stride
		n += tiles[at+stride].claim(cells & bottomRow >> 7)
	}
	return n
}

// neighbours returns the cells one step from the given ones within their tile.
func neighbours(cells uint64) uint64 {
	return cells<<8 | cells>>8 | cells&^bottomRow<<1 | cells&^topRow>>1
}

// claim makes the free ones among cells fresh. It returns 1 if they are the
// tile's first fresh cells, and otherwise 0.
func (t *tile) claim(cells uint64) int {
	cells &= t.free
	before := t.fresh
	t.free ^= cells
	t.fresh = before | cells
	return bit(before == 0) & bit(cells != 0)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// fill grows a tile's fresh cells as far as they reach within the tile, and
// returns them, no longer fresh.
func (t *tile) fill() uint64 {
	cells, free := t.fresh, t.free
	for edge := neighbours(cells) & free; edge != 0; edge = neighbours(edge) & free {
		cells |= edge
		free ^= edge
	}
	*t = tile{free: free}
	return cells
}
