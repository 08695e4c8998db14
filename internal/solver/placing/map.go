// Package placing plays the territory game on one map from many layouts of castles.
//
// It plays 64 games at once, each in one bit of every cell's word: its lane. Games whose
// castles lie close together claim most cells in the same few steps, and so share the work.
// Where they would share too little, it plays one game at a time, on a slant.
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

// strideOf leaves a wall after each row, and has whole tiles. An odd number of those keeps a diagonal from crowding one set of the cache.
func strideOf(width int) int {
	tiles := width/tileSpan + 1
	if tiles > 8 {
		tiles |= 1
	}
	return tiles * tileSpan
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

// OpenCells counts those that are no wall.
func (m *Map) OpenCells() int { return len(m.cells) - bytes.Count(m.cells, []byte{Wall}) }

func (m *Map) cell(p Point) int32 { return int32(p.Y+marginRows)*m.stride + int32(p.X) }

func (m *Map) point(cell int32) Point {
	return Point{int(cell % m.stride), int(cell/m.stride) - marginRows}
}

func (m *Map) neighbours(cell int32) [4]int32 {
	return [4]int32{cell - m.stride, cell - 1, cell + 1, cell + m.stride}
}

// walker finds what is within some steps on foot. Only walls block it.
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

// walk adds the cells that are under some steps away from any of the sources, and not behind one that was found before. It returns them.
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

// stepFrom adds the neighbours of the cells that were found from an index on. It returns the index of the first.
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
		w.seen[cell], w.found = true, append(w.found, cell)
	}
}

// forget starts afresh.
func (w *walker) forget() {
	if len(w.found) > len(w.seen)/16 {
		clear(w.seen) // which is much quicker for each cell
	} else {
		for _, cell := range w.found {
			w.seen[cell] = false
		}
	}
	w.found = w.found[:0]
}
