package problem

import (
	"bytes"
	"iter"
	"slices"

	"cairn/internal/game"
)

func (b board) smaller() []iter.Seq[content] {
	return []iter.Seq[content]{b.fewerRows, b.fewerColumns, b.fewerPlayers, b.plainerCells, b.lowerSpeeds}
}

func (b board) fewerRows(yield func(content) bool) {
	for rows := range shorterLists(b.rows) {
		if !yield(b.withRows(rows)) {
			return
		}
	}
}

func (b board) fewerColumns(yield func(content) bool) {
	for from, to := range cuts(len(b.rows[0])) {
		rows := make([][]byte, len(b.rows))
		for i, row := range b.rows {
			rows[i] = slices.Concat(row[:from], row[to:])
		}
		if !yield(b.withRows(rows)) {
			return
		}
	}
}

// fewerPlayers turns each player's castles into empty cells, and then into walls.
func (b board) fewerPlayers(yield func(content) bool) {
	for player := range b.speeds {
		for _, ground := range []byte(".#") {
			cells := bytes.ReplaceAll(b.cells(), []byte{'1' + byte(player)}, []byte{ground})
			if !yield(b.withCells(cells)) {
				return
			}
		}
	}
}

// plainerCells empties parts of the board, and then each wall and castle by itself.
func (b board) plainerCells(yield func(content) bool) {
	cells := b.cells()
	for from, to := range cuts(len(cells)) {
		if !yield(b.withCells(slices.Concat(cells[:from], bytes.Repeat([]byte("."), to-from), cells[to:]))) {
			return
		}
	}
	for i, cell := range cells {
		if cell != '.' && !yield(b.withCells(replaced(cells, i, '.'))) {
			return
		}
	}
}

func (b board) lowerSpeeds(yield func(content) bool) {
	for speeds := range lowerLists(b.speeds, 1, fewSmall) {
		if !yield(board{speeds, b.rows}) {
			return
		}
	}
}

func (b board) cells() []byte { return slices.Concat(b.rows...) }

func (b board) withCells(cells []byte) board {
	return b.withRows(slices.Collect(slices.Chunk(cells, len(b.rows[0]))))
}

// withRows returns the board with other rows. A player who has no castle in them leaves, and the later ones move up.
func (b board) withRows(rows [][]byte) board {
	cells := slices.Concat(rows...)
	present, _ := game.ScanCells(cells)
	var speeds []int64
	for player, speed := range b.speeds {
		castle := '1' + byte(player)
		if present&game.CellKinds[castle] != 0 {
			cells = bytes.ReplaceAll(cells, []byte{castle}, []byte{'1' + byte(len(speeds))})
			speeds = append(speeds, speed)
		}
	}
	return board{speeds, slices.Collect(slices.Chunk(cells, len(rows[0])))}
}
