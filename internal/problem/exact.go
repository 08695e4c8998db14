package problem

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"cairn/internal/input"
)

// exactScanner is a [scanner] that takes only what a judge's validator would: plain numbers with no sign and no
// leading zero, one space between them, and a line feed after every line.
type exactScanner struct {
	text         *bufio.Reader
	line, column int // of the next byte
	numberColumn int // where the last number starts

	misshapen bool  // the fault lies in the layout, and not in a limit
	failure   error // why the file could not be read; it then reads as ended
}

// peek returns the next n bytes, or all that are left.
func (s *exactScanner) peek(n int) []byte {
	next, err := s.text.Peek(n)
	if err != nil && !errors.Is(err, io.EOF) {
		s.failure = err
	}
	return next
}

func (s *exactScanner) skip(n int) {
	_, _ = s.text.Discard(n) // Peek has buffered these bytes, so this cannot fail.
	s.column += n
}

// take moves past a byte if it comes next, and reports whether it did.
func (s *exactScanner) take(c byte) bool {
	next := s.peek(1)
	found := len(next) == 1 && next[0] == c
	if found {
		s.skip(1)
	}
	return found
}

// mostDigits is more than any limit has, and few enough that the number fits in 64 bits.
const mostDigits = 18

func (s *exactScanner) Number(what string, least, most int64) (int64, *input.Error) {
	if s.column > 1 && !s.take(' ') {
		return 0, s.expected("a space and " + what)
	}
	s.numberColumn = s.column
	next := s.peek(mostDigits)
	length := 0
	for length < len(next) && next[length] >= '0' && next[length] <= '9' {
		length++
	}
	n, _ := strconv.ParseInt(string(next[:length]), 10, 64)
	switch {
	case length == 0:
		return 0, s.expected(what)
	case length > 1 && next[0] == '0':
		return 0, s.Errorf("%s starts with a needless 0", what)
	case length == mostDigits:
		return 0, s.Errorf("%s is over the limit of %s", what, humanize.Comma(most))
	case n > most:
		return 0, s.Errorf("%s is %d, over the limit of %s", what, n, humanize.Comma(most))
	case n < least:
		return 0, s.Errorf("%s is %d, but must be at least %d", what, n, least)
	}
	s.skip(length)
	return n, nil
}

func (s *exactScanner) EndLine() *input.Error {
	if !s.take('\n') {
		return s.expected("a line end")
	}
	s.line++
	s.column = 1
	return nil
}

func (s *exactScanner) AtZero() bool { return string(s.peek(1)) == "0" }

// AtEnd takes a blank line for the end too, so that End names it as the fault.
func (s *exactScanner) AtEnd() bool { return len(bytes.Trim(s.peek(1), "\n")) == 0 }

func (s *exactScanner) End() *input.Error {
	if len(s.peek(1)) > 0 {
		return s.expected("the end of the file")
	}
	return nil
}

func (s *exactScanner) Errorf(format string, args ...any) *input.Error {
	return &input.Error{Line: s.line, Column: s.numberColumn, Message: fmt.Sprintf(format, args...)}
}

// expected returns the fault that something else comes next.
func (s *exactScanner) expected(what string) *input.Error {
	found, isFormatting := describeStart(s.peek(utf8.UTFMax), s.column == 1)
	s.misshapen = !isFormatting
	return &input.Error{Line: s.line, Column: s.column, Message: "expected " + what + ", but found " + found}
}

// describeStart names what a text starts with. It reports whether that is only a matter of how the file was saved.
func describeStart(text []byte, startsLine bool) (name string, isFormatting bool) {
	starts := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	r, size := utf8.DecodeRune(text)
	switch {
	case len(text) == 0:
		return "the end of the file", !startsLine
	case starts("\n") && startsLine:
		return "a blank line", true
	case starts("\n"):
		return "a line end", false
	case starts("\r"):
		return "a carriage return, as Windows writes them", true
	case starts("\uFEFF"), starts("\xff\xfe"), starts("\xfe\xff"):
		return "a byte-order mark", true
	case starts("\t"):
		return "a tab", true
	case starts(" ") && !startsLine && len(bytes.TrimSpace(text[:min(len(text), 2)])) > 0:
		return "a space, and more after it", false
	case starts(" "):
		return "a space", true
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf("the byte 0x%02X", text[0]), false
	}
	return fmt.Sprintf("%q", r), false
}
