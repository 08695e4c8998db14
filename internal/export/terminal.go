package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// actsOnTerminal reports whether a terminal obeys a character instead of showing it.
func actsOnTerminal(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// Printable spells out what a terminal would act on, as in \x1b.
func Printable(text string) string { return spellOut(text, actsOnTerminal) }

func spellOut(text string, unsafe func(rune) bool) string {
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unsafe(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// NewJSONEncoder returns an encoder whose output is safe to show on a terminal, and decodes to the same values.
func NewJSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(jsonEscaper{w})
	encoder.SetEscapeHTML(false)
	return encoder
}

// jsonEscaper escapes the control characters that JSON allows in a string: DEL, the C1 codes, and those that
// reorder text. An encoder writes each value at once, so no character is split between two writes.
type jsonEscaper struct{ out io.Writer }

func (e jsonEscaper) Write(value []byte) (int, error) {
	const del = 0x7f
	escaped := value
	if !allBelow(del, value) {
		escaped = make([]byte, 0, len(value))
		for _, r := range bytes.Runes(value) {
			if r >= del && actsOnTerminal(r) {
				escaped = fmt.Appendf(escaped, `\u%04x`, r)
			} else {
				escaped = append(escaped, string(r)...)
			}
		}
	}
	if _, err := e.out.Write(escaped); err != nil {
		return 0, err
	}
	return len(value), nil
}

func allBelow(limit byte, text []byte) bool {
	for _, b := range text {
		if b >= limit {
			return false
		}
	}
	return true
}
