package input

import (
	"io"

	"cairn/internal/game"
)

// A Layout reads a file as one judge's problem lays it out. Package problem has the layouts.
type Layout func(*Scanner) NextGame

// NextGame returns a file's next game, or nil after its last. It is not called again after a fault.
type NextGame func() (game.Game, *Error)

// Scanner gives a [Layout] the numbers of a file, in any encoding and with any white space.
//
// The file may join several of the layout's lines into one, or split one into several. It may not do both to the same
// line, because that is how a missing or a surplus number shows.
type Scanner struct {
	reader *Reader
	taken  fields // the number that was taken last; its line is nil once that line is used up
	last   place  // where that number starts

	// These describe the line of the layout that is being read.
	start  place // of its first number; zero until that is taken
	joined bool  // another number comes before it on its line of the file
}

type place struct{ line, column int }

func (p place) errorf(format string, args ...any) *Error {
	return errorAt(p.line, p.column, format, args...)
}

// NewScanner returns a scanner of a file's content, which gives a board's rows to sink.
// If the content cannot be read, the file ends there.
func NewScanner(content io.Reader, sink Sink) *Scanner {
	r := NewReader(content, Options{})
	r.board.reset(sink)
	return r.openScanner()
}

// openScanner moves past any title, and returns a scanner of the rest.
func (r *Reader) openScanner() *Scanner {
	r.skipPreamble()
	if r.titleFault != nil {
		r.refuse(r.titleFault)
	}
	return &Scanner{reader: r}
}

// readInLayout reads the next entry of a judge's file. A fault ends the file, since nothing marks where a game starts.
func (r *Reader) readInLayout(g *Entry) bool {
	next, found := r.scanner.peek()
	if !found && r.games == 0 && r.options.MayBeEmpty {
		return false
	}
	g.Line = r.scanner.placeOf(next).line
	g.Game, g.Err = r.nextGame()
	if g.Err != nil {
		r.form = finished
		r.faulty = true // The layout is known, so no other explains the fault.
	}
	return g.Game != nil || g.Err != nil
}

// peek returns the next field without taking it, and reports whether there is one. It may be empty, and hold a fault.
func (s *Scanner) peek() (fields, bool) {
	for {
		if s.taken.line == nil {
			s.taken = fields{line: s.reader.upcoming(0)}
		}
		next := s.taken
		if next.line == nil {
			return next, false
		}
		if !next.line.more && (next.next() || next.err != nil) {
			return next, true
		}
		s.reader.drop()
		s.taken = fields{}
	}
}

// placeOf returns where a field starts, or else where the file ends.
func (s *Scanner) placeOf(f fields) place {
	if f.line == nil {
		return place{s.reader.line, s.reader.column + 1}
	}
	return place{f.line.number, f.at + 1}
}

// Number takes a whole number from least to most. A fault calls it what, such as "a heap".
func (s *Scanner) Number(what string, least, most int64) (int64, *Error) {
	next, found := s.peek()
	here := s.placeOf(next)
	switch {
	case !found && s.start.line > 0:
		return 0, s.reader.endedEarly(s.last.errorf("the file ends after this number, but %s should follow", what))
	case !found:
		return 0, s.reader.endedEarly(here.errorf("the file ends where %s should be", what))
	case next.err != nil:
		return 0, next.err
	case s.start.line == 0:
		s.start = here
		s.joined = here.line == s.last.line
	case s.joined && here.line != s.start.line:
		return 0, s.start.errorf("the line has too many numbers")
	}
	s.taken = next
	s.last = here
	return next.number(bounds{what, least, most})
}

// EndLine ends a line of the layout.
func (s *Scanner) EndLine() *Error {
	start := s.start
	s.start = place{}
	if rest := s.taken; s.last.line != start.line && rest.next() {
		return start.errorf("the line has too few numbers")
	}
	return nil
}

// AtZero reports whether the next number is 0.
func (s *Scanner) AtZero() bool {
	next, _ := s.peek()
	return string(next.text) == "0"
}

// AtEnd reports whether only white space is left.
func (s *Scanner) AtEnd() bool {
	_, found := s.peek()
	return !found
}

// End returns a fault unless the file ends here.
func (s *Scanner) End() *Error {
	next, found := s.peek()
	if !found {
		return s.reader.endedEarly(nil)
	}
	return s.placeOf(next).errorf("the file should end before this")
}

// Errorf returns a fault at the number that was taken last.
func (s *Scanner) Errorf(format string, args ...any) *Error { return s.last.errorf(format, args...) }

// Board takes a whole board, which must be the first thing in the file.
func (s *Scanner) Board() (game.Game, *Error) {
	r := s.reader
	s.taken = fields{}
	if r.upcoming(0) == nil {
		return nil, r.endedEarly(r.errorHere("the file ends where a board should be"))
	}
	if fault := r.board.read(); fault != nil {
		return nil, fault
	}
	return r.board.game(), nil
}
