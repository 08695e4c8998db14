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
	list    *Error  // while inside an array of games, the fault if it never closes
	frame   []byte  // the text at which the source stands
	members []value // its first keys and values, in turn
	decoder
}

// maxMembers bounds memory. An object with more has an unknown or repeated field long before.
const maxMembers = 1000

// read reads the next game into g, and reports whether there was one.
func (j *jsonReader) read(g *Entry) bool {
	for {
		r, size := j.skipBlank()
		switch {
		case r == endOfInput:
			if j.fatal == nil {
				g.Err, j.list = j.list, nil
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
	j.line, j.column = j.placeOf(len(j.frame))
	j.skip(len(j.frame))
	j.blank = 0
	return fault
}

// findFrame makes the next object the frame. If that is broken, the frame holds its fault.
func (j *jsonReader) findFrame() *jsontext.SyntacticError {
	const firstLook = 4 << 10
	for wanted := min(len(j.unread), firstLook); ; {
		j.frame, j.members = j.head(wanted), j.members[:0]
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
		// Lines that are all cut short nest in each other, and each would be followed through all the rest.
		tooDeep := wanted >= firstLook && strings.Count(string(syntax.JSONPointer), "/") > maxJSONDepth
		// What a fault is called can depend on the few characters after it.
		nearEnd := len(bytes.TrimLeft(j.frame[syntax.ByteOffset:], ",: \t\r\n")) < len(`\u0000`)
		switch cut := nearEnd || errors.Is(syntax, io.ErrUnexpectedEOF); {
		case cut && len(j.frame) == wanted && wanted < MaxJSONBytes && !tooDeep:
			wanted = nextLook(wanted)
		case !j.tidy():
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

// tidy respells the odd spaces and digits between the strings of a game as JSON has them, and reports whether it found any.
func (j *jsonReader) tidy() bool {
	plain := j.frame[:0] // it never gets ahead of what is read, so it needs no room of its own
	rest := j.frame
	for quoted, escaped := false, false; len(rest) > 0; {
		r, size := decodeRune(rest)
		if quoted && (r == '\n' || r == '\r') || !quoted && (r == '}' || r == '{' && len(plain) > 0) {
			break
		}
		if !quoted && size > 1 && r < utf8.RuneSelf {
			plain = append(plain, byte(r))
		} else {
			plain = append(plain, rest[:size]...)
		}
		quoted, escaped, rest = quoted != (r == '"' && !escaped), r == '\\' && !escaped, rest[size:]
	}
	saved := len(j.frame) - len(rest) - len(plain)
	if saved > 0 {
		j.skip(saved)
		copy(j.unread, plain)
	}
	return saved > 0
}

// placeOf returns the line of an index of the frame, and the characters before it there.
func (j *jsonReader) placeOf(index int) (line, column int) {
	text := j.frame[:index]
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') < 0 {
		return j.line, j.column + utf8.RuneCount(text)
	}
	count := func(lineEnd string) int { return bytes.Count(text, []byte(lineEnd)) }
	return j.line + count("\n") + count("\r") - count("\r\n"), utf8.RuneCount(text[bytes.LastIndexAny(text, "\r\n")+1:])
}

// errorAt reports a fault at an index of the frame.
func (j *jsonReader) errorAt(index int, format string, args ...any) *Error {
	line, column := j.placeOf(index)
	return errorAt(line, column+1, format, args...)
}
