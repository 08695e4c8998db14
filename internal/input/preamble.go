package input

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/korean"
)

// sniffBytes is how far into a file a title may reach, and binary data is sought.
const sniffBytes = 1024

// readPreamble moves to the first game, past any title, and returns its first character.
func (r *Reader) readPreamble() rune {
	r.decodeMark()
	first, _ := r.skipBlank()
	if first == endOfInput || first >= '0' && first <= '9' || first == '{' || first == '[' {
		return first
	}
	head := r.peek(sniffBytes)
	head = head[:min(len(head), sniffBytes)]
	if fault := binaryFault(head); fault != "" {
		r.abandon(r.errorHere("%s", fault))
		return endOfInput
	}
	end := bytes.IndexAny(head, "\r\n")
	if end < 0 {
		end = len(head)
	}
	if title, ok := asTitle(head[:end]); ok && end < sniffBytes {
		r.warn("title_skipped", r.line, "skipped the title "+excerpt(title))
		r.skip(end)
		first, _ = r.skipBlank()
	}
	return first
}

func binaryFault(head []byte) string {
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return "this is a binary file, a zip archive: unpack it, or give it to the cairn command under a name that ends in .zip"
	}
	isControl := func(c byte) bool { return c < ' ' && !strings.ContainsRune("\t\r\n\x1a", rune(c)) }
	if i := slices.IndexFunc(head, isControl); i >= 0 {
		return "this is a binary file, not text: it holds " + describe(rune(head[i]))
	}
	return ""
}

// asTitle decodes a first line and reports whether it is a title. A line that
// might be a mistyped game is not.
func asTitle(raw []byte) (string, bool) {
	if !utf8.Valid(raw) {
		raw, _ = korean.EUCKR.NewDecoder().Bytes(raw) // what it cannot decode becomes U+FFFD
	}
	title := strings.TrimSpace(string(raw))
	first, _ := utf8.DecodeRuneInString(title)
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
	isKeyword := func(word string) bool { return strings.EqualFold(word, "moves") || spellsMisere(word) }
	return title, unicode.IsLetter(first) && !strings.Contains(title, "=") && !slices.ContainsFunc(words, isKeyword)
}

// holdsBoards tells the two kinds of text apart, and reads a count of boards
// if the file starts with one.
func (r *Reader) holdsBoards() bool {
	isHeap := func(l *line) bool { return parseStones(l, r.options.Defaults, &Game{}) == nil }
	isHeader := func(l *line) bool {
		return l != nil && leadingNumbers(l) >= 3 && (!bytes.Contains(l.text, []byte(",")) || !isHeap(l)) // 1,000,000 is a heap
	}
	first := r.upcoming(0)
	if first == nil || isHeader(first) {
		return first != nil
	}
	second := r.upcoming(1)
	if onlyNumbers(first, 1) && isHeader(second) {
		r.promised, _ = leadingDigits(first.text[first.start():])
		r.promisedAt = first.number
		r.drop()
		return true
	}
	if isHeap(first) && (second == nil || isHeap(second)) {
		return false
	}
	// The first game is broken. It is a board if a row turns up.
	for i := range 4 {
		if l := r.upcoming(i); l != nil && looksLikeCells(bytes.ReplaceAll(l.text, []byte(" "), nil)) && !bytes.ContainsAny(l.text, "eE") {
			return true
		}
	}
	return false
}
