package input

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// value is a piece of valid JSON and its index in the frame.
type value struct {
	raw []byte
	at  int
}

func (v value) isString() bool { return v.raw[0] == '"' }
func (v value) isArray() bool  { return v.raw[0] == '[' }
func (v value) isNull() bool   { return v.raw[0] == 'n' }

// decoder walks one array or object after another, without copying them.
type decoder struct {
	state jsontext.Decoder
	text  bytes.Buffer
	err   error // the error that ended the last walk
}

// lenient lets Cairn report a repeated key in its own words, and repair a name in a legacy encoding.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// parts yields an array's elements, or an object's keys and values in turn. One walk must end before the next begins.
func (d *decoder) parts(v value) iter.Seq[value] {
	return func(yield func(value) bool) {
		d.text = *bytes.NewBuffer(v.raw)
		d.state.Reset(&d.text, lenient...)
		_, d.err = d.state.ReadToken()
		for d.err == nil {
			if next := d.state.PeekKind(); next == ']' || next == '}' {
				_, d.err = d.state.ReadToken()
				return
			}
			var part []byte
			part, d.err = d.state.ReadValue()
			if d.err == nil && !yield(value{part, v.at + int(d.state.InputOffset()) - len(part)}) {
				return
			}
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
	text, _ := jsontext.AppendUnquote(nil, v.raw) // what is not UTF-8 becomes U+FFFD
	return text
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
		_, decimals := leadingDigits(text[end+1:])
		digits = append(digits, text[end+1:end+1+decimals]...)
		power = -int64(decimals)
		end += 1 + decimals
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		p, length := exponent(text[end+1:])
		if length == 0 || hasPoint && v.isString() { // "1.23457E+17" is a spreadsheet's rounding
			return 0, notANumber()
		}
		power += p
		end += 1 + length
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
