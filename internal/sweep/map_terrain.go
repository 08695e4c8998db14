package sweep

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/solver/expansion"
	"cairn/model"
)

// Terrain is a map as its file has it.
type Terrain struct {
	width, height int
	cells         []byte  // row after row, as on a board
	speeds        []int64 // nil if the file does not say who plays
	warnings      []model.Warning
}

// Begin implements [input.Sink].
func (t *Terrain) Begin(h expansion.Header) {
	t.width, t.height = h.Cols, h.Rows
	t.speeds = slices.Clone(h.Speeds)
}

// Row implements [input.Sink].
func (t *Terrain) Row(cells []byte) { t.cells = append(t.cells, cells...) }

// Map is a map as it was read.
type Map struct {
	Speeds []int64  `json:"speeds" doc:"The board's, or else 1 for each player with a castle, and for at least two."`
	Grid   []string `json:"grid" doc:"A string for each row: . is open, # a wall, and a digit a player's castle."`
}

// Map returns the terrain as people see it.
func (t *Terrain) Map() Map {
	m := Map{Speeds: t.speeds}
	if m.Speeds == nil {
		m.Speeds = []int64{1, 1}
	}
	for row := range slices.Chunk(t.cells, t.width) {
		m.Grid = append(m.Grid, string(row))
	}
	return m
}

// MapOf returns a sweep's map, with its fixed castles.
func MapOf(o *model.MapOptions, cells []byte) Map {
	return (&Terrain{width: o.Width, cells: cells, speeds: o.Speeds}).Map()
}

// ReadMap reads a board, on which a player may lack a castle, or a grid with no header, a Moving AI map or a PNG.
// If walls is not empty, it has the characters that are walls in a grid or a Moving AI map.
func ReadMap(content io.Reader, walls string) (*Terrain, error) {
	text := bufio.NewReaderSize(transform.NewReader(content, unicode.BOMOverride(transform.Nop)), sampleBytes)
	head, err := text.Peek(sampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if IsPNG(text) {
		if walls != "" {
			return nil, badOption("walls", "a PNG has no characters; its dark and transparent pixels are the walls")
		}
		return readPNG(text)
	}
	if err := refuseOtherFormats(head); err != nil {
		return nil, err
	}
	start := sampleOf(head)
	hasTitle := start.hasTitle(walls)
	if hasTitle {
		start = start[1:]
	}
	isBoard := start.isBoard(walls)
	switch {
	case isBoard && walls != "":
		return nil, badOption("walls", "this is for a grid with one character for each cell, "+
			"and the file starts like a board, a list of numbers or JSON")
	case walls != "", !isBoard && start.looksLikeGrid():
		return readGrid(text, start, hasTitle, walls)
	}
	return readBoard(text)
}

func readBoard(text io.Reader) (*Terrain, error) {
	t := &Terrain{}
	warn := func(w input.Warning) {
		t.warnings = append(t.warnings, model.Warning{Code: w.Code, Message: w.Message, Line: w.Line})
	}
	reader := input.NewReader(text, input.Options{MaxCells: MaxMapCells, CastlesOptional: true, Warn: warn})
	board, err := reader.Next(t)
	switch {
	case err != nil:
		return nil, err
	case board.Err != nil && board.Err.TooLarge:
		fault := board.Err.Invalid()
		fault.Code = model.TooLarge
		fault.Message = strings.ReplaceAll(fault.Message, "(--max-cells)", "for a sweep")
		return nil, fault
	case board.Err != nil:
		return nil, board.Err.Invalid()
	case t.cells == nil:
		const format = "this is a game of %s, and no map: a map is a board, a grid, a Moving AI .map file or a PNG"
		return nil, faultAt(board.Line, 1, format, board.Game.Type().Name)
	}
	switch next, err := reader.Next(&Terrain{}); {
	case errors.Is(err, io.EOF):
		return t, nil
	case err != nil:
		return nil, err
	case next.Err != nil:
		return nil, next.Err.Invalid()
	default:
		return nil, faultAt(next.Line, 1, "a second game starts here; a sweep takes one map")
	}
}

// faultAt takes the line 0 for a picture, whose faults have no place.
func faultAt(line, column int, format string, args ...any) *model.Error {
	fault := model.Errorf(model.InvalidInput, format, args...)
	if line > 0 {
		fault.Line, fault.Column = line, column
	}
	return fault
}

func sideTooLong(line int) *model.Error {
	return faultAt(line, 1, "a side of the map is over the limit of %s", game.Counted(game.MaxSide, "cell"))
}

func tooManyCells(line int, qualifier string, cells int64) *model.Error {
	const format = "the map has %s%s cells, over the limit of %s for a sweep"
	fault := faultAt(line, 1, format, qualifier, humanize.Comma(cells), humanize.Comma(MaxMapCells))
	fault.Code = model.TooLarge
	return fault
}
