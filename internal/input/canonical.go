package input

import (
	"crypto/sha256"
	"hash"

	"cairn/internal/game"
	"cairn/internal/solver/expansion"
)

// Canonical is a [Sink] that writes a game's canonical text and hashes it.
// The zero value is ready, and serves one game after another.
type Canonical struct {
	// Spill, if set, is given each full piece of the text, and must not keep it.
	Spill func(piece []byte)

	tail []byte
	line []byte // the text of a game that is not streamed
	hash hash.Hash
	size int64 // of the pieces before tail
}

func (c *Canonical) reset() {
	if c.hash == nil {
		c.hash = sha256.New()
	}
	c.hash.Reset()
	c.tail = c.tail[:0]
	c.size = 0
}

// Begin implements [Sink].
func (c *Canonical) Begin(h expansion.Header) {
	c.reset()
	c.tail = game.AppendBoardHeader(c.tail, h)
}

// Row implements [Sink].
func (c *Canonical) Row(cells []byte) {
	c.write(cells)
	c.write([]byte{'\n'})
}

func (c *Canonical) write(text []byte) {
	for len(c.tail)+len(text) >= game.PieceBytes {
		room := game.PieceBytes - len(c.tail)
		c.tail = append(c.tail, text[:room]...)
		text = text[room:]
		c.hash.Write(c.tail)
		if c.Spill != nil {
			c.Spill(c.tail)
		}
		c.tail = c.tail[:0]
		c.size += game.PieceBytes
	}
	c.tail = append(c.tail, text...)
}

// Finish completes the text of the game that was just read.
func (c *Canonical) Finish(g game.Game) game.Text {
	c.line = g.AppendText(c.line[:0])
	if len(c.line) > 0 {
		c.reset()
		c.write(c.line)
	}
	c.hash.Write(c.tail)
	text := game.Text{Size: c.size + int64(len(c.tail)), Tail: c.tail}
	copy(text.Hash[:], c.hash.Sum(c.tail[len(c.tail):]))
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
