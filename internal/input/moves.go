package input

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"cairn/internal/game"
)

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
