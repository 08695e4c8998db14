// Package placing plays the territory game on one map from many layouts of castles.
//
// It plays 64 games at once, each in one bit of every cell's word: its lane. Games whose
// castles lie close together claim most cells in the same few steps, and so share the work.
// Where they would share too little, it plays one game at a time, on the map turned by 45 degrees.
package placing

import (
	"bytes"

	"cairn/internal/solver"
)

// Version rises when a change gives any layout, or any search, another result.
const Version = 1

// Point is a cell: X is its column and Y its row, from 0 at the top left.
type Point struct{ X, Y int }

// Cells are '.', '#', or the digit of a castle's player.
const (
	Open = '.'
	Wall = '#'
)

// Map is a board within a margin of walls. Its cells are numbered row by row.
type Map struct {
	Width, Height int
	Speeds        []int64

	stride int32
	cells  []byte
}

// marginRows lie above and below, so that a step may look at the neighbours of any cell's neighbours.
const marginRows = 2

// strideOf returns the cells from one row to the next. It leaves room for a wall after each row, and rounds up to
// whole tiles. A wide map gets an odd number of tiles, so that the cells of a diagonal fall in different cache sets.
func strideOf(width int) int {
	tiles := width/tileColumns + 1
	if tiles > 8 {
		tiles |= 1
	}
	return tiles * tileColumns
}

// NewMap returns a map of walls.
func NewMap(width, height int) *Map {
	m := &Map{
		Width:  width,
		Height: height,
		stride: int32(strideOf(width)),
		cells:  solver.Make[byte](strideOf(width) * (height + 2*marginRows)),
	}
	for i := range m.cells {
		m.cells[i] = Wall
	}
	return m
}

// Row returns the cells of a row, which the caller may change until it makes a [Site].
func (m *Map) Row(y int) []byte { return m.cells[m.cell(Point{0, y}):][:m.Width] }

// OpenCells counts the cells that are not walls.
func (m *Map) OpenCells() int { return len(m.cells) - bytes.Count(m.cells, []byte{Wall}) }

func (m *Map) cell(p Point) int32 { return int32(p.Y+marginRows)*m.stride + int32(p.X) }

func (m *Map) point(cell int32) Point {
	return Point{int(cell % m.stride), int(cell/m.stride) - marginRows}
}

func (m *Map) neighbours(cell int32) [4]int32 {
	return [4]int32{cell - m.stride, cell - 1, cell + 1, cell + m.stride}
}
