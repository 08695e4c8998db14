package input

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cairn/internal/game"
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

// maxListed is far more than any list needs, repeats included; it bounds memory.
const maxListed = 100 * game.MaxMoves

var tooManyMoves = "the list of moves is over the limit of " + grouped(game.MaxMoves) + " distinct moves"

// parseMoveList reads a list such as "1,3,5..9", or the word any, after the current field.
func parseMoveList(f *fields) (moves []int64, err *Error) {
	start := f.at
	for err == nil && f.nextInList(moves == nil) {
		if moves == nil && bytes.EqualFold(f.text, []byte("any")) {
			return game.AnyMove, nil
		}
		err = checkMoveCommas(f)
		if err == nil {
			moves, err = appendMoves(moves, *f)
		}
	}
	if err == nil {
		err = f.err
	}
	if err != nil {
		return nil, err
	}
	moves, fault := normalizeMoves(moves)
	if fault != "" {
		return nil, f.line.errorAt(start, "%s", fault)
	}
	return moves, nil
}

// appendMoves appends the move of a field, or those of a run such as 1..5.
func appendMoves(moves []int64, f fields) ([]int64, *Error) {
	first, last := f, f
	if dots := bytes.Index(f.text, []byte("..")); dots > 0 && dots+2 < len(f.text) {
		first.text = f.text[:dots]
		last.text = f.text[dots+2:]
		last.at = f.at + dots + 2
	}
	from, err := first.number(moveBounds)
	if err != nil || last.at == f.at {
		return append(moves, from), err
	}
	to, err := last.number(moveBounds)
	switch {
	case err != nil:
		return nil, err
	case from > to:
		return nil, f.line.errorAt(f.at, "%s", backwards(from, to))
	case to-from >= game.MaxMoves || len(moves) > maxListed:
		return nil, f.line.errorAt(f.at, "%s", tooManyMoves)
	default:
		for move := from; move <= to; move++ {
			moves = append(moves, move)
		}
		return moves, nil
	}
}

func backwards(from, to int64) string {
	return fmt.Sprintf("the range %d..%d runs backwards; write %[2]d..%[1]d", from, to)
}

// normalizeMoves sorts moves and removes repeats, or says what is wrong with the list.
func normalizeMoves(moves []int64) (normal []int64, fault string) {
	slices.Sort(moves)
	moves = slices.Compact(moves)
	switch {
	case len(moves) == 0:
		return nil, "the list of moves is empty"
	case len(moves) > game.MaxMoves:
		return nil, tooManyMoves
	}
	return moves, ""
}

// ParseMoves reads a list such as "1,3,4" from a flag or a parameter.
func ParseMoves(list string) ([]int64, error) {
	var l line
	l.set([]byte(list))
	f := fields{line: &l}
	moves, err := parseMoveList(&f)
	if err != nil {
		return nil, errors.New(err.Message)
	}
	if f.next() {
		return nil, errors.New("separate the moves with commas, as in 1,3,4")
	}
	return moves, nil
}
