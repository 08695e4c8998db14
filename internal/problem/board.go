package problem

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/solver/expansion"
)

// boardFamily is a problem of expansion. Its input is one board, as Cairn itself writes it.
type boardFamily struct {
	side, speed int64 // the largest of each
}

func (f boardFamily) statement() Statement {
	return Statement{
		Rule: "players expand over a grid in turn, each at its own speed",
		Layout: "a line with the number of rows, of columns and of players, then a line with the speeds, " +
			"and then the rows",
		Limits: fmt.Sprintf("%s rows and columns; %s players, each with a castle; speeds of %s",
			between(1, f.side), between(1, expansion.MaxPlayers), between(1, f.speed)),
		Output: "a line with each player's territory",
	}
}

func (boardFamily) games(s *input.Scanner) input.NextGame {
	done := false
	return func() (game.Game, *input.Error) {
		if done {
			return nil, nil
		}
		done = true
		return readOnlyBoard(s)
	}
}

func (boardFamily) read(file io.Reader) (content, *input.Error) {
	var b board
	_, fault := readOnlyBoard(input.NewScanner(file, &b))
	return b, fault
}

func readOnlyBoard(s *input.Scanner) (game.Game, *input.Error) {
	g, fault := s.Board()
	if fault != nil {
		return nil, fault
	}
	return g, s.End()
}

func (f boardFamily) validate(s *exactScanner) *input.Error {
	header, fault := f.validateHeader(s)
	if fault != nil {
		return fault
	}
	players := len(header.Speeds)
	absent := game.CastleKinds(players)
	for range header.Rows {
		kinds, fault := validateRow(s, header.Cols, players)
		if fault != nil {
			return fault
		}
		absent &^= kinds
	}
	if fault := s.End(); fault != nil || absent == 0 {
		return fault
	}
	return &input.Error{
		Line:    1,
		Column:  1,
		Message: fmt.Sprintf("player %d has no castle on the board", bits.TrailingZeros16(absent)),
	}
}

func (f boardFamily) validateHeader(s *exactScanner) (h expansion.Header, fault *input.Error) {
	rows, fault := s.Number("the number of rows", 1, f.side)
	if fault != nil {
		return h, fault
	}
	cols, fault := s.Number("the number of columns", 1, f.side)
	if fault != nil {
		return h, fault
	}
	players, fault := s.Number("the number of players", 1, expansion.MaxPlayers)
	if fault != nil {
		return h, fault
	}
	if fault := s.EndLine(); fault != nil {
		return h, fault
	}
	h = expansion.Header{Rows: int(rows), Cols: int(cols), Speeds: make([]int64, players)}
	for i := range h.Speeds {
		if h.Speeds[i], fault = s.Number("a speed", 1, f.speed); fault != nil {
			return h, fault
		}
	}
	return h, s.EndLine()
}

// validateRow returns the union of the kinds of the next row's cells.
func validateRow(s *exactScanner, cols, players int) (kinds uint16, fault *input.Error) {
	legal := game.CastleKinds(players)
	sound := 0
	for _, cell := range s.peek(cols) {
		if game.CellKinds[cell]&^legal != 0 {
			break
		}
		kinds |= game.CellKinds[cell]
		sound++
	}
	s.skip(sound)
	if sound < cols {
		const format = "cell %d of %d ('.', '#' or a castle from 1 to %d)"
		return 0, s.expected(fmt.Sprintf(format, sound+1, cols, players))
	}
	return kinds, s.EndLine()
}

// board is the content of a board problem's test.
type board struct {
	speeds []int64
	rows   [][]byte
}

// Begin implements [input.Sink].
func (b *board) Begin(h expansion.Header) { b.speeds = slices.Clone(h.Speeds) }

// Row implements [input.Sink].
func (b *board) Row(cells []byte) { b.rows = append(b.rows, bytes.Clone(cells)) }

func (b board) header() expansion.Header {
	return expansion.Header{Rows: len(b.rows), Cols: len(b.rows[0]), Speeds: b.speeds}
}

func (b board) text() []byte {
	text := game.AppendBoardHeader(nil, b.header())
	text = slices.Grow(text, len(b.rows)*(len(b.rows[0])+1))
	for _, row := range b.rows {
		text = append(append(text, row...), '\n')
	}
	return text
}

func (b board) answer(ctx context.Context) ([]byte, error) {
	solver := expansion.Board{Limit: solverBytes}
	solver.Begin(b.header())
	for _, row := range b.rows {
		solver.Row(row)
	}
	end, err := solver.Solve(ctx)
	if err != nil {
		return nil, err
	}
	return appendLine(nil, end.Territories...), nil
}
