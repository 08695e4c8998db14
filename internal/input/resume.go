package input

import (
	"bytes"

	"cairn/internal/game"
)

// This file finds where a broken board ends, so that it is one item and the
// game after it is read as if nothing had happened.

// atBoard reports whether a board surely starts at the next line.
func (b *boardReader) atBoard() bool { return b.boardAt(0) }

// boardAt reports whether an upcoming line is a header followed by as many
// speeds as it names, and, if those share its line, by as many cells.
func (b *boardReader) boardAt(i int) bool {
	l := b.upcoming(i)
	if l == nil || leadingNumbers(l) < 3 {
		return false
	}
	f := fields{line: l}
	header := headerNumbers(&f)
	rows := header[0]
	cols := header[1]
	players := int(min(header[2], game.MaxSide))
	if onlyNumbers(l, 3) {
		return onlyNumbers(b.upcoming(i+1), players)
	}
	var cells int64
	for k := 0; f.next(); k++ {
		if k >= players {
			cells += int64(len(f.text))
		}
	}
	return leadingNumbers(l) >= 3+players && (l.more || cells > 0 && cells == rows*cols)
}

// headerNumbers reads the next three fields as rows, columns and players, without checking them.
func headerNumbers(f *fields) (header [3]int64) {
	for i := 0; i < len(header) && f.next(); i++ {
		header[i], _ = leadingDigits(f.text)
	}
	return header
}

// atNextGame reports whether the next line starts another game, sound or not.
func (b *boardReader) atNextGame() bool {
	return b.spacing == unseparated && leadingNumbers(b.upcoming(0)) >= 3 || b.atBoard()
}

// looksLikeCells reports whether text is mostly cells, and more than a number.
func looksLikeCells(text []byte) bool {
	ground := bytes.Count(text, []byte(".")) + bytes.Count(text, []byte("#"))
	cells := 0
	for _, c := range text {
		if game.CellKinds[c] != game.NotACell {
			cells++
		}
	}
	isDecimal := ground == 1 && len(text) > 2 && isDigit(text[0]) && isDigit(text[len(text)-1]) &&
		bytes.IndexByte(text, '.') > 0
	return ground > 0 && 2*cells > len(text) && !isDecimal
}

// cellsOf returns a line without its separators, and the number of parts that they made.
func cellsOf(l *line) (cells []byte, parts int) {
	for f := (fields{line: l}); f.next(); parts++ {
		cells = append(cells, f.text...)
	}
	return cells, parts
}

// looksLikeRow reports whether a line is meant as a row of the board being read.
func (b *boardReader) looksLikeRow(l *line) bool {
	if b.spacing != separated && isDigit(l.text[0]) && leadingNumbers(l) >= 3 && b.Cols > 0 {
		return false // This is the next header. Returning here spares a clean file the work below.
	}
	cells, parts := cellsOf(l)
	if parts > 1 && len(cells) > parts && leadingNumbers(l) > 0 {
		return false
	}
	kinds, _ := game.ScanCells(cells)
	fits := kinds&game.NotACell == 0 && (len(cells) == b.Cols || b.Cols == 0) &&
		(parts == 1 || b.spacing == separated && kinds&^b.legal() == 0)
	return fits || looksLikeCells(cells)
}

// skipRows moves past the remaining rows of a broken board, and past any surplus rows after them.
func (b *boardReader) skipRows() {
	for l := b.upcoming(0); l != nil && !b.atNextGame(); l = b.upcoming(0) {
		if b.rows >= b.Rows && !b.looksLikeRow(l) {
			return
		}
		if b.spacing == undecided && len(l.text) > l.start()+1 && countFields(l) == 1 {
			b.spacing = unseparated
		}
		b.rows++
		b.drop()
	}
}

// skipHeadless moves past a board whose header is broken, so that its size is unknown.
func (b *boardReader) skipHeadless() {
	players := headerNumbers(&fields{line: b.upcoming(0)})[2]
	b.Rows, b.Cols = 0, 0
	b.drop()
	if l := b.upcoming(0); l != nil {
		if n := countFields(l); onlyNumbers(l, n) && (int64(n) == players || !b.atBoard()) {
			b.drop() // the speeds
		}
	}
	b.skipRows()
}
