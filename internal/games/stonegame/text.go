package stonegame

import (
	"bytes"
	"io"
	"slices"
	"strconv"

	"cairn/internal/game"
	"cairn/internal/solver/stones"
)

// MaxHeap is the largest heap of any stone game.
const MaxHeap = 1_000_000_000_000_000_000

// AppendText implements [game.Game].
func (g Game) AppendText(text []byte) []byte {
	return AppendRule(strconv.AppendInt(text, g.Heap, 10), g.Rule)
}

func parse(subject []byte, rule stones.Rule) (game.Game, bool) {
	heap, ok := ParseHeaps(subject)
	if !ok {
		return nil, false
	}
	return Game{heap[0], rule}, len(rule.Moves) > 0
}

// ParseHeaps reads a canonical list of heaps.
func ParseHeaps(list []byte) (heaps []int64, ok bool) {
	heaps, ok = game.ParseNumbers(list, ',')
	return heaps, ok && slices.IsSorted(heaps) && heaps[len(heaps)-1] <= MaxHeap
}

// maxTextBytes is more than any stone game's canonical text has.
const maxTextBytes = 5 << 20

// LineReader reads the canonical texts that are one line: a subject, and then a rule. It keeps its buffers from one to the next.
type LineReader struct {
	// Parse makes the game, and reports whether it is a valid one.
	Parse func(subject []byte, rule stones.Rule) (game.Game, bool)

	given bytes.Buffer
	again []byte
}

// Read implements [game.Solver]. It accepts a text only if the game that it finds there would be written just so.
func (r *LineReader) Read(text io.Reader) (game.Game, error) {
	r.given.Reset()
	if _, err := r.given.ReadFrom(io.LimitReader(text, maxTextBytes)); err != nil {
		return nil, err
	}
	subject, rule, ok := cutRule(r.given.Bytes())
	if !ok {
		return nil, game.ErrNotCanonical
	}
	g, ok := r.Parse(subject, rule)
	if !ok {
		return nil, game.ErrNotCanonical
	}
	if r.again = g.AppendText(r.again[:0]); !bytes.Equal(r.again, r.given.Bytes()) {
		return nil, game.ErrNotCanonical
	}
	return g, nil
}
