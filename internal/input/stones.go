package input

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"cairn/internal/game"
	"cairn/internal/games/stonegame"
	"cairn/internal/solver/stones"
)

// parseStones reads a line such as "6 moves=1,3,4 misere".
func parseStones(l *line, defaults stones.Rule) (game.Game, *Error) {
	heap, end, err := parseHeap(l)
	if err != nil {
		return nil, err
	}
	g := stonegame.Game{Heap: heap, Rule: defaults}
	var hasMoves, hasMisere bool
	for f := (fields{line: l, text: l.text[:end]}); ; {
		if !f.next() {
			return g, f.err
		}
		word, _, _ := bytes.Cut(f.text, []byte("="))
		switch isMoves := bytes.EqualFold(word, []byte("moves")); {
		case isMoves && hasMoves, isMisere(&f) && hasMisere:
			return nil, l.errorAt(f.at, "the game gives this option twice")
		case isMoves:
			hasMoves = true
			if g.Rule.Moves, err = parseMovesOption(&f); err != nil {
				return nil, err
			}
		case isMisere(&f):
			hasMisere, g.Rule.Misere = true, true
		default:
			return nil, unknownOption(&f)
		}
	}
}

func unknownOption(f *fields) *Error {
	if isDigit(f.text[0]) {
		return f.line.errorAt(f.at, "a second number on the line: give one heap a line, and its moves with commas, as in 5 moves=1,3")
	}
	if i := slices.IndexFunc(f.text, func(c byte) bool { return c < ' ' || c > '~' }); i >= 0 {
		return f.line.unexpected(f.at+i, "after the heap")
	}
	return f.line.errorAt(f.at, "unknown word %s, which starts with %s: only moves=… and misere may follow a heap",
		excerpt(string(f.text)), describe(rune(f.text[0])))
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
	return strings.EqualFold(word, "misere") || strings.EqualFold(word, "misère") || strings.EqualFold(word, "mise\u0300re")
}

// parseHeap reads the number that starts a line, and returns where it ends.
func parseHeap(l *line) (heap int64, end int, err *Error) {
	text, start := l.text, l.start()
	if !isDigit(text[start]) {
		if text[start] == '-' && start+1 < len(text) && isDigit(text[start+1]) {
			return 0, 0, l.errorAt(start, "%s", heapBounds.negative())
		}
		return 0, 0, l.unexpected(start, "where a heap of stones should be; a line is a number, and then any rule, as in 5 moves=1,3 misere")
	}
	digits, end := groupedDigits(text, start)
	var power int64
	if end < len(text) && text[end]|0x20 == 'e' {
		if p, n := exponent(text[end+1:]); n > 0 {
			power, end = p, end+1+n
		}
	}
	heap, whole := scaled(digits, power)
	switch {
	case end < len(text) && text[end] == '.':
		return 0, 0, l.errorAt(end, "the heap of stones has a decimal point, so it is a fraction or was rounded; write the whole number in full")
	case end < len(text) && !isSeparator(text[end]):
		return 0, 0, l.unexpected(end, "in the heap of stones")
	case !whole:
		return 0, 0, l.errorAt(start, "%s", heapBounds.fractional())
	}
	if fault := heapBounds.check(heap); fault != "" {
		return 0, 0, l.errorAt(start, "%s", fault)
	}
	return heap, end, nil
}

// groupedDigits reads 1000000, 1_000_000 or 1,000,000, and returns the bare digits.
func groupedDigits(text []byte, start int) (digits []byte, end int) {
	_, n := leadingDigits(text[start:])
	digits, end = text[start:start+n:start+n], start+n
	if end == len(text) || text[end] != '_' && (text[end] != ',' || n > 3 || text[start] == '0') {
		return digits, end
	}
	for mark := text[end]; end < len(text) && text[end] == mark; end += 1 + n {
		if _, n = leadingDigits(text[end+1:]); n == 0 || mark == ',' && n != 3 {
			break
		}
		digits = append(digits, text[end+1:end+1+n]...)
	}
	return digits, end
}

// parseMovesOption reads "moves=1,3,4", with spaces allowed around the marks.
func parseMovesOption(f *fields) ([]int64, *Error) {
	text, i := f.line.text, f.at+len("moves")
	for i < len(text) && text[i] == ' ' {
		i++
	}
	if i == len(text) || text[i] != '=' {
		return nil, f.line.errorAt(i, "expected = and a list after moves, as in moves=1,3")
	}
	f.at, f.text = i+1, nil
	return parseMoveList(f)
}

// parseMoveList reads the fields after the current one for as long as commas join them.
func parseMoveList(f *fields) ([]int64, *Error) {
	var moves []int64
	for start := f.at; ; {
		next := *f
		more := next.next()
		if next.err != nil {
			return nil, next.err
		}
		joined := len(moves) == 0 || bytes.IndexByte(f.line.text[f.at:next.at], ',') >= 0
		if !more || !joined || isMisere(&next) {
			moves, fault := tidyMoves(moves)
			if fault != "" {
				return nil, f.line.errorAt(start, "%s", fault)
			}
			return moves, nil
		}
		move, err := next.number(moveBounds)
		if err != nil {
			return nil, err
		}
		moves, *f = append(moves, move), next
	}
}

// tidyMoves sorts moves and removes repeats, or says what is wrong with the list.
func tidyMoves(moves []int64) (tidy []int64, fault string) {
	slices.Sort(moves)
	switch moves = slices.Compact(moves); {
	case len(moves) == 0:
		return nil, "the list of moves is empty"
	case len(moves) > stonegame.MaxMoves:
		return nil, "the list of moves is over the limit of " + grouped(stonegame.MaxMoves) + " distinct moves"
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
