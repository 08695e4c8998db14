package input

import (
	"bytes"
	"encoding/json"
	"iter"
)

// value is a piece of valid JSON and its index in the frame. encoding/json
// would lose that place, and cannot see a repeated key.
type value struct {
	raw []byte
	at  int
}

func (v value) isString() bool { return v.raw[0] == '"' }
func (v value) isArray() bool  { return v.raw[0] == '[' }
func (v value) isNull() bool   { return v.raw[0] == 'n' }

// parts yields an array's elements, or an object's keys and values in turn.
func (v value) parts() iter.Seq[value] {
	return func(yield func(value) bool) {
		for i := 1; i < len(v.raw)-1; {
			if c := v.raw[i]; c == ' ' || c == '\n' || c == ',' || c == ':' {
				i++
				continue
			}
			n := valueLength(v.raw[i:])
			if !yield(value{v.raw[i : i+n], v.at + i}) {
				return
			}
			i += n
		}
	}
}

// valueLength returns the length of the value that text starts with.
func valueLength(text []byte) int {
	if c := text[0]; c != '"' && c != '[' && c != '{' {
		return bytes.IndexAny(text, " \n,]}")
	}
	for i, depth := 0, 0; ; i++ {
		switch text[i] {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
}

// verbatim reports whether a string is written without escapes.
func (v value) verbatim() bool { return bytes.IndexByte(v.raw, '\\') < 0 }

// text returns a string's content, or any other value as written.
func (v value) text() []byte {
	switch {
	case !v.isString():
		return v.raw
	case v.verbatim():
		return v.raw[1 : len(v.raw)-1]
	}
	var text string
	_ = json.Unmarshal(v.raw, &text) // it is valid, and a string
	return []byte(text)
}

// number reads a whole number, exactly, from a number or a string.
func (v value) number(b bounds) (n int64, fault string) {
	text := v.raw
	if v.isString() {
		var l line
		l.set(v.text())
		text = l.text[l.start():]
	}
	text, negative := bytes.CutPrefix(text, []byte("-"))
	notANumber := func() string { return b.what + " must be a whole number, not " + excerpt(string(v.text())) }
	if len(text) == 0 || !isDigit(text[0]) {
		return 0, notANumber()
	}
	digits, end := groupedDigits(text, 0)
	if b != heapBounds && len(digits) != end {
		return 0, notANumber()
	}
	var power int64
	hasPoint := end < len(text) && text[end] == '.'
	if hasPoint {
		_, places := leadingDigits(text[end+1:])
		digits = append(digits, text[end+1:end+1+places]...)
		power, end = -int64(places), end+1+places
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		p, length := exponent(text[end+1:])
		if length == 0 || hasPoint && v.isString() { // "1.23457E+17" is a spreadsheet's rounding
			return 0, notANumber()
		}
		power, end = power+p, end+1+length
	}
	n, whole := scaled(digits, power)
	switch {
	case end < len(text):
		return 0, notANumber()
	case negative && n != 0:
		return 0, b.negative()
	case !whole:
		return 0, b.fractional()
	}
	return n, b.check(n)
}
