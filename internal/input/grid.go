package input

import (
	"fmt"
	"math/bits"
	"slices"

	"cairn/internal/game"
	"cairn/internal/solver/expansion"
)

// spacing is whether a board's rows have separators between their cells.
type spacing int

const (
	undecided spacing = iota
	unseparated
	separated
)

// grid checks a board's rows, whatever form they came in, and passes them on.
type grid struct {
	expansion.Header
	sink    Sink
	rows    int // taken so far
	spacing spacing
	present uint16 // the kinds of cell seen so far, as bits
	castles int64
	cells   []byte // a row without its separators

	castlesOptional bool
}

func (g *grid) reset(sink Sink) {
	*g = grid{
		Header:          expansion.Header{Speeds: g.Speeds[:0]},
		sink:            sink,
		cells:           g.cells[:0],
		castlesOptional: g.castlesOptional,
	}
}

// legal returns the bits of the castles that the board's players may have.
func (g *grid) legal() uint16 { return game.CastleKinds(len(g.Speeds)) }

// game returns the board whose rows have all been taken.
func (g *grid) game() game.Board {
	return game.Board{
		Header:  expansion.Header{Rows: g.Rows, Cols: g.Cols, Speeds: slices.Clone(g.Speeds)},
		Castles: g.castles,
	}
}

// checkSize returns what is wrong with the board's area, if anything.
func (g *grid) checkSize(maxCells int64) string {
	if g.Cells() <= maxCells {
		return ""
	}
	return fmt.Sprintf("the board has %s cells, over the limit of %s (--max-cells)",
		grouped(g.Cells()), grouped(maxCells))
}

// accept takes a row of the right length, if all its cells are legal.
func (g *grid) accept(cells []byte) bool {
	kinds, castles := game.ScanCells(cells)
	if kinds&^g.legal() != 0 {
		return false
	}
	g.rows++
	g.present |= kinds
	g.castles += int64(castles)
	g.sink.Row(cells)
	return true
}

// checkCell returns what is wrong with the cell at an index of a line, if anything.
func (g *grid) checkCell(l *line, index int) *Error {
	kind := game.CellKinds[l.text[index]]
	switch {
	case kind&^g.legal() == 0:
		return nil
	case kind == game.NotACell:
		return l.unexpected(index, "in a row; a cell is '.', '#' or a castle from 1 to 9")
	}
	return l.errorAt(index, "castle %c, but the board has only %s", l.text[index], several(len(g.Speeds), "player"))
}

// addRow takes a line as the next row.
func (g *grid) addRow(l *line) *Error {
	g.cells = g.cells[:0]
	parts := 0
	excessAt := 0 // the index in the line of the first cell too many
	clump := -1   // the index in the line of the first field that has several cells
	f := fields{line: l}
	for ; f.next(); parts++ {
		for i := range f.text {
			if err := g.checkCell(l, f.at+i); err != nil {
				return err
			}
		}
		if len(g.cells) <= g.Cols {
			excessAt = f.at + g.Cols - len(g.cells)
		}
		if len(f.text) > 1 && clump < 0 {
			clump = f.at
		}
		g.cells = append(g.cells, f.text...)
	}
	style := unseparated
	if parts > 1 {
		style = separated
	}
	switch {
	case f.err != nil:
		return f.err
	case len(g.cells) > g.Cols:
		return l.errorAt(excessAt, "row %d is too long: it has %s, but the board has %s",
			g.rows+1, several(len(g.cells), "cell"), several(g.Cols, "column"))
	case len(g.cells) < g.Cols:
		return l.errorAt(len(l.text), "row %d is too short: it has %s, but the board has %s",
			g.rows+1, several(len(g.cells), "cell"), several(g.Cols, "column"))
	case style == separated && clump >= 0:
		return l.errorAt(clump, "row %d has separators between only some of its cells", g.rows+1)
	case g.spacing != undecided && g.spacing != style:
		const format = "row %d is spaced unlike the rows above: separate the cells of all rows, or of none"
		return l.errorAt(l.start(), format, g.rows+1)
	}
	g.spacing = style
	g.accept(g.cells)
	return nil
}

// checkCastles returns what is wrong with a complete board, if anything.
func (g *grid) checkCastles() string {
	if absent := g.legal() &^ g.present; absent != 0 && !g.castlesOptional {
		return fmt.Sprintf("player %d has no castle on the board", bits.TrailingZeros16(absent))
	}
	return ""
}
