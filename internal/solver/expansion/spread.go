package expansion

// spread claims every free cell next to the patches. The first n entries of
// touched are taken; it lists newly touched tiles after them and returns the new n.
func (b *Board) spread(patches []patch, n int) int {
	tiles := b.tiles
	touched := b.touched
	stride := b.layout.stride
	for _, p := range patches {
		at := int(p.tile)
		cells := p.cells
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

// canSpread reports whether any cell next to a patch is free.
func (b *Board) canSpread(p patch) bool {
	tiles := b.tiles
	at := int(p.tile)
	stride := b.layout.stride
	return neighbours(p.cells)&tiles[at].free|p.cells<<56&tiles[at-1].free|p.cells>>56&tiles[at+1].free|
		p.cells&topRow<<7&tiles[at-stride].free|p.cells&bottomRow>>7&tiles[at+stride].free != 0
}

// neighbours returns the cells one step from the given ones within their tile.
func neighbours(cells uint64) uint64 {
	return cells<<8 | cells>>8 | upAndDown(cells)
}

func upAndDown(cells uint64) uint64 { return cells&^bottomRow<<1 | cells&^topRow>>1 }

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
// takes them out of it.
func (t *tile) fill() uint64 {
	cells := t.fresh
	open := t.free | t.fresh
	// Along the rows, the reach doubles three times; across them it grows a step at a time.
	right2 := open & (open << 8)
	left2 := open & (open >> 8)
	right4 := right2 & (right2 << 16)
	left4 := left2 & (left2 >> 16)
	for {
		right := cells | cells<<8&open
		left := cells | cells>>8&open
		right |= right << 16 & right2
		left |= left >> 16 & left2
		along := right | right<<32&right4 | left | left>>32&left4
		cells = along | upAndDown(along)&open
		if cells == along {
			*t = tile{free: open &^ cells}
			return cells
		}
		cells |= upAndDown(cells) & open
	}
}
