package input

import (
	"bytes"
	"iter"
)

// jsonRow is a row of a grid, and where it is in the frame.
type jsonRow struct {
	text  []byte
	at    int
	exact bool // the row has no escapes, so an offset in its text is also an offset from at
}

// rows yields the rows of a grid, be it an array of strings or one string of lines.
// The rows can be walked more than once, and a string is decoded only once.
func (j *jsonReader) rows(v value) iter.Seq[jsonRow] {
	whole := v.text()
	verbatim := v.verbatim()
	return func(yield func(jsonRow) bool) {
		if v.isArray() {
			for part := range j.parts(v) {
				if !yield(jsonRow{part.text(), part.at + 1, part.verbatim()}) {
					return
				}
			}
			return
		}
		for text := range bytes.FieldsFuncSeq(whole, func(r rune) bool { return r == '\n' || r == '\r' }) {
			if len(bytes.TrimSpace(text)) > 0 && !yield(jsonRow{text, v.at + 1, verbatim}) {
				return
			}
		}
	}
}

func (j *jsonReader) readBoard(o *object) (err *Error) {
	g := j.grid
	grid := o[gridField]
	if g.Speeds, err = j.numbers(g.Speeds, o[speedsField], speedBounds); err != nil {
		return err
	}
	if fault := playerBounds.check(int64(len(g.Speeds))); fault != "" {
		return j.errorAt(o[speedsField].at, "there is one speed a player, and %s", fault)
	}
	if err := j.checkGrid(grid); err != nil {
		return err
	}
	rows := j.rows(grid)
	if err := j.measure(grid, rows); err != nil {
		return err
	}
	g.sink.Begin(g.Header)
	var l line
	for row := range rows {
		if len(row.text) == g.Cols && g.spacing != separated && g.accept(row.text) {
			g.spacing = unseparated
			continue
		}
		l.set(row.text)
		if fault := g.addRow(&l); fault != nil {
			err = j.errorAt(row.at, "%s", fault.Message)
			if row.exact {
				err.Column += fault.Column - 1
			}
			return err
		}
	}
	if fault := g.checkCastles(); fault != "" {
		return j.errorAt(grid.at, "%s", fault)
	}
	return nil
}

// measure finds the size of a grid, whose first row sets its width.
func (j *jsonReader) measure(grid value, rows iter.Seq[jsonRow]) *Error {
	g := j.grid
	const shape = "the grid must be an array of strings, or one string with a line for each row"
	if grid.isArray() {
		for part := range j.parts(grid) {
			if !part.isString() {
				return j.errorAt(part.at, shape)
			}
		}
	} else if !grid.isString() {
		return j.errorAt(grid.at, shape)
	}
	for row := range rows {
		if len(row.text) > maxLine {
			return j.errorAt(row.at, "a row is over the limit of %s bytes", grouped(maxLine))
		}
		g.Rows++
		if g.Rows == 1 {
			var l line
			l.set(row.text)
			for _, c := range l.text {
				if !isSeparator(c) {
					g.Cols++
				}
			}
		}
	}
	for _, fault := range []string{rowBounds.check(int64(g.Rows)), colBounds.check(int64(g.Cols))} {
		if fault != "" {
			return j.errorAt(grid.at, "%s", fault)
		}
	}
	if fault := g.checkSize(j.options.MaxCells); fault != "" {
		err := j.errorAt(grid.at, "%s", fault)
		err.TooLarge = true
		return err
	}
	return nil
}
