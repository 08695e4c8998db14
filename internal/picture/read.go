package picture

import (
	"bufio"
	"context"
	"errors"
	"io"

	"cairn/internal/game"
	"cairn/model"
)

// ErrNoBoard is returned for a game that has nothing to draw.
var ErrNoBoard = model.Errorf(model.NotFound, "this game has no board, and only a board can be drawn")

// Read takes a board from its canonical text, and plays it as Play does. It
// stops reading as soon as it is clear that the board will not fit.
func (p *Picture) Read(ctx context.Context, text io.Reader, lastShown int64) error {
	_, err := game.ReadBoard(bufio.NewReaderSize(text, 64<<10), p, p.board.Err)
	if errors.Is(err, game.ErrNotCanonical) {
		return ErrNoBoard
	} else if err != nil {
		return err
	}
	_, err = p.Play(ctx, lastShown)
	return err
}
