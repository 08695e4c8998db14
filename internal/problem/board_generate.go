package problem

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"cairn/internal/solver/expansion"
	"cairn/internal/solver/expansion/shapes"
)

func (f boardFamily) special(r *rand.Rand) (small, extreme []draft) {
	return f.smallBoards(), f.extremeBoards(r)
}

func (f boardFamily) smallBoards() []draft {
	drawn := func(rows string, speeds ...int64) board { return board{speeds, bytes.Fields([]byte(rows))} }
	return []draft{
		{"one cell", drawn("1", 1)},
		{"one contested cell", drawn("2.1", 1, 1)},
		{"one column", drawn("1 . . . . 2", 1, 2)},
		{"a cell that nobody reaches", drawn("1#. .2#", 1, 1)},
		{"a player who is walled in", drawn("1#.. #2..", 1, 1)},
		{"a last player who is walled in", drawn("2#.. #1..", 1, 1)},
		{"a castle in the way", drawn("12...", 3, 1)},
		{"several castles", drawn("1..2 .... 2..1", 2, 1)},
		{"a long way round", drawn("1#... .#.#. .#.#. ...#.", 1)},
		{"a race along a long way round", drawn("1#... .#.#. .#.#. ...#2", f.speed, 1)},
		{"nine players at top speed", drawn("1234 5678 9...", f.topSpeeds()...)},
	}
}

func (f boardFamily) topSpeeds() []int64 {
	return slices.Repeat([]int64{f.speed}, expansion.MaxPlayers)
}

func (f boardFamily) extremeBoards(r *rand.Rand) []draft {
	side := int(f.side)
	shaped := func(shape string, rows, cols int) board {
		b := shapes.New(shape, rows, cols, r.Uint64())
		return board{b.Speeds, b.Grid}
	}
	atTopSpeed := func(b board) board { return board{f.topSpeeds(), b.rows} }
	alone := func(ground byte, speed int64) board {
		b := board{[]int64{speed}, filledRows(side, side, func() byte { return ground })}
		b.rows[side-1][side-1] = '1'
		return b
	}
	// The first player takes the whole snake in one turn, unless a program caps its speed.
	race := shaped("snake", side, side)
	copy(race.rows[0], "1........")
	race.rows[side-2][0] = '2'
	race.speeds = []int64{f.speed, 1}
	drafts := []draft{
		{"the longest row", shaped("open", 1, side)},
		{"the longest column", shaped("open", side, 1)},
		{"all walls", alone('#', 1)},
		{"all castles", alone('1', f.speed)},
		{"one slow player", alone('.', 1)},
		{"one player at top speed", alone('.', f.speed)},
		{"a snake at top speed", atTopSpeed(shaped("snake", side, side))},
		{"a race from both ends of a snake", race},
		{"a maze at top speed", atTopSpeed(shaped("maze", side, side))},
	}
	for _, shape := range slices.Concat(shapes.Standard, shapes.Hostile) {
		drafts = append(drafts, draft{"the largest board: " + shape, shaped(shape, side, side)})
	}
	return drafts
}

func (f boardFamily) random(r *rand.Rand, size int64) content {
	size = min(size, f.side)
	rows := int(upTo(r, size))
	cols := int(upTo(r, size))
	players := min(upTo(r, oneOf[int64](r, 2, 3, 4, expansion.MaxPlayers)), int64(rows*cols))
	walls := oneOf(r, 0, 0.1, 0.2, 0.4)
	castles := oneOf(r, 0, 0, 0.02, 0.1)
	b := board{rows: filledRows(rows, cols, func() byte {
		switch chance := r.Float64(); {
		case chance < walls:
			return '#'
		case chance < walls+castles:
			return '0' + byte(upTo(r, players))
		}
		return '.'
	})}
	fastest := oneOf(r, 1, 2, 3, 4, size, 2*size)
	for player, cell := range r.Perm(rows * cols)[:players] {
		b.rows[cell/cols][cell%cols] = '1' + byte(player)
		speed := upTo(r, fastest)
		if r.IntN(20) == 0 {
			speed = f.speed
		}
		b.speeds = append(b.speeds, speed)
	}
	return b
}

func filledRows(rows, cols int, cell func() byte) [][]byte {
	cells := make([]byte, rows*cols)
	for i := range cells {
		cells[i] = cell()
	}
	return slices.Collect(slices.Chunk(cells, cols))
}
