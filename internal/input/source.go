package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	readSize = 64 << 10
	maxBlank = 1_000_000 // characters of unbroken white space
	ctrlZ    = 0x1a
)

// source is a stream of characters that tracks its line and column.
type source struct {
	r       io.Reader
	storage []byte
	unread  []byte
	end     error // why r has no more
	failure error // set to end once a read has needed bytes that an error cut off

	line    int
	column  int  // characters of the line already taken
	afterCR bool // a line feed here belongs to the line end before it
	blank   int  // length of the run of white space just taken

	// fatal is a fault after which no next game can be found. The stream
	// reads as ended, and whoever meets that end reports the fault.
	fatal *Error
}

// peek returns the buffered bytes: at least n, unless the stream ends sooner.
func (s *source) peek(n int) []byte {
	if len(s.unread) < n {
		s.fill(n)
	}
	return s.unread
}

// head returns the next n bytes, or all that are left.
func (s *source) head(n int) []byte {
	next := s.peek(n)
	return next[:min(n, len(next))]
}

func (s *source) fill(n int) {
	if s.end == nil {
		buf := s.storage[:copy(s.storage[:cap(s.storage)], s.unread)]
		for len(buf) < n && s.end == nil {
			if len(buf) == cap(buf) {
				buf = append(make([]byte, 0, max(n, len(buf)*5/4+readSize)), buf...)
			}
			var got int
			got, s.end = s.r.Read(buf[len(buf):cap(buf)])
			buf = buf[:len(buf)+got]
		}
		s.storage = buf
		s.unread = buf
	}
	if len(s.unread) < n && !errors.Is(s.end, io.EOF) {
		s.failure = s.end
	}
}

func (s *source) skip(n int) { s.unread = s.unread[n:] }

// decodeMark decodes the stream as its byte-order mark says. If the first byte cannot start such a mark,
// it leaves the transformer out, since that would triple the cost of a small file.
func (s *source) decodeMark() {
	buffered := bufio.NewReaderSize(s.r, 16)
	first, err := buffered.Peek(1)
	s.r = buffered
	s.end = err
	if err == nil && first[0] >= "\uFEFF"[0] {
		s.r = transform.NewReader(bufio.NewReaderSize(buffered, readSize), unicode.BOMOverride(transform.Nop))
	}
}

// Characters that look returns in place of a code point.
const (
	endOfInput rune = -1
	rawByte    rune = -0x200 // plus a byte that is not UTF-8
)

// look returns the next character and its size, without taking it. Every kind of line end reads as '\n',
// every kind of space as ' ', and a full-width digit as its ASCII form.
func (s *source) look() (rune, int) {
	s.finishLineEnd()
	next := s.peek(1)
	if len(next) == 0 {
		return endOfInput, 0
	}
	switch c := next[0]; {
	case c == '\r':
		return '\n', 1
	case c == '\t', c == ctrlZ && s.onlyBlanksFollow():
		return ' ', 1
	case c < utf8.RuneSelf:
		return rune(c), 1
	}
	return decodeRune(s.peek(utf8.UTFMax))
}

// decodeRune decodes the character that text starts with, as look reports it.
func decodeRune(text []byte) (rune, int) {
	r, size := utf8.DecodeRune(text)
	switch {
	case r == utf8.RuneError && size == 1:
		return rawByte + rune(text[0]), 1
	case r >= '０' && r <= '９':
		return r - '０' + '0', size
	case r == '\t', r == '\u00a0', r == '\u2007', r == '\u202f', r == '\u3000', r == '\uFEFF':
		return ' ', size
	}
	return r, size
}

func (s *source) finishLineEnd() {
	if s.afterCR && bytes.HasPrefix(s.peek(1), []byte("\n")) {
		s.skip(1)
	}
	s.afterCR = false
}

func (s *source) onlyBlanksFollow() bool {
	const padding = 256
	rest := s.peek(padding)
	return len(rest) < padding && len(bytes.Trim(rest, "\x1a \t\r\n")) == 0
}

// take moves past the character that look returned.
func (s *source) take(r rune, size int) {
	s.column++
	if r == '\n' {
		s.line++
		s.column = 0
		s.afterCR = s.unread[0] == '\r'
	}
	s.skip(size)
	if r != ' ' && r != '\n' {
		s.blank = 0
		return
	}
	s.blank++
	if s.blank >= maxBlank {
		s.abandon(s.errorHere("over the limit of %s characters of unbroken white space", grouped(maxBlank)))
	}
}

// skipBlank moves to the next character that is not white space, and returns it.
func (s *source) skipBlank() (rune, int) {
	for {
		r, size := s.look()
		if r != ' ' && r != '\n' {
			return r, size
		}
		s.take(r, size)
	}
}

// restNotRead ends the message of a fault after which no next game can be found.
const restNotRead = "; the rest of the file was not read"

// abandon ends the stream at a fatal fault.
func (s *source) abandon(fault *Error) {
	fault.Message += restNotRead
	s.fatal = fault
	s.unread = nil
	s.end = io.EOF
}

// endedEarly returns the fault that ended the stream, or else the given one.
func (s *source) endedEarly(otherwise *Error) *Error {
	if fault := s.fatal; fault != nil {
		s.fatal = nil
		return fault
	}
	return otherwise
}

func (s *source) errorHere(format string, args ...any) *Error {
	return errorAt(s.line, s.column+1, format, args...)
}
