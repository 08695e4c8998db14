package problem

import (
	"io"
	"slices"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/input"
)

// A scanner gives the numbers of a file. An [input.Scanner] forgives encodings and white space, and documents these
// methods. An exactScanner forgives nothing.
type scanner interface {
	Number(what string, least, most int64) (int64, *input.Error)
	EndLine() *input.Error
	AtZero() bool
	AtEnd() bool
	End() *input.Error
	Errorf(format string, args ...any) *input.Error
}

// stoneReader follows a layout through a file, one game at a time.
type stoneReader struct {
	scanner
	layout layout
	limits limits

	cases, caseNumber int64 // how many the file counts, and which is being read, from 1
	games, game       int64 // the same within that case
	allHeaps          int64
	ended             bool

	heapCount, moveCount int64
	heaps, moves         []int64
}

// forgivingReader returns a reader that holds a file only to Cairn's own limits on games.
func (f *stoneFamily) forgivingReader(s *input.Scanner) *stoneReader {
	return &stoneReader{scanner: s, layout: f.layout, limits: limits{
		cases:      unstated,
		games:      unstated,
		heaps:      game.MaxHeaps,
		moves:      game.MaxMoves,
		heap:       game.MaxHeap,
		move:       game.MaxMove,
		emptyHeaps: f.layout.of != game.RangeType,
	}}
}

func (f *stoneFamily) games(s *input.Scanner) input.NextGame {
	r := f.forgivingReader(s)
	return func() (game.Game, *input.Error) {
		heaps, fault := r.next()
		if heaps == nil {
			return nil, fault
		}
		return f.game(heaps, r.moves), nil
	}
}

func (f *stoneFamily) read(file io.Reader) (content, *input.Error) {
	r := f.forgivingReader(input.NewScanner(file, nil))
	t := stoneTest{family: f}
	for {
		heaps, fault := r.next()
		if heaps == nil {
			return t, fault
		}
		if r.game == 1 {
			t.cases = append(t.cases, stoneCase{moves: r.moves})
		}
		c := &t.cases[len(t.cases)-1]
		c.games = append(c.games, heaps)
	}
}

func (f *stoneFamily) validate(s *exactScanner) *input.Error {
	r := &stoneReader{scanner: s, layout: f.layout, limits: f.limits}
	for {
		if heaps, fault := r.next(); heaps == nil {
			return fault
		}
	}
}

// next returns the heaps of the next game. They are nil at a fault, and after the last game.
func (r *stoneReader) next() ([]int64, *input.Error) {
	if r.game == r.games && !r.ended {
		if fault := r.openCase(); fault != nil {
			return nil, fault
		}
	}
	if r.ended {
		return nil, nil
	}
	r.game++
	fault := r.readLines(r.layout.gameLines...)
	// If the file should end here and does not, it may be in another layout. So its last game gets no answer.
	if fault == nil && r.game == r.games && r.caseNumber == r.cases {
		fault = r.finish()
	}
	if fault != nil {
		return nil, fault
	}
	return r.heaps, nil
}

// openCase reads up to the first game of the next case, or to the end of the file.
func (r *stoneReader) openCase() (fault *input.Error) {
	isFirst := r.caseNumber == 0
	switch framing := r.layout.framing; {
	case framing == single:
		r.cases = 1
	case framing == counted && isFirst:
		fault = r.readLines(line{caseCount})
	case framing == untilEnd && !isFirst && r.AtEnd():
		return r.finish()
	case framing == untilZero && !isFirst && (r.AtZero() || r.AtEnd()):
		return r.readClosingZero()
	}
	if fault != nil {
		return fault
	}
	r.caseNumber++
	if r.limits.cases > 0 && r.caseNumber > r.limits.cases {
		fault = r.End()
		fault.Message = "this case is over the limit of " + game.Counted(r.limits.cases, "case")
		return fault
	}
	r.games = 1
	r.game = 0
	return r.readLines(r.layout.caseLines...)
}

func (r *stoneReader) readClosingZero() *input.Error {
	if _, fault := r.Number("the closing 0", 0, 0); fault != nil {
		return fault
	}
	if fault := r.EndLine(); fault != nil {
		return fault
	}
	return r.finish()
}

func (r *stoneReader) finish() *input.Error {
	r.ended = true
	return r.End()
}

func (r *stoneReader) readLines(lines ...line) *input.Error {
	for _, fields := range lines {
		for _, f := range fields {
			if fault := r.readField(f); fault != nil {
				return fault
			}
		}
		if fault := r.EndLine(); fault != nil {
			return fault
		}
	}
	return nil
}

func (r *stoneReader) readField(f field) (fault *input.Error) {
	switch f {
	case caseCount:
		r.cases, fault = r.Number(string(f), 1, r.limits.cases)
	case gameCount:
		r.games, fault = r.Number(string(f), 1, r.limits.games)
	case moveCount:
		r.moveCount, fault = r.Number(string(f), 1, r.limits.moves)
	case heapCount:
		fault = r.readHeapCount()
	case loneHeap, lastHeap:
		fault = r.readHeaps(string(f), 1)
	case heapList:
		fault = r.readHeaps("a heap", r.heapCount)
	case moveList:
		fault = r.readMoves()
	}
	return fault
}

func (r *stoneReader) readHeapCount() (fault *input.Error) {
	r.heapCount, fault = r.Number(string(heapCount), 1, r.limits.heaps)
	r.allHeaps += r.heapCount
	if fault == nil && r.limits.allHeaps > 0 && r.allHeaps > r.limits.allHeaps {
		const format = "this makes %s heaps in all, over the limit of %s"
		return r.Errorf(format, humanize.Comma(r.allHeaps), humanize.Comma(r.limits.allHeaps))
	}
	return fault
}

func (r *stoneReader) readHeaps(what string, count int64) (fault *input.Error) {
	r.heaps = make([]int64, count)
	for i := range r.heaps {
		if r.heaps[i], fault = r.Number(what, r.limits.leastHeap(), r.limits.heap); fault != nil {
			return fault
		}
	}
	return nil
}

func (r *stoneReader) readMoves() *input.Error {
	r.moves = make([]int64, r.moveCount)
	for i := range r.moves {
		move, fault := r.Number("a move", 1, r.limits.move)
		switch {
		case fault != nil:
			return fault
		case r.limits.movesAscend && i > 0 && move <= r.moves[i-1]:
			return r.Errorf("the move %d follows %d, but each must be larger than the one before", move, r.moves[i-1])
		case r.limits.movesFitHeap && move > r.heaps[0]:
			return r.Errorf("the move %d is larger than the heap of %d", move, r.heaps[0])
		}
		r.moves[i] = move
	}
	if r.limits.movesHoldOne && !slices.Contains(r.moves, 1) {
		return r.Errorf("1 is not among the moves, but must be")
	}
	return nil
}
