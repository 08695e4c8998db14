package input

import (
	"bytes"
	"errors"
	"io"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// jsonReader reads games written as JSON. Each is decoded by itself, in the
// source's buffer, so that a broken game does not take the rest along.
type jsonReader struct {
	*source
	grid    *grid
	options *Options
	list    *Error  // while inside an array of games, the fault to report if it never closes
	frame   []byte  // the text of the current game, at the start of the source's buffer
	members []value // the frame's keys and values in turn, up to maxMembers
	decoder
}

// maxMembers bounds memory. An object with more members has an unknown or repeated field well before that many.
const maxMembers = 1000

// read reads the next game into g, and reports whether there was one.
func (j *jsonReader) read(g *Entry) bool {
	for {
		r, size := j.skipBlank()
		switch {
		case r == endOfInput:
			if j.fatal == nil {
				g.Err = j.list
				j.list = nil
			}
			return g.Err != nil
		case r == '[' && j.list == nil:
			j.list = j.errorHere("this array is never closed, so the file may be cut short")
		case r == ']' && j.list != nil:
			j.list = nil
		case r != ',':
			g.Line = j.line
			g.Err = j.readValue(r, g)
			return true
		}
		j.take(r, size)
	}
}

func (j *jsonReader) readValue(first rune, g *Entry) *Error {
	if first != '{' {
		return j.skipBroken(j.errorHere("unexpected %s where a game, a JSON object, should start", describe(first)))
	}
	if syntax := j.findFrame(); syntax != nil {
		return j.skipBroken(j.syntaxFault(syntax))
	}
	fault := j.parse(g)
	j.line, j.column = j.positionOf(len(j.frame))
	j.skip(len(j.frame))
	j.blank = 0
	return fault
}

// findFrame sets the frame to the next object, reading more until it has all of it.
// If the object is broken, the frame reaches at least as far as the error.
func (j *jsonReader) findFrame() *jsontext.SyntacticError {
	const firstLook = 4 << 10
	for wanted := min(len(j.unread), firstLook); ; {
		j.frame = j.head(wanted)
		j.members = j.members[:0]
		for part := range j.parts(value{raw: j.frame}) {
			if len(j.members) < maxMembers {
				j.members = append(j.members, part)
			}
		}
		if j.err == nil {
			j.frame = j.frame[:j.state.InputOffset()]
			return nil
		}
		syntax, _ := errors.AsType[*jsontext.SyntacticError](j.err) // a buffer gives no other error
		// If every line is cut short, each object seems to hold all the later ones. The limit on depth keeps each
		// from being followed to the end of the file.
		tooDeep := wanted >= firstLook && strings.Count(string(syntax.JSONPointer), "/") > maxJSONDepth
		// The wording of a fault can depend on the few characters after it.
		nearEnd := len(bytes.TrimLeft(j.frame[syntax.ByteOffset:], ",: \t\r\n")) < len(`\u0000`)
		cut := nearEnd || errors.Is(syntax, io.ErrUnexpectedEOF)
		switch {
		case cut && len(j.frame) == wanted && wanted < MaxJSONBytes && !tooDeep:
			wanted = nextLook(wanted)
		case !j.normalizeFrame():
			return syntax
		default:
			wanted = min(wanted, len(j.unread))
		}
	}
}

// nextLook returns how much to read of a game that did not end within some bytes. A large game
// gets all the room at once, since each buffer that it outgrew would stay in memory for a while.
func nextLook(tooFew int) int {
	const large = 4 << 20
	if tooFew >= large {
		return MaxJSONBytes
	}
	return 1 << bits.Len(uint(tooFew))
}

// normalizeFrame replaces unusual spaces and full-width digits outside strings with ASCII, which JSON requires.
// It reports whether it replaced any.
func (j *jsonReader) normalizeFrame() bool {
	plain := j.frame[:0] // The text only shrinks, so it can be rewritten in place.
	rest := j.frame
	var quoted, escaped bool
	for len(rest) > 0 {
		r, size := decodeRune(rest)
		if quoted && (r == '\n' || r == '\r') || !quoted && (r == '}' || r == '{' && len(plain) > 0) {
			break
		}
		if !quoted && size > 1 && r < utf8.RuneSelf {
			plain = append(plain, byte(r))
		} else {
			plain = append(plain, rest[:size]...)
		}
		quoted = quoted != (r == '"' && !escaped)
		escaped = r == '\\' && !escaped
		rest = rest[size:]
	}
	saved := len(j.frame) - len(rest) - len(plain)
	if saved > 0 {
		j.skip(saved)
		copy(j.unread, plain)
	}
	return saved > 0
}

// positionOf returns the line of an index of the frame, and how many characters precede it on that line.
func (j *jsonReader) positionOf(index int) (line, column int) {
	text := j.frame[:index]
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') < 0 {
		return j.line, j.column + utf8.RuneCount(text)
	}
	count := func(lineEnd string) int { return bytes.Count(text, []byte(lineEnd)) }
	lineEnds := count("\n") + count("\r") - count("\r\n")
	lastLine := text[bytes.LastIndexAny(text, "\r\n")+1:]
	return j.line + lineEnds, utf8.RuneCount(lastLine)
}

// errorAt reports a fault at an index of the frame.
func (j *jsonReader) errorAt(index int, format string, args ...any) *Error {
	line, column := j.positionOf(index)
	return errorAt(line, column+1, format, args...)
}
