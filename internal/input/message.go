package input

import (
	"fmt"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

func errorAt(line, column int, format string, args ...any) *Error {
	return &Error{Line: line, Column: column, Message: fmt.Sprintf(format, args...)}
}

// describe shows a character with its code point, since it may be invisible
// or look like another.
func describe(r rune) string {
	switch {
	case r < endOfInput:
		return fmt.Sprintf("byte 0x%02X, which is not UTF-8", r-rawByte)
	case unicode.IsGraphic(r):
		return fmt.Sprintf("character '%c' (%U)", r, r)
	}
	return fmt.Sprintf("character %U", r)
}

// excerpt quotes the start of a user's text.
func excerpt(text string) string {
	const most = 40
	if runes := []rune(text[:min(len(text), 4*most+1)]); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return fmt.Sprintf("%q", text)
}

func grouped(n int64) string { return humanize.Comma(n) }

// several counts a noun: "1 row", "2 rows".
func several(n int, noun string) string { return english.Plural(n, noun, "") }
