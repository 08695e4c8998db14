package input

import (
	"bytes"
	"slices"
	"strings"

	"cairn/internal/solver/stones"
)

// parseRule reads the options that follow the current field, and returns the given rule with them applied.
func parseRule(f fields, rule stones.Rule) (_ stones.Rule, err *Error) {
	var hasMoves, hasMisere bool
	for err == nil && f.next() {
		switch {
		case isMoves(&f) && hasMoves, isMisere(&f) && hasMisere:
			err = f.line.errorAt(f.at, "the game gives this option twice")
		case isMoves(&f):
			hasMoves = true
			err = openList(&f, "moves")
			if err == nil {
				rule.Moves, err = parseMoveList(&f)
			}
		case isMisere(&f):
			hasMisere = true
			rule.Misere = true
		default:
			err = unknownOption(&f)
		}
	}
	if err == nil {
		err = f.err
	}
	return rule, err
}

func unknownOption(f *fields) *Error {
	if isDigit(f.text[0]) {
		return f.line.errorAt(f.at, "a second number on the line: give one heap a line, or several as heaps=3,4,5, "+
			"and moves with commas, as in 5 moves=1,3")
	}
	if i := slices.IndexFunc(f.text, func(c byte) bool { return c < ' ' || c > '~' }); i >= 0 {
		return f.line.unexpected(f.at+i, "after the heap")
	}
	return f.line.errorAt(f.at, "unknown word %s, which starts with %s: only moves=… and misere may follow a heap",
		excerpt(string(f.text)), describe(rune(f.text[0])))
}

// namesRule reports whether a line has an option of a stone game, and so is no part of a board.
func namesRule(l *line) bool {
	for f := (fields{line: l}); f.next(); {
		if isOption(&f) {
			return true
		}
	}
	return false
}

func isOption(f *fields) bool { return f.text[0]|0x20 == 'm' && (isMoves(f) || isMisere(f)) }

func isMoves(f *fields) bool {
	word, _, _ := bytes.Cut(f.text, []byte("="))
	return bytes.EqualFold(word, []byte("moves"))
}

// isMisere accepts the word with or without its accent, however that is encoded.
func isMisere(f *fields) bool {
	if len(f.text) > len("misere")+1 {
		return false
	}
	var word []rune
	for i := range f.text {
		word = append(word, f.line.char(f.at+i))
	}
	if latin1 := slices.Index(word, rawByte+0xe8); latin1 >= 0 {
		word[latin1] = 'è'
	}
	return spellsMisere(string(word))
}

func spellsMisere(word string) bool {
	return strings.EqualFold(word, "misere") || strings.EqualFold(word, "misère") ||
		strings.EqualFold(word, "mise\u0300re")
}

// openList moves past a word that starts the current field, and the = after it.
func openList(f *fields, word string) *Error {
	text := f.line.text
	i := skipSpaces(text, f.at+len(word))
	if i == len(text) || text[i] != '=' {
		return f.line.errorAt(i, "expected = and a list after %[1]s, as in %[1]s=1,3", word)
	}
	f.at = i + 1
	f.text = nil
	return nil
}

func skipSpaces(text []byte, i int) int { return len(text) - len(bytes.TrimLeft(text[i:], " ")) }

// nextInList moves to the next field, if that is the first of a list or a comma joins it to the list.
func (f *fields) nextInList(first bool) bool {
	next := *f
	if !next.next() || !first && bytes.IndexByte(f.line.text[f.at+len(f.text):next.at], ',') < 0 || isOption(&next) {
		f.err = next.err
		return false
	}
	*f = next
	return true
}
