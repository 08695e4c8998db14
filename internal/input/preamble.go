package input

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sniffBytes is how far into a file a title may reach, and how far to look for binary data.
const sniffBytes = 1024

// findForm moves to the first game, past any title, and tells how the file is written.
func (r *Reader) findForm() form {
	if r.options.Layout != nil {
		r.scanner = r.openScanner()
		r.nextGame = r.options.Layout(r.scanner)
		return judgeText
	}
	r.skipPreamble()
	first, _ := r.skipBlank()
	if r.holdsJSON(first) {
		return jsonText
	}
	var head []byte
	if !unicode.IsDigit(first) {
		head = r.head(surveyBytes)
	}
	if fault := wrappedJSON(head); fault != "" {
		return r.refuse(r.errorHere("%s", fault))
	}
	// This must be decided before any line is read, since that moves the buffer under head.
	gameless := len(head) > 0 && !gameLine.Match(head)
	l := r.upcoming(0)
	switch {
	case l != nil && r.holdsBoards():
		return boardText
	case gameless && r.upcoming(1) != nil && !r.isGame(l):
		const message = "this is no file of games: no line starts with a board's header, a heap or JSON"
		return r.refuse(l.errorAt(l.start(), message))
	}
	return lineText
}

// skipPreamble moves past a byte-order mark and a title.
func (r *Reader) skipPreamble() {
	r.decodeMark()
	if first, _ := r.skipBlank(); first != endOfInput && !startsGame(first) {
		r.readPreamble()
	}
}

func startsGame(c rune) bool { return c >= '0' && c <= '9' || c == '{' || c == '[' }

// refuse makes a fault the file's only entry.
func (r *Reader) refuse(fault *Error) form {
	r.abandon(fault)
	r.ahead = nil
	r.titleFault = nil
	return lineText
}

// readPreamble skips a title, or refuses a file that is in another format.
func (r *Reader) readPreamble() {
	head := r.head(sniffBytes)
	if fault := otherFormat(head); fault != "" {
		r.refuse(r.errorHere("%s", fault))
		return
	}
	end := bytes.IndexAny(head, "\r\n")
	if end < 0 {
		end = len(head)
	}
	if title := strings.TrimSpace(string(head[:end])); startsWithWords(title) && end < sniffBytes {
		r.takeTitle(title, end)
	}
}

// holdsJSON tells JSON from a heading in brackets, such as [Input].
func (r *Reader) holdsJSON(first rune) bool {
	if first != '[' {
		return first == '{'
	}
	second, _ := utf8.DecodeRune(r.peek(1 + utf8.UTFMax)[1:])
	return !unicode.IsLetter(second)
}

// isGame reports whether a line is a whole game.
func (r *Reader) isGame(l *line) bool {
	_, err := r.parseLine(l)
	return err == nil
}

// holdsBoards tells the two kinds of text apart, and reads a count of boards
// if the file starts with one.
func (r *Reader) holdsBoards() bool {
	isHeader := func(l *line) bool {
		return l != nil && leadingNumbers(l) >= 3 && !namesRule(l) &&
			(!bytes.Contains(l.text, []byte(",")) || !r.isGame(l)) // 1,000,000 is a heap
	}
	heapOrEnd := func(i int) bool { return r.upcoming(i) == nil || r.isGame(r.upcoming(i)) }
	first := r.upcoming(0)
	switch {
	case r.atGrid():
		return true
	case isHeader(first):
		// A stray list of moves, such as 1,3,4, also looks like a header.
		return !bytes.Contains(first.text, []byte(",")) || r.board.atBoard() || r.upcoming(1) == nil || !heapOrEnd(1) ||
			!heapOrEnd(2)
	case r.isGame(first) && (heapOrEnd(1) || countFields(r.upcoming(1)) == 1):
		return false
	case !isHeader(r.upcoming(1)) && !r.rowFollows(), r.isGame(first) && !onlyNumbers(first, 1):
		return false
	case onlyNumbers(first, 1):
		r.noteFirstNumber(first)
		r.drop()
	}
	return true
}

// rowFollows looks for a row of a board, in a file whose first game is broken.
// It also ends a binary file that happened to start like a game.
func (r *Reader) rowFollows() bool {
	headed := leadingNumbers(r.upcoming(0)) > 1 && !namesRule(r.upcoming(0))
	for i := 0; i < 5 && r.upcoming(i) != nil; i++ {
		l := r.upcoming(i)
		if bytes.IndexByte(l.text, 0) >= 0 {
			r.refuse(errorAt(r.ahead[0].number, 1, "%s", otherFormat([]byte{0})))
			return false
		}
		if looksLikeCells(bytes.ReplaceAll(l.text, []byte(" "), nil)) && !bytes.ContainsAny(l.text, "eE") &&
			(headed || !rangeLike.Match(l.text)) {
			return true
		}
	}
	return false
}
