package input

import "bytes"

// openingLines is how many lines it takes to tell one judge's layout from another.
const openingLines = 4

// shape describes a line of plain numbers with spaces between them. It is zero for any other line.
type shape struct {
	numbers       int
	first, second int64
	firstDigits   int  // how many digits the first number is written with
	laterOne      bool // one of the numbers after the second is 1
}

func (s shape) isLone() bool { return s.numbers == 1 }

func shapeOf(l *line) shape {
	var s shape
	for rest := l.text[l.start():]; len(rest) > 0; {
		value, digits := leadingDigits(rest)
		switch {
		case digits == 0:
			return shape{}
		case s.numbers == 0:
			s.first = value
			s.firstDigits = digits
		case s.numbers == 1:
			s.second = value
		case value == 1:
			s.laterOne = true
		}
		s.numbers++
		rest = bytes.TrimLeft(rest[digits:], " ")
	}
	return s
}

// opening remembers the shapes of a file's first lines, less any title, after the lines themselves are gone.
type opening struct {
	shapes [openingLines]shape
	length int // how many of them have been read

	firstLine int // the number of the first
}

func (o *opening) add(l *line) {
	if o.length == 0 {
		o.firstLine = l.number
	}
	if o.length < openingLines {
		o.shapes[o.length] = shapeOf(l)
		o.length++
	}
}

func (o *opening) lines() []shape { return o.shapes[:o.length] }
