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

// syntaxFault words what is wrong with the frame.
func (j *jsonReader) syntaxFault(syntax *jsontext.SyntacticError) *Error {
	at := int(syntax.ByteOffset)
	r, _ := decodeRune(j.frame[min(at, len(j.frame)-1):])
	switch cut, next := errors.Is(syntax, io.ErrUnexpectedEOF), bytes.TrimLeft(j.frame[at:], ", \t\r\n"); {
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
	err := j.errorHere(
		"the game is over the limit of %d MiB for JSON; send it as text, which has no such limit",
		MaxJSONBytes>>20,
	)
	err.TooLarge = true
	return err
}

// wreck is what has been skipped of a broken game. Its quotes are ignored, since one may be what is missing.
type wreck struct {
	top          int  // its first line
	last         rune // of its characters, white space and commas aside
	line, column int  // of the last that is not white space
	depth        int  // in braces
	brackets     int
	isObject     bool
}

// skipBroken moves to where the next game should start. A fault that was found beyond there is moved back.
func (j *jsonReader) skipBroken(fault *Error) *Error {
	w := wreck{top: j.line}
	for taken := 0; ; {
		r, size := j.look()
		if r == endOfInput || taken > 0 && j.isPast(&w, r) {
			break
		}
		if j.take(r, size); r != ' ' && r != '\n' {
			w.add(r, j.line, j.column)
		}
		if taken += size; taken > maxJSONSkip {
			j.abandon(fault)
		} else if w.depth+w.brackets > maxJSONDepth {
			j.abandon(j.errorHere("the JSON is nested over the limit of %d levels deep", maxJSONDepth))
		}
	}
	if j.fatal != nil {
		j.list = nil
	} else if fault.Line > w.line || fault.Line == w.line && fault.Column > w.column {
		fault = errorAt(w.line, w.column+1, cutShort)
	}
	return j.endedEarly(fault)
}

func (w *wreck) add(r rune, line, column int) {
	if w.line, w.column = line, column; r != ',' {
		w.last = r
	}
	switch {
	case r == '{', r == ':' && !w.isObject: // or the opening brace is what is missing
		w.depth, w.isObject = w.depth+1, true
	case r == '}' && w.depth > 0:
		w.depth--
	case r == '[':
		w.brackets++
	case r == ']':
		w.brackets--
	}
}

// isPast reports whether the next character is no part of a broken game. A game holds
// no object, so a brace that starts a line, or has a key and is no value, starts the next.
func (j *jsonReader) isPast(w *wreck, r rune) bool {
	if w.depth > 0 {
		return r == '{' &&
			(j.column == 0 || w.last != ':' && bytes.HasPrefix(bytes.TrimLeft(j.head(64)[1:], " \t\r\n"), []byte(`"`)))
	}
	endsElement := !w.isObject && w.brackets <= 0 && (r == ',' || r == ']') || r == ']' && w.last == '}'
	return r == '{' || r == '\n' && j.line == w.top || j.list != nil && endsElement
}
