package picture

import (
	"context"
	"io"

	"cairn/internal/input"
	"cairn/internal/model"
)

// ErrNoBoard is returned for a game that has nothing to draw.
var ErrNoBoard = model.Errorf(model.NotFound, "this is a stone game, and only a board can be drawn")

// Read takes a board from its canonical text, and plays it as Play does. It
// stops reading as soon as it is clear that the board will not fit.
func (p *Picture) Read(ctx context.Context, text io.Reader, lastShown int64) error {
	g, err := input.NewReader(whileFits{text, p}, input.Stored()).Next(p)
	switch {
	case err != nil:
		return err
	case g.Err != nil:
		return g.Err
	case g.Kind != input.Expansion:
		return ErrNoBoard
	}
	_, err = p.Play(ctx, lastShown)
	return err
}

type whileFits struct {
	io.Reader
	picture *Picture
}

func (w whileFits) Read(p []byte) (int, error) {
	if err := w.picture.board.Err(); err != nil {
		return 0, err
	}
	return w.Reader.Read(p)
}
