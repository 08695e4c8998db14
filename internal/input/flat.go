package input

// readFlat reads a board whose speeds and cells are on the same line as its header.
// The cells come singly, row by row, or in one run; the line may be of any length.
func (b *boardReader) readFlat(f *fields, players int) *Error {
	l := f.line
	err := b.readSpeeds(f, players)
	if err == nil {
		b.sink.Begin(b.Header)
		err = b.readFlatCells(l, f.at+len(f.text))
	}
	longHeader := err != nil && l.offset < maxLine && onlyNumbers(l, countFields(l))
	if longHeader {
		err.Message += " (a board is wholly on one line, or has a line each for its header, its speeds and every row)"
	}
	// Skip the rest of a broken line, but no further than a valid line for this board could reach.
	for l.more && int64(l.offset) < 4*b.Cells() {
		b.readPiece(l)
	}
	b.drop()
	b.rows = b.Rows
	if longHeader && onlyNumbers(b.upcoming(0), players) && !b.atBoard() {
		b.drop() // its speeds
	}
	return err
}

// flatRuns follows the runs of cells between separators.
type flatRuns struct {
	length, width int64 // of the current run, and of each earlier one
	commas        int   // since the last cell
}

func (b *boardReader) readFlatCells(l *line, from int) *Error {
	var runs flatRuns
	for {
		for i := from; i < len(l.text); i++ {
			if err := b.readFlatChar(l, i, &runs); err != nil {
				return err
			}
		}
		if !l.more {
			break
		}
		b.readPiece(l)
		from = 0
	}
	if b.rows < b.Rows {
		got := int64(b.rows)*int64(b.Cols) + int64(len(b.cells))
		const format = "too few cells: the line has %s, but the header says %d rows of %d"
		return b.endedEarly(l.errorAt(len(l.text), format, grouped(got), b.Rows, b.Cols))
	}
	return b.endRun(l, len(l.text), &runs)
}

func (b *boardReader) readFlatChar(l *line, i int, runs *flatRuns) *Error {
	c := l.text[i]
	if isSeparator(c) {
		if c != ' ' {
			runs.commas++
		}
		return b.endRun(l, i, runs)
	}
	err := b.checkCell(l, i)
	switch {
	case runs.commas > 1:
		return l.errorAt(i, "empty field before this cell")
	case b.rows == b.Rows:
		return l.errorAt(i, "too many cells: the header says %d rows of %d, and a line holds one board", b.Rows, b.Cols)
	case err != nil:
		return err
	}
	runs.length++
	runs.commas = 0
	b.cells = append(b.cells, c)
	if len(b.cells) == b.Cols {
		b.accept(b.cells)
		b.cells = b.cells[:0]
	}
	return nil
}

func (b *boardReader) endRun(l *line, i int, runs *flatRuns) *Error {
	length := runs.length
	if runs.width == 0 && (length == 1 || length == int64(b.Cols) || length == b.Cells()) {
		runs.width = length
	}
	runs.length = 0
	if length == 0 || length == runs.width {
		return nil
	}
	const format = "a row of %s, but the board has %s; on one line, separate all rows, all cells, or nothing"
	return l.errorAt(i-int(length), format, several(int(length), "cell"), several(b.Cols, "column"))
}
