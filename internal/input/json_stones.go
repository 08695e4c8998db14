package input

import (
	"cairn/internal/game"
)

// readStones reads a stone game, whose heap, heaps or range is in subjectFields.
func (j *jsonReader) readStones(o *object, of *game.Type, subjectFields []int) (_ game.Game, err *Error) {
	s := subject{of: of}
	rule := game.DefaultRule(j.options.Defaults)
	for _, field := range subjectFields {
		if of == game.HeapsType {
			s.heaps, err = j.numbers(nil, o[field], heapBounds)
		} else {
			s.heaps, err = j.appendNumber(s.heaps, o[field], heapBounds)
		}
		if err != nil {
			return nil, err
		}
	}
	if o.has(movesField) {
		if rule.Moves, err = j.readMoves(o[movesField]); err != nil {
			return nil, err
		}
	}
	anyMove, err := j.readBool(o, anyMoveField, false)
	switch {
	case err != nil:
		return nil, err
	case anyMove && o.has(movesField):
		return nil, j.errorAt(o[anyMoveField].at, "give moves or any_move, and not both")
	case anyMove:
		rule.Moves = game.AnyMove
	}
	if rule.Misere, err = j.readBool(o, misereField, rule.Misere); err != nil {
		return nil, err
	}
	g, fault := s.under(rule)
	if fault != "" {
		return nil, j.errorAt(o[subjectFields[0]].at, "%s", fault)
	}
	return g, nil
}

// readMoves reads a string such as "1,3..5", or an array of moves and of runs such as "1..5".
func (j *jsonReader) readMoves(v value) (moves []int64, err *Error) {
	if v.isString() {
		moves, err := ParseMoves(string(v.text()))
		if err != nil {
			return nil, j.errorAt(v.at, "%v", err)
		}
		return moves, nil
	}
	if moves, err = j.numbers(nil, v, moveBounds); err != nil {
		return nil, err
	}
	moves, fault := normalizeMoves(moves)
	if fault != "" {
		return nil, j.errorAt(v.at, "%s", fault)
	}
	return moves, nil
}
