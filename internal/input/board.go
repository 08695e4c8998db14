package input

// boardReader reads one board from text.
type boardReader struct {
	*lines
	grid
	maxCells int64
}

// read reads the board that starts at the next line. After a fault it moves on
// to where the next game should start.
func (b *boardReader) read() *Error {
	l := b.upcoming(0)
	line := l.number
	column := l.offset + l.start() + 1
	f := fields{line: l}
	players, err := b.readHeader(&f)
	if err != nil {
		if b.atGrid() {
			err = errorAt(line, column, headlessGrid)
		}
		b.skipHeadless()
		return err
	}
	if rest := f; rest.next() || rest.err != nil {
		err = b.readFlat(&f, players)
	} else {
		err = b.readLines(players)
	}
	if err == nil {
		err = b.checkEnd()
	}
	if err != nil {
		b.skipRows()
		return err
	}
	if fault := b.checkCastles(); fault != "" {
		return errorAt(line, column, "%s", fault)
	}
	return nil
}

func (b *boardReader) readHeader(f *fields) (players int, err *Error) {
	var values [3]int64
	for i, allowed := range [...]bounds{rowBounds, colBounds, playerBounds} {
		if !f.next() {
			return 0, f.missing("the header has %s, but needs 3: rows, columns and players", several(i, "number"))
		}
		if values[i], err = f.number(allowed); err != nil {
			return 0, err
		}
	}
	b.Rows, b.Cols = int(values[0]), int(values[1])
	if fault := b.checkSize(b.maxCells); fault != "" {
		err = f.line.errorAt(f.line.start(), "%s", fault)
		err.TooLarge = true
	}
	return int(values[2]), err
}

func (b *boardReader) readSpeeds(f *fields, players int) *Error {
	for len(b.Speeds) < players {
		if !f.next() {
			return f.missing("too few speeds: %d for %s", len(b.Speeds), several(players, "player"))
		}
		if !allDigits(f.text) && looksLikeCells(f.text) {
			const format = "too few speeds: %d for %s, and then a row"
			return f.line.errorAt(f.at, format, len(b.Speeds), several(players, "player"))
		}
		speed, err := f.number(speedBounds)
		if err != nil {
			return err
		}
		b.Speeds = append(b.Speeds, speed)
	}
	return nil
}

// readLines reads what follows a header that has a line to itself.
func (b *boardReader) readLines(players int) *Error {
	b.drop()
	l := b.upcoming(0)
	if l == nil {
		return b.endedEarly(b.errorHere("too few speeds: the file ends after the header"))
	}
	f := fields{line: l}
	err := b.readSpeeds(&f, players)
	if err == nil && f.next() {
		err = l.errorAt(f.at, "too many speeds for %s", several(players, "player"))
	} else if err == nil {
		err = f.err
	}
	if err == nil || !b.atBoard() {
		b.drop()
	}
	if err != nil {
		return err
	}
	b.sink.Begin(b.Header)
	for b.rows < b.Rows {
		if err := b.readRow(); err != nil {
			return err
		}
	}
	return nil
}

func (b *boardReader) readRow() *Error {
	if b.spacing != separated {
		if row := b.peekRow(b.Cols); row != nil && b.accept(row) {
			b.spacing = unseparated
			b.takeRow(b.Cols)
			return nil
		}
	}
	const tooFew = "too few rows: the header says %d, but %s after %d"
	l := b.upcoming(0)
	if l == nil {
		return b.endedEarly(b.errorHere(tooFew, b.Rows, "the file ends", b.rows))
	}
	// The last row of a short board with three spaced columns could be the next header.
	if b.rows == b.Rows-1 && b.Cols == 3 && b.atBoard() && !b.boardAt(1) && !onlyNumbers(b.upcoming(1), 3) {
		return l.errorAt(l.start(), tooFew, b.Rows, "the next board starts", b.rows)
	}
	err := b.addRow(l)
	switch {
	case err == nil:
		b.drop()
	case b.atNextGame():
		return l.errorAt(l.start(), tooFew, b.Rows, "the next board starts", b.rows)
	}
	return err
}

// checkEnd refuses a board that is followed by one more row.
func (b *boardReader) checkEnd() *Error {
	if l := b.upcoming(0); l != nil && b.looksLikeRow(l) && !b.atBoard() {
		return l.errorAt(l.start(), "too many rows: the header says %d, but another follows", b.Rows)
	}
	return nil
}
