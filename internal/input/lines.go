package input

import "slices"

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
