package game

import (
	"bytes"
	"io"
	"slices"
	"strconv"

	"cairn/internal/solver/stones"
)

// MaxHeap is the largest heap of any stone game.
const MaxHeap = 1_000_000_000_000_000_000

// AppendText implements [Game].
func (g Stones) AppendText(text []byte) []byte {
	return appendRule(strconv.AppendInt(text, g.Heap, 10), g.Rule)
}

func parseStones(subject []byte, rule stones.Rule) (Game, bool) {
	heap, ok := parseHeapList(subject)
	if !ok {
		return nil, false
	}
	return Stones{heap[0], rule}, len(rule.Moves) > 0
}

// parseHeapList reads a canonical list of heaps.
func parseHeapList(list []byte) (heaps []int64, ok bool) {
	heaps, ok = ParseNumbers(list, ',')
	return heaps, ok && slices.IsSorted(heaps) && heaps[len(heaps)-1] <= MaxHeap
}

// maxTextBytes is more than any stone game's canonical text has.
const maxTextBytes = 5 << 20

// lineReader reads the canonical texts that are one line: a subject, and then a rule.
// It keeps its buffers from one text to the next.
type lineReader struct {
	// Parse makes the game, and reports whether it is a valid one.
	Parse func(subject []byte, rule stones.Rule) (Game, bool)

	given bytes.Buffer
	again []byte
}

// Read implements [Solver]. It accepts a text only if writing its game again gives the same bytes.
func (r *lineReader) Read(text io.Reader) (Game, error) {
	r.given.Reset()
	if _, err := r.given.ReadFrom(io.LimitReader(text, maxTextBytes)); err != nil {
		return nil, err
	}
	subject, rule, ok := cutRule(r.given.Bytes())
	if !ok {
		return nil, ErrNotCanonical
	}
	g, ok := r.Parse(subject, rule)
	if !ok {
		return nil, ErrNotCanonical
	}
	r.again = g.AppendText(r.again[:0])
	if !bytes.Equal(r.again, r.given.Bytes()) {
		return nil, ErrNotCanonical
	}
	return g, nil
}
