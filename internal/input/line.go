package input

import "bytes"

// maxLine has room for the widest row with three characters between its cells.
// Only a board written on one line may be longer; it is read in pieces.
const maxLine = 4 << 20

// unusual stands in a line's text for any character outside ASCII.
const unusual = 0x80

// line is a line of text with one byte for each character, so that an index is
// a column. Trailing separators are gone.
type line struct {
	text   []byte
	number int
	offset int    // characters of the line before text
	more   bool   // the line goes on beyond text
	others []rune // the first few characters that read as unusual

	quoteEnd int // the index of the quote that closed the first cell, or zero if that had none
}

func (l *line) errorAt(index int, format string, args ...any) *Error {
	return errorAt(l.number, l.offset+index+1, format, args...)
}

// start returns the index of the first character that is not a space.
func (l *line) start() int { return len(l.text) - len(bytes.TrimLeft(l.text, " ")) }

// char returns the character at an index.
func (l *line) char(index int) rune {
	if l.text[index] != unusual {
		return rune(l.text[index])
	}
	if n := bytes.Count(l.text[:index], []byte{unusual}); n < len(l.others) {
		return l.others[n]
	}
	return '\uFFFD'
}

// unexpected reports the character at an index.
func (l *line) unexpected(index int, where string) *Error {
	return l.errorAt(index, "unexpected %s %s", describe(l.char(index)), where)
}

func (l *line) add(r rune) {
	if r >= 0 && r < unusual {
		l.text = append(l.text, byte(r))
		return
	}
	if len(l.others) < 16 {
		l.others = append(l.others, r)
	}
	l.text = append(l.text, unusual)
}

func (l *line) trim() { l.text = bytes.TrimRight(l.text, " ,;") }

// unquote turns the quotes that a spreadsheet puts around cells into spaces. Any others stay, and are an error.
func (l *line) unquote() {
	quotes := bytes.Count(l.text, []byte(`"`))
	isPiece := l.more || l.offset >= maxLine
	if quotes == 0 || quotes%2 == 1 && !isPiece {
		return
	}
	if start := l.start(); l.text[start] == '"' {
		l.quoteEnd = start + 1 + bytes.IndexByte(l.text[start+1:], '"')
	}
	for i, c := range l.text {
		if c == '"' && (i == 0 || i == len(l.text)-1 || isSeparator(l.text[i-1]) || isSeparator(l.text[i+1])) {
			l.text[i] = ' '
		}
	}
}

// set makes l hold a string from elsewhere, such as a JSON value.
func (l *line) set(text []byte) {
	*l = line{text: l.text[:0], others: l.others[:0], number: 1}
	text = bytes.TrimRight(text, " ") // padding may be long, and need not be copied
	for len(text) > 0 {
		r, size := decodeRune(text)
		l.add(r)
		text = text[size:]
	}
	l.trim()
}
