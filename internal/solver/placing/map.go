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

// walker finds the cells within some number of steps on foot, by breadth-first search. Only walls block it.
type walker struct {
	*Map
	seen  []bool
	found []int32 // nearest first
}

func newWalker(m *Map) *walker {
	return &walker{Map: m, seen: solver.Make[bool](len(m.cells)), found: solver.Make[int32](m.OpenCells())[:0]}
}

// anyDistance is further than any walk.
const anyDistance = 1 << 30

// walk finds and returns the cells that are fewer than the given steps from any of the sources.
// It does not pass through cells that an earlier walk found.
func (w *walker) walk(steps int, sources ...int32) []int32 {
	first := len(w.found)
	for _, cell := range sources {
		w.visit(cell)
	}
	for next := first; steps > 1 && next < len(w.found); steps-- {
		next = w.stepFrom(next)
	}
	return w.found[first:]
}

// stepFrom adds the neighbours of found[first:]. It returns the index at which the added cells begin.
func (w *walker) stepFrom(first int) int {
	end := len(w.found)
	for _, cell := range w.found[first:end] {
		w.visit(cell - w.stride)
		w.visit(cell - 1)
		w.visit(cell + 1)
		w.visit(cell + w.stride)
	}
	return end
}

func (w *walker) visit(cell int32) {
	if !w.seen[cell] && w.cells[cell] != Wall {
		w.seen[cell] = true
		w.found = append(w.found, cell)
	}
}

// forget starts afresh.
func (w *walker) forget() {
	if len(w.found) > len(w.seen)/16 {
		clear(w.seen) // clearing all is quicker than clearing this many one by one
	} else {
		for _, cell := range w.found {
			w.seen[cell] = false
		}
	}
	w.found = w.found[:0]
}
