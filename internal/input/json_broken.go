package input

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxJSONDepth = 32
	// maxJSONSkip is how far a broken game is followed in search of its end.
	maxJSONSkip = 8 * MaxJSONBytes
)

// syntaxFault turns a syntax error in the frame into a fault for the user.
func (j *jsonReader) syntaxFault(syntax *jsontext.SyntacticError) *Error {
	at := int(syntax.ByteOffset)
	r, _ := decodeRune(j.frame[min(at, len(j.frame)-1):])
	cut := errors.Is(syntax, io.ErrUnexpectedEOF)
	next := bytes.TrimLeft(j.frame[at:], ", \t\r\n")
	switch {
	case cut && len(j.frame) == MaxJSONBytes:
		return j.tooLarge()
	case cut:
		return j.errorAt(len(j.frame), cutShort)
	case r == ',' && len(next) > 0 && (next[0] == '}' || next[0] == ']'):
		return j.errorAt(len(j.frame)-len(next), "broken JSON: a comma before this closing bracket")
	case r < ' ' || r > '~':
		return j.errorAt(at, "broken JSON: unexpected %s", describe(r))
	}
	return j.errorAt(at, "broken JSON: %v", syntax.Err)
}

const cutShort = "broken JSON: unexpected end of the game"

func (j *jsonReader) tooLarge() *Error {
	const format = "the game is over the limit of %d MiB for JSON; send it as text, which has no such limit"
	err := j.errorHere(format, MaxJSONBytes>>20)
	err.TooLarge = true
	return err
}

// brokenGame tracks what has been skipped of a broken game. It ignores quotes, since a missing one may be the fault.
type brokenGame struct {
	top          int  // its first line
	last         rune // its last character that is neither white space nor a comma
	line, column int  // the position of its last character that is not white space
	depth        int  // how many braces are open
	brackets     int  // how many square brackets are open
	isObject     bool
}

// skipBroken moves to where the next game should start. If the decoder found the fault beyond that point,
// the game is reported as cut short there.
func (j *jsonReader) skipBroken(fault *Error) *Error {
	b := brokenGame{top: j.line}
	for taken := 0; ; {
		r, size := j.look()
		if r == endOfInput || taken > 0 && j.isPast(&b, r) {
			break
		}
		j.take(r, size)
		if r != ' ' && r != '\n' {
			b.add(r, j.line, j.column)
		}
		taken += size
		if taken > maxJSONSkip {
			j.abandon(fault)
		} else if b.depth+b.brackets > maxJSONDepth {
			j.abandon(j.errorHere("the JSON is nested over the limit of %d levels deep", maxJSONDepth))
		}
	}
	if j.fatal != nil {
		j.list = nil
	} else if fault.Line > b.line || fault.Line == b.line && fault.Column > b.column {
		fault = errorAt(b.line, b.column+1, cutShort)
	}
	return j.endedEarly(fault)
}

func (b *brokenGame) add(r rune, line, column int) {
	b.line = line
	b.column = column
	if r != ',' {
		b.last = r
	}
	switch {
	case r == '{', r == ':' && !b.isObject: // A colon outside an object means that the opening brace is missing.
		b.depth++
		b.isObject = true
	case r == '}' && b.depth > 0:
		b.depth--
	case r == '[':
		b.brackets++
	case r == ']':
		b.brackets--
	}
}

// isPast reports whether the next character lies beyond a broken game. A game holds no nested object. So a brace
// starts the next game if it starts a line, or if a key follows it and no colon precedes it.
func (j *jsonReader) isPast(b *brokenGame, r rune) bool {
	if b.depth > 0 {
		if r != '{' {
			return false
		}
		if j.column == 0 {
			return true
		}
		return b.last != ':' && bytes.HasPrefix(bytes.TrimLeft(j.head(64)[1:], " \t\r\n"), []byte(`"`))
	}
	endsElement := !b.isObject && b.brackets <= 0 && (r == ',' || r == ']') || r == ']' && b.last == '}'
	return r == '{' || r == '\n' && j.line == b.top || j.list != nil && endsElement
}
