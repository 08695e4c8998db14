package input

import (
	"bytes"
	"regexp"
	"slices"
	"unicode/utf8"
)

const (
	maxJSONDepth = 32
	// maxJSONSkip is how far an oversized game is followed in search of its end.
	maxJSONSkip = 8 * MaxJSONBytes
)

// jsonReader reads games written as JSON. It cuts the stream into one frame a
// game before any parsing, so that a broken game does not take the rest along.
type jsonReader struct {
	*source
	grid    *grid
	options *Options
	list    *Error // while inside an array of games, the fault if it never closes
	broken  bool   // the last frame was not valid JSON

	frame       []byte
	size        int // of the game, which is more than the frame keeps if it is too large
	top, indent int // the line of the frame's first byte, and the characters before it
}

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
		case j.broken && (r == '"' || r == '}' || r == ']'): // more of the game that was just reported
			if g.Err = j.readFrame(); g.Err != nil {
				return true
			}
			j.giveBack()
			continue
		case r != ',':
			g.Line = j.line
			if g.Err = j.readFrame(); g.Err == nil {
				g.Err = j.parse(g)
			}
			return true
		}
		j.take(r, size)
	}
}

// readFrame takes one value, or as much of a broken one as belongs together.
func (j *jsonReader) readFrame() *Error {
	j.frame, j.size, j.top, j.indent = j.frame[:0], 0, j.line, j.column
	var depth int
	var last rune // the last character that is not white space
	for startsLine := false; ; {
		r, size := j.look()
		// A game holds no object, so a brace that can be no value, or that starts a line, starts the next game.
		flush := j.column == 0 && !bytes.HasPrefix(j.frame, []byte("{\n")) // as in JSON lines
		nextGame := r == '{' && (depth == 0 || depth == 1 && last != ':' || startsLine && flush)
		if r == endOfInput || j.size > 0 && (nextGame || depth == 0 && (r == '\n' || j.list != nil && (r == ',' || r == ']'))) {
			break
		}
		j.keep(utf8.AppendRune(make([]byte, 0, utf8.UTFMax), r))
		j.take(r, size)
		if r == ' ' || r == '\n' {
			startsLine = startsLine || r == '\n'
			continue
		}
		last, startsLine = r, false
		switch r {
		case '"':
			j.readString()
		case '{', '[':
			if depth++; depth > maxJSONDepth {
				j.abandon(j.errorHere("the JSON is nested over the limit of %d levels deep", maxJSONDepth))
			}
		case '}', ']':
			if depth--; depth <= 0 {
				return j.frameFault()
			}
		}
	}
	return j.frameFault()
}

var swallowedGame = regexp.MustCompile(`\}\s*,?\s*(\{)\s*"`)

// giveBack returns to the stream the games that a broken frame ran on into, as after a missing quote.
func (j *jsonReader) giveBack() {
	match := swallowedGame.FindSubmatchIndex(j.frame)
	if match == nil || bytes.IndexByte(j.frame[1:match[2]], '{') >= 0 {
		return
	}
	j.finishLineEnd()
	place := j.errorAt(match[2], "")
	j.storage = slices.Concat(j.frame[match[2]:], j.unread)
	j.unread, j.frame, j.line, j.column = j.storage, j.frame[:match[2]], place.Line, place.Column-1
}

// readString takes the rest of a string, which the end of a line also ends.
func (j *jsonReader) readString() {
	for escaped := false; ; {
		text := j.peek(1)
		n, closed := 0, len(text) == 0
		for ; n < len(text) && !closed; n++ {
			c := text[n]
			if c == '\n' || c == '\r' {
				closed = true
				break
			}
			if utf8.RuneStart(c) {
				j.column++
			}
			closed, escaped = c == '"' && !escaped, c == '\\' && !escaped
		}
		j.skip(n)
		if j.keep(text[:n]); closed {
			return
		}
	}
}

func (j *jsonReader) keep(text []byte) {
	if j.size += len(text); j.size <= MaxJSONBytes {
		j.frame = append(j.frame, text...)
	} else if j.size > maxJSONSkip && j.fatal == nil {
		j.abandon(j.tooLarge())
	}
}

func (j *jsonReader) frameFault() *Error {
	if j.fatal != nil {
		j.list = nil
	}
	if j.size > MaxJSONBytes {
		return j.endedEarly(j.tooLarge())
	}
	return j.endedEarly(nil)
}

func (j *jsonReader) tooLarge() *Error {
	err := errorAt(j.top, j.indent+1, "the game is over the limit of %d MiB for JSON; send it as text, which has no such limit", MaxJSONBytes>>20)
	err.TooLarge = true
	return err
}

// errorAt reports a fault at an index of the frame.
func (j *jsonReader) errorAt(index int, format string, args ...any) *Error {
	line, column := j.top, j.indent+1
	for _, c := range j.frame[:index] {
		if c == '\n' {
			line, column = line+1, 1
		} else if utf8.RuneStart(c) {
			column++
		}
	}
	return errorAt(line, column, format, args...)
}
