package expansion

import (
	"math/bits"

	"cairn/internal/solver"
)

// A frontier is nearly always thin, and fits a short list of patches. What overflows the list is parked in the
// board's overflow grid, where four bits a cell hold the frontiers of all players at once. That bounds memory on
// any board. The grid is never cleared, since a cell that has spread once has nothing left to claim.

// patch is some cells of one tile.
type patch struct {
	tile  uint32
	cells uint64
}

// owners gives each cell of a tile a player's digit, or zero: word i holds
// bit i of all 64 digits.
type owners [4]uint64

// of returns the cells that have the digit.
func (o *owners) of(digit uint64) uint64 {
	return (o[0] ^ (digit&1 - 1)) & (o[1] ^ (digit>>1&1 - 1)) & (o[2] ^ (digit>>2&1 - 1)) & (o[3] ^ (digit>>3&1 - 1))
}

// mark gives the digit to cells that have none.
func (o *owners) mark(digit, cells uint64) {
	o[0] |= cells & -(digit & 1)
	o[1] |= cells & -(digit >> 1 & 1)
	o[2] |= cells & -(digit >> 2 & 1)
	o[3] |= cells & -(digit >> 3 & 1)
}

type player struct {
	digit     uint64
	speed     int64
	territory int64
	patches   []patch  // the frontier, or its start; empty once the player is stuck
	parked    []uint64 // a bit for each tile that has more of it in the overflow grid
	overflows bool     // whether any bit of parked may be set
}

// extend adds a patch to a player's frontier.
func (b *Board) extend(p *player, at patch) {
	if len(p.patches) < b.layout.frontier {
		if cap(p.patches) < b.layout.frontier {
			p.patches = make([]patch, 0, b.layout.frontier)
		}
		p.patches = append(p.patches, at)
		return
	}
	if p.parked == nil && !b.openOverflow(p) {
		return
	}
	b.overflow[at.tile].mark(p.digit, at.cells)
	p.park(at.tile, at.cells)
}

// park notes that a tile has cells of the frontier in the overflow grid, if there are any.
func (p *player) park(tile uint32, cells uint64) {
	p.parked[tile/64] |= uint64(bit(cells != 0)) << (tile % 64)
	p.overflows = true
}

// addCastles makes a tile's castles part of their players' first frontier.
func (b *Board) addCastles(tile uint32, castles *owners) {
	for k := range b.header.Speeds {
		p := &b.players[k]
		cells := castles.of(p.digit)
		p.territory += int64(bits.OnesCount64(cells))
		if p.overflows {
			p.park(tile, cells)
		} else if cells != 0 {
			b.extend(p, patch{tile, cells})
		}
	}
	if b.overflow != nil {
		b.overflow[tile] = *castles
	}
}

// openOverflow makes room for a player to park patches, or fails the game.
func (b *Board) openOverflow(p *player) bool {
	if b.err == nil {
		b.err = b.fits(b.layout.crowdedBytes())
	}
	if b.err != nil {
		return false
	}
	if b.overflow == nil {
		b.overflow = solver.Make[owners](b.layout.tiles)
	}
	p.parked = make([]uint64, b.layout.tiles/64+1)
	return true
}

// spreadFrontier spreads a player's whole frontier one step and empties it.
// It returns how many tiles are listed in touched.
func (b *Board) spreadFrontier(p *player) int {
	n := b.spread(p.patches, 0)
	p.patches = p.patches[:0]
	if !p.overflows {
		return n
	}
	p.overflows = false
	var group [64]patch
	for i, word := range p.parked {
		p.parked[i] = 0
		k := 0
		for ; word != 0; word &= word - 1 {
			index := uint32(i*64 + bits.TrailingZeros64(word))
			group[k] = patch{index, b.overflow[index].of(p.digit)}
			k++
		}
		n = b.spread(group[:k], n)
	}
	return n
}
