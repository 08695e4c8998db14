package stonegame

import (
	"bytes"
	"io"
	"slices"
	"strconv"

	"cairn/internal/game"
	"cairn/internal/solver/stones"
)

// Limits on one game.
const (
	MaxHeap  = 1_000_000_000_000_000_000
	MaxMove  = 1_000_000_000_000_000
	MaxMoves = 10_000
)

// defaultMoves are those of Baekjoon 9655. A canonical text leaves them out.
var defaultMoves = []int64{1, 3}

// DefaultRule returns the rule of a game that names none.
func DefaultRule(d game.Defaults) stones.Rule {
	if d.Moves == nil {
		return stones.Rule{Moves: defaultMoves, Misere: d.Misere}
	}
	return stones.Rule(d)
}

// FormatMoves writes moves as a game's text has them.
func FormatMoves(moves []int64) string { return string(game.AppendNumbers(nil, ',', moves...)) }

// AppendText implements [game.Game].
func (g Game) AppendText(text []byte) []byte {
	return append(appendRule(strconv.AppendInt(text, g.Heap, 10), g.Rule), '\n')
}

func appendRule(text []byte, rule stones.Rule) []byte {
	if !slices.Equal(rule.Moves, defaultMoves) {
		text = game.AppendNumbers(append(text, " moves="...), ',', rule.Moves...)
	}
	if rule.Misere {
		text = append(text, " misere"...)
	}
	return text
}

// textReader reads canonical texts, and keeps its buffers from one to the next.
type textReader struct {
	given bytes.Buffer
	again []byte
}

// read accepts a text only if the game that it finds there would be written just so.
func (r *textReader) read(text io.Reader) (g Game, err error) {
	r.given.Reset()
	if _, err := r.given.ReadFrom(io.LimitReader(text, game.PieceBytes)); err != nil {
		return g, err
	}
	line, misere := bytes.CutSuffix(bytes.TrimSuffix(r.given.Bytes(), []byte("\n")), []byte(" misere"))
	heapText, movesText, hasMoves := bytes.Cut(line, []byte(" moves="))
	heap, ok := game.ParseNumbers(heapText, ',')
	moves := defaultMoves
	if ok && hasMoves {
		moves, ok = game.ParseNumbers(movesText, ',')
	}
	if !ok || !slices.IsSorted(moves) {
		return g, game.ErrNotCanonical
	}
	g = Game{heap[0], stones.Rule{Moves: slices.Compact(moves), Misere: misere}}
	r.again = g.AppendText(r.again[:0])
	if !bytes.Equal(r.again, r.given.Bytes()) || g.Heap > MaxHeap || moves[0] < 1 || slices.Max(moves) > MaxMove || len(moves) > MaxMoves {
		return g, game.ErrNotCanonical
	}
	return g, nil
}
