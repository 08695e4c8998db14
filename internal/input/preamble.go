package input

import (
	"bytes"
	"regexp"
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
	if g, fault := r.offerLine(head[:end]); g != nil || fault != nil {
		return first
	}
	if title, ok := asTitle(head[:end]); ok && end < sniffBytes {
		line := r.line
		r.warn("title_skipped", line, "skipped the title "+excerpt(title))
		r.skip(end)
		if first, _ = r.skipBlank(); first == endOfInput && r.fatal == nil {
			r.fatal = errorAt(line, 1, "the file holds no game, only the title %s", excerpt(title))
		}
	}
	return first
}

func binaryFault(head []byte) string {
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return "this is a binary file, a zip archive: unpack it, or give it to the cairn command under a name that ends in .zip"
	}
	isControl := func(c byte) bool { return c < ' ' && !strings.ContainsRune("\t\r\n\x1a", rune(c)) }
	if i := slices.IndexFunc(head, isControl); i >= 0 {
		return "this is a binary file, or UTF-16 with no byte-order mark: it holds " + describe(rune(head[i]))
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

// holdsJSON tells JSON from a heading in brackets, such as [Input].
func (r *Reader) holdsJSON(first rune) bool {
	if first != '[' {
		return first == '{'
	}
	second, _ := utf8.DecodeRune(r.peek(1 + utf8.UTFMax)[1:])
	return !unicode.IsLetter(second)
}

// holdsBoards tells the two kinds of text apart, and reads a count of boards
// if the file starts with one.
func (r *Reader) holdsBoards() bool {
	isHeap := func(l *line) bool {
		_, err := r.parseLine(l)
		return err == nil
	}
	isHeader := func(l *line) bool {
		return l != nil && leadingNumbers(l) >= 3 && !namesRule(l) && (!bytes.Contains(l.text, []byte(",")) || !isHeap(l)) // 1,000,000 is a heap
	}
	heapOrEnd := func(i int) bool { return r.upcoming(i) == nil || isHeap(r.upcoming(i)) }
	first := r.upcoming(0)
	switch {
	case first == nil:
		return false
	case isHeader(first):
		// A stray list of moves, such as 1,3,4, also looks like a header.
		return !bytes.Contains(first.text, []byte(",")) || r.board.atBoard() || r.upcoming(1) == nil || !heapOrEnd(1) || !heapOrEnd(2)
	case isHeap(first) && (heapOrEnd(1) || countFields(r.upcoming(1)) == 1):
		return false
	case !isHeader(r.upcoming(1)) && !r.rowFollows(), isHeap(first) && !onlyNumbers(first, 1):
		return false
	case onlyNumbers(first, 1):
		r.promised, _ = leadingDigits(first.text[first.start():])
		r.promisedAt = first.number
		r.drop()
	}
	return true
}

// rangeLike matches a line that is meant as a range of heaps, unless a header comes before it.
var rangeLike = regexp.MustCompile(`^ *[0-9]+\.\.[0-9]*$`)

// rowFollows looks for a row of a board, in a file whose first game is broken.
// It also ends a binary file that happened to start like a game.
func (r *Reader) rowFollows() bool {
	headed := leadingNumbers(r.upcoming(0)) > 1 && !namesRule(r.upcoming(0))
	for i := 0; i < 5 && r.upcoming(i) != nil; i++ {
		l := r.upcoming(i)
		if bytes.IndexByte(l.text, 0) >= 0 {
			r.abandon(errorAt(r.ahead[0].number, 1, "%s", binaryFault([]byte{0})))
			r.ahead = nil
			return false
		}
		if looksLikeCells(bytes.ReplaceAll(l.text, []byte(" "), nil)) && !bytes.ContainsAny(l.text, "eE") && (headed || !rangeLike.Match(l.text)) {
			return true
		}
	}
	return false
}
