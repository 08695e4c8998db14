package game

import (
	"encoding/binary"
	"math/bits"
)

// CellKinds gives each byte a set of bits: the bit of its digit for a castle, none for '.' and '#', and NotACell for
// any other byte. The union over a row shows both which players it holds and whether it is valid.
var CellKinds = func() (kinds [256]uint16) {
	for c := range kinds {
		switch {
		case c >= '1' && c <= '9':
			kinds[c] = 1 << (c - '0')
		case c != '.' && c != '#':
			kinds[c] = NotACell
		}
	}
	return kinds
}()

// NotACell is the kind of a byte that no board holds.
const NotACell = 1

// ScanCells returns the union of the cells' kinds, and how many are castles.
func ScanCells(cells []byte) (kinds uint16, castles int) {
	const ones = 0x0101010101010101
	// strays is zero if eight bytes are all '#' or '.'. Of those two, only the dot has bit 2 set, so that bit
	// says which of them each byte must be.
	strays := func(eight []byte) uint64 {
		text := binary.LittleEndian.Uint64(eight)
		return text ^ ('#'*ones + (text>>2&ones)*('.'-'#'))
	}
	for len(cells) >= 32 && strays(cells[:8])|strays(cells[8:16])|strays(cells[16:24])|strays(cells[24:32]) == 0 {
		cells = cells[32:]
	}
	for ; len(cells) >= 8; cells = cells[8:] {
		if strays(cells) == 0 {
			continue
		}
		text := binary.LittleEndian.Uint64(cells)
		castles += bits.OnesCount64(text >> 4 & ones)
		kinds |= CellKinds[cells[0]] | CellKinds[cells[1]] | CellKinds[cells[2]] | CellKinds[cells[3]] |
			CellKinds[cells[4]] | CellKinds[cells[5]] | CellKinds[cells[6]] | CellKinds[cells[7]]
	}
	for _, c := range cells {
		castles += int(c >> 4 & 1)
		kinds |= CellKinds[c]
	}
	return kinds, castles
}

// CastleKinds returns the union of the kinds of the castles of players 1 to players.
func CastleKinds(players int) uint16 { return 1<<(players+1) - 2 }
