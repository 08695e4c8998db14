package input

import (
	"crypto/sha256"
	"hash"
	"slices"
	"strconv"

	"cairn/internal/solver/expansion"
	"cairn/internal/solver/stones"
)

// PieceBytes is the size of the pieces in which a long canonical text is spilled.
const PieceBytes = 1 << 20

// Canonical is a [Sink] that writes a game's canonical text and hashes it.
// The zero value is ready, and serves one game after another.
type Canonical struct {
	// Spill, if set, is given each full piece of the text, and must not keep it.
	Spill func(piece []byte)

	tail []byte
	hash hash.Hash
	size int64 // of the pieces before tail
}

// Text is the end of a canonical text, and what is known of the whole.
type Text struct {
	Hash [sha256.Size]byte
	Size int64
	Tail []byte // what was not spilled; it lasts until the next game begins
}

func (c *Canonical) reset() {
	if c.hash == nil {
		c.hash = sha256.New()
	}
	c.hash.Reset()
	c.tail, c.size = c.tail[:0], 0
}

// Begin implements [Sink].
func (c *Canonical) Begin(h expansion.Header) {
	c.reset()
	c.tail = appendNumbers(c.tail, ' ', int64(h.Rows), int64(h.Cols), int64(len(h.Speeds)))
	c.tail = append(appendNumbers(append(c.tail, '\n'), ' ', h.Speeds...), '\n')
}

// Row implements [Sink].
func (c *Canonical) Row(cells []byte) {
	for len(c.tail)+len(cells) >= PieceBytes {
		room := PieceBytes - len(c.tail)
		c.tail, cells = append(c.tail, cells[:room]...), cells[room:]
		c.hash.Write(c.tail)
		if c.Spill != nil {
			c.Spill(c.tail)
		}
		c.tail, c.size = c.tail[:0], c.size+PieceBytes
	}
	c.tail = append(append(c.tail, cells...), '\n')
}

// Finish completes the text of the valid game that was just read.
func (c *Canonical) Finish(g Game) Text {
	if g.Kind == Stones {
		c.reset()
		c.tail = append(AppendRule(strconv.AppendInt(c.tail, g.Heap, 10), g.Rule), '\n')
	}
	c.hash.Write(c.tail)
	text := Text{Size: c.size + int64(len(c.tail)), Tail: c.tail}
	copy(text.Hash[:], c.hash.Sum(c.tail[len(c.tail):]))
	return text
}

// AppendRule appends what follows the heap in a stone game's canonical text.
func AppendRule(text []byte, rule stones.Rule) []byte {
	if !slices.Equal(rule.Moves, defaultMoves) {
		text = appendNumbers(append(text, " moves="...), ',', rule.Moves...)
	}
	if rule.Misere {
		text = append(text, " misere"...)
	}
	return text
}

// FormatMoves writes moves as [ParseMoves] reads them.
func FormatMoves(moves []int64) string { return string(appendNumbers(nil, ',', moves...)) }

func appendNumbers(text []byte, separator byte, numbers ...int64) []byte {
	for i, n := range numbers {
		if i > 0 {
			text = append(text, separator)
		}
		text = strconv.AppendInt(text, n, 10)
	}
	return text
}

// Tee returns a sink that passes a board to both of the given ones.
func Tee(a, b Sink) Sink { return tee{a, b} }

type tee struct{ a, b Sink }

func (t tee) Begin(h expansion.Header) {
	t.a.Begin(h)
	t.b.Begin(h)
}

func (t tee) Row(cells []byte) {
	t.a.Row(cells)
	t.b.Row(cells)
}
