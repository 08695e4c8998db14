package expansion

// spread claims every free cell next to the patches. The first n entries of
// touched are taken; it lists newly touched tiles after them and returns the new n.
func (b *Board) spread(patches []patch, n int) int {
	tiles, touched, stride := b.tiles, b.touched, b.layout.stride
	for _, p := range patches {
		at, cells := int(p.tile), p.cells
		// Within the tile a claim is as likely as not, so it is made without a branch.
		t := &tiles[at]
		inside := neighbours(cells) & t.free
		touched[n] = p.tile
		n += t.claim(inside) & bit(inside != 0)

		if t := &tiles[at-1]; cells<<56&t.free != 0 {
			touched[n] = uint32(at - 1)
			n += t.claim(cells << 56 & t.free)
		}
		if t := &tiles[at+1]; cells>>56&t.free != 0 {
			touched[n] = uint32(at + 1)
			n += t.claim(cells >> 56 & t.free)
		}
		if t := &tiles[at-stride]; cells&topRow<<7&t.free != 0 {
			touched[n] = uint32(at - stride)
			n += t.claim(cells & topRow << 7 & t.free)
		}
		if t := &tiles[at+stride]; cells&bottomRow>>7&t.free != 0 {
			touched[n] = uint32(at + stride)
			n += t.claim(cells & bottomRow >> 7 & t.free)
		}
	}
	return n
}

// neighbours returns the cells one step from the given ones within their tile.
func neighbours(cells uint64) uint64 {
	return cells<<8 | cells>>8 | cells&^bottomRow<<1 | cells&^topRow>>1
}

// claim makes free cells fresh. It returns 1 if the tile had no fresh cells before, and otherwise 0.
func (t *tile) claim(cells uint64) int {
	before := t.fresh
	t.free ^= cells
	t.fresh = before | cells
	return bit(before == 0)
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
