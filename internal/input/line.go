package input

import (
	"bytes"
	"slices"
)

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

// lines reads a source by lines, skips blank ones, and can look a few ahead.
type lines struct {
	source
	ahead []*line
	spare []*line

	opening opening
}

// upcoming looks ahead: 0 is the next line, 1 the one after, and so on. It returns nil past the end of the file,
// and past a line that is too long to be read whole.
func (s *lines) upcoming(i int) *line {
	for len(s.ahead) <= i {
		if n := len(s.ahead); n > 0 && s.ahead[n-1].more {
			return nil
		}
		if len(s.spare) == 0 {
			s.spare = append(s.spare, &line{})
		}
		l := s.spare[len(s.spare)-1]
		if !s.readNonBlank(l) {
			return nil
		}
		s.spare = s.spare[:len(s.spare)-1]
		s.ahead = append(s.ahead, l)
		s.opening.add(l)
	}
	return s.ahead[i]
}

// drop moves past the next line.
func (s *lines) drop() {
	l := s.ahead[0]
	if l.more {
		s.abandonLine(l)
	}
	s.spare = append(s.spare, l)
	s.ahead = slices.Delete(s.ahead, 0, 1)
}

func (s *lines) readNonBlank(l *line) bool {
	for {
		if r, _ := s.look(); r == endOfInput {
			return false
		}
		s.readPiece(l)
		if l.more && leadingNumbers(l) < 4 {
			s.abandonLine(l)
		}
		if s.fatal != nil || len(l.text) > 0 {
			return s.fatal == nil
		}
	}
}

func (s *lines) abandonLine(l *line) {
	s.abandon(l.errorAt(len(l.text), "the line is too long: the limit is %s characters", grouped(maxLine)))
}

// readPiece reads up to the end of the line, or maxLine characters of it.
func (s *lines) readPiece(l *line) {
	*l = line{text: l.text[:0], others: l.others[:0], number: s.line, offset: s.column}
	for len(l.text) < maxLine {
		r, size := s.look()
		if r != endOfInput {
			s.take(r, size)
		}
		if r == endOfInput || r == '\n' {
			l.unquote()
			l.trim()
			return
		}
		l.add(r)
		l.text = append(l.text, s.takePlain(maxLine-len(l.text))...)
	}
	l.more = true
	l.unquote()
}

// takePlain takes a run of printable ASCII, as far as it is buffered. It includes a space only if another character
// follows at once. Longer runs of spaces are left to [source.take], which enforces the limit on white space.
func (s *lines) takePlain(most int) []byte {
	text := s.unread[:min(most, len(s.unread))]
	n := 0
	for i, c := range text {
		if c > ' ' && c < 0x7f {
			n = i + 1
		} else if c != ' ' || i > n || s.blank > 0 && i == 0 {
			break
		}
	}
	if n > 0 {
		s.column += n
		s.blank = 0
		s.skip(n)
	}
	return text[:n]
}

// peekRow returns the next line, straight from the buffer, if it is exactly n
// bytes long. The caller checks those bytes, and then calls takeRow.
func (s *lines) peekRow(n int) []byte {
	if len(s.ahead) > 0 {
		return nil
	}
	s.finishLineEnd()
	if next := s.peek(n + 1); len(next) > n && (next[n] == '\n' || next[n] == '\r') {
		return next[:n]
	}
	return nil
}

func (s *lines) takeRow(n int) {
	s.skip(n)
	s.blank = 0
	s.take('\n', 1)
}
