package game

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"cairn/internal/solver/expansion"
)

// Limits on one board.
const (
	MaxSide  = 1_000_000
	MaxSpeed = 1_000_000_000
)

// BoardSink takes a board as it is read. The board may yet prove invalid.
type BoardSink interface {
	Begin(expansion.Header)
	// Row takes a row in canonical form, which it must not keep.
	Row(cells []byte)
}

// AppendBoardHeader appends the two lines that start a canonical text. Each row follows as a line of its own.
func AppendBoardHeader(text []byte, h expansion.Header) []byte {
	text = AppendNumbers(text, ' ', int64(h.Rows), int64(h.Cols), int64(len(h.Speeds)))
	text = append(text, '\n')
	text = AppendNumbers(text, ' ', h.Speeds...)
	return append(text, '\n')
}

// ReadBoard gives a canonical text to a sink. Before each row it calls sinkErr, and stops at its first error.
func ReadBoard(text *bufio.Reader, sink BoardSink, sinkErr func() error) (g Board, err error) {
	if g.Header, err = readBoardHeader(text); err != nil {
		return g, err
	}
	sink.Begin(g.Header)
	text = bufio.NewReaderSize(text, g.Cols+1) // the same reader, unless a row is longer than its buffer
	var present uint16
	for range g.Rows {
		if err := sinkErr(); err != nil {
			return g, err
		}
		line, err := text.Peek(g.Cols + 1)
		if err != nil {
			return g, endedEarly(err)
		}
		kinds, castles := ScanCells(line[:g.Cols])
		if kinds&^CastleKinds(len(g.Speeds)) != 0 || line[g.Cols] != '\n' {
			return g, ErrNotCanonical
		}
		present |= kinds
		g.Castles += int64(castles)
		sink.Row(line[:g.Cols])
		_, _ = text.Discard(len(line)) // Peek has buffered these bytes, so this cannot fail.
	}
	_, err = text.Peek(1)
	if err == nil || present != CastleKinds(len(g.Speeds)) {
		return g, ErrNotCanonical
	}
	if !errors.Is(err, io.EOF) {
		return g, err
	}
	return g, nil
}

func readBoardHeader(text *bufio.Reader) (h expansion.Header, err error) {
	size, err := readNumbers(text, MaxSide)
	if err != nil {
		return h, err
	}
	h.Speeds, err = readNumbers(text, MaxSpeed)
	if err != nil {
		return h, err
	}
	if len(size) != 3 || size[2] != int64(len(h.Speeds)) || size[2] > expansion.MaxPlayers {
		return h, ErrNotCanonical
	}
	h.Rows, h.Cols = int(size[0]), int(size[1])
	return h, nil
}

// readNumbers reads a line of numbers from 1 to most.
func readNumbers(text *bufio.Reader, most int64) ([]int64, error) {
	line, err := text.ReadSlice('\n')
	if err != nil {
		return nil, endedEarly(err)
	}
	numbers, ok := ParseNumbers(bytes.TrimSuffix(line, []byte("\n")), ' ')
	if !ok || slices.Min(numbers) < 1 || slices.Max(numbers) > most {
		return nil, ErrNotCanonical
	}
	return numbers, nil
}

func endedEarly(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull) {
		return ErrNotCanonical
	}
	return err
}
