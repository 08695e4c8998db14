// Package expansion solves the territory game of Baekjoon 16920 by a
// level-wise breadth-first search that moves 64 cells at a time.
//
// The board is cut into 8x8 tiles of one uint64 each, and a player's frontier
// is a list of patches: a tile and the cells of it claimed in the last step.
package expansion

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"cairn/internal/solver"
)

// Version rises when a fix changes any result.
const Version = 1

// MaxPlayers is the number of castle digits.
const MaxPlayers = 9

// Header is what precedes a board's rows.
type Header struct {
	Rows, Cols int
	Speeds     []int64 // one per player
}

// Cells returns the board's area.
func (h Header) Cells() int64 { return int64(h.Rows) * int64(h.Cols) }

// A tile's cell (row, col) is bit col*8+row. Eight bytes of a text row then
// become one row of a tile with a mask and a shift.
const (
	topRow    = 0x0101010101010101
	bottomRow = 0x8080808080808080
)

type tile struct {
	free  uint64 // empty and unclaimed
	fresh uint64 // claimed in the step under way; zero between steps
}

// Board takes a game row by row and solves it. One Board can serve many games
// in turn, and allocates nothing for a game no larger than an earlier one.
type Board struct {
	// Limit is the most memory, in bytes, that one game may take.
	Limit int64

	header Header
	layout layout
	row    int   // rows taken so far
	free   int64 // free cells left
	err    error // the first failure; later rows are ignored

	tiles    []tile
	touched  []uint32 // tiles that have fresh cells
	band     []owners // castles of the eight rows being taken
	players  [MaxPlayers]player
	overflow []owners // see frontier.go; nil until a frontier overflows
}

// trustedTiles is how many tiles a header alone may allocate. The rest wait
// until rows have filled these, so that a false header costs little.
const trustedTiles = 1 << 16

// Begin starts a new game. If the game does not fit in Limit, Solve says so.
func (b *Board) Begin(h Header) {
	b.header = Header{h.Rows, h.Cols, append(b.header.Speeds[:0], h.Speeds...)}
	b.layout = newLayout(h)
	b.row = 0
	b.free = 0
	b.overflow = nil
	b.err = b.fits(b.layout.bytes())
	if b.err != nil {
		return
	}
	b.tiles = zeroed(b.tiles, min(b.layout.tiles, trustedTiles))
	b.band = zeroed(b.band, b.layout.stride)
	for i, speed := range h.Speeds {
		p := &b.players[i]
		*p = player{digit: uint64(i + 1), speed: speed, patches: p.patches[:0]}
	}
}

// Err returns the error that Solve is already bound to return, if there is one.
func (b *Board) Err() error { return b.err }

func (b *Board) fits(need int64) error {
	if need <= b.Limit {
		return nil
	}
	return &solver.MemoryError{What: fmt.Sprintf("a %dx%d board", b.header.Rows, b.header.Cols), Need: need}
}

// Row takes the next row: exactly Cols bytes, each '.', '#' or a player's digit.
func (b *Board) Row(cells []byte) {
	if b.err != nil {
		return
	}
	first := b.layout.index(b.row, 0)
	if first+2*b.layout.stride > len(b.tiles) && len(b.tiles) < b.layout.tiles {
		b.growTiles()
	}
	tiles := b.tiles[first : first+b.layout.stride]
	shift := uint(b.row) & 7
	whole := len(cells) / 8
	for i := range tiles[:whole] {
		// Only digits have bit 4 set; of the others, only '.' has bit 2.
		text := binary.LittleEndian.Uint64(cells[8*i : 8*i+8])
		if text&(topRow<<4) == 0 {
			tiles[i].free |= text >> 2 & topRow << shift
		} else {
			takeCells(&tiles[i], &b.band[i], text, shift)
		}
	}
	var last [8]byte
	copy(last[:], cells[8*whole:])
	takeCells(&tiles[whole], &b.band[whole], binary.LittleEndian.Uint64(last[:]), shift)
	b.row++
	if b.row%8 == 0 || b.row == b.header.Rows {
		b.closeBand(first)
	}
}

// takeCells makes eight bytes of text a row of a tile.
func takeCells(t *tile, o *owners, text uint64, row uint) {
	castles := text >> 4 & topRow
	t.free |= (text >> 2 & topRow &^ castles) << row
	o[0] |= (text & castles) << row
	o[1] |= (text >> 1 & castles) << row
	o[2] |= (text >> 2 & castles) << row
	o[3] |= (text >> 3 & castles) << row
}

func (b *Board) growTiles() {
	filled := b.tiles
	if cap(filled) >= b.layout.tiles {
		b.tiles = filled[:b.layout.tiles]
		clear(b.tiles[len(filled):])
		return
	}
	b.tiles = solver.Make[tile](b.layout.tiles)
	copy(b.tiles, filled)
}

// closeBand counts the free cells in the finished row of tiles that starts at index first, and gives its castles
// to their players.
func (b *Board) closeBand(first int) {
	for i := range b.band {
		b.free += int64(bits.OnesCount64(b.tiles[first+i].free))
		if castles := &b.band[i]; castles[0]|castles[1]|castles[2]|castles[3] != 0 {
			b.addCastles(uint32(first+i), castles)
			*castles = owners{}
		}
	}
}

// zeroed returns n zero values, in s if it has the room.
func zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	clear(s[:n])
	return s[:n]
}
