// Package shapes generates nine-player boards for tests, benchmarks and the test sets of judges' problems.
// The same arguments always give the same board.
package shapes

import (
	"bytes"
	"fmt"
	"math/rand/v2"
)

// Standard are the shapes on which the solver's speed is judged.
var Standard = []string{"open", "scatter", "rooms", "maze", "snake", "crowded", "sprint"}

// Hostile are shapes built to make frontiers, and so memory, as large as possible.
var Hostile = []string{"sprinkled", "fractal"}

// Board is a generated game.
type Board struct {
	Speeds []int64
	Grid   [][]byte
}

// New returns a board of at least nine cells in one of the Standard or Hostile shapes.
func New(shape string, rows, cols int, seed uint64) Board {
	random := rand.New(rand.NewPCG(seed, 1))
	b := Board{Grid: make([][]byte, rows)}
	for r := range b.Grid {
		b.Grid[r] = make([]byte, cols)
		for c := range cols {
			b.Grid[r][c] = terrain(shape, r, c, cols, random)
		}
	}
	switch shape {
	case "maze":
		b.carveMaze(random)
	case "fractal":
		b.carveTree(rows/2, cols/2, rows/4, cols/4)
	}
	b.placePlayers(shape, random)
	return b
}

func terrain(shape string, r, c, cols int, random *rand.Rand) byte {
	var wall, castle bool
	switch shape {
	case "scatter", "sprint":
		wall = random.IntN(4) == 0
	case "rooms":
		wall = (r%32 == 31 || c%32 == 31) && random.IntN(8) > 0
	case "maze", "fractal":
		wall = true
	case "snake":
		wall = r%4 == 1 && c < cols-1 || r%4 == 3 && c > 0
	case "crowded":
		castle = (r+c)%2 == 0
	case "sprinkled":
		castle = random.IntN(8) == 0
	}
	switch {
	case wall:
		return '#'
	case castle:
		return byte('1' + random.IntN(9))
	}
	return '.'
}

// carveMaze digs a perfect maze through the even cells, depth first.
func (b Board) carveMaze(random *rand.Rand) {
	steps := [4][2]int32{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}
	rows, cols := int32(len(b.Grid)), int32(len(b.Grid[0]))
	b.Grid[0][0] = '.'
	for path := [][2]int32{{0, 0}}; len(path) > 0; {
		at := path[len(path)-1]
		ways := make([][2]int32, 0, len(steps))
		for _, s := range steps {
			if r, c := at[0]+2*s[0], at[1]+2*s[1]; r >= 0 && r < rows && c >= 0 && c < cols && b.Grid[r][c] == '#' {
				ways = append(ways, [2]int32{r, c})
			}
		}
		if len(ways) == 0 {
			path = path[:len(path)-1]
			continue
		}
		to := ways[random.IntN(len(ways))]
		b.Grid[to[0]][to[1]] = '.'
		b.Grid[(at[0]+to[0])/2][(at[1]+to[1])/2] = '.'
		path = append(path, to)
	}
}

// carveTree digs an H-tree, whose leaves are all equally far from its centre.
func (b Board) carveTree(r, c, high, wide int) {
	if high < 2 || wide < 2 { // any smaller, and twigs would touch the trunk
		return
	}
	for x := c - wide; x <= c+wide; x++ {
		b.Grid[r][x] = '.'
	}
	for _, x := range []int{c - wide, c + wide} {
		for y := r - high; y <= r+high; y++ {
			b.Grid[y][x] = '.'
		}
		b.carveTree(r-high, x, high/2, wide/2)
		b.carveTree(r+high, x, high/2, wide/2)
	}
}

func (b *Board) placePlayers(shape string, random *rand.Rand) {
	rows, cols := len(b.Grid), len(b.Grid[0])
	taken := map[int]bool{}
	for p := range 9 {
		at := random.IntN(rows * cols)
		speed := 1 + random.Int64N(4)
		switch shape {
		case "snake":
			at = p
			speed = 1
		case "sprint":
			speed = 1 + random.Int64N(1e9)
		case "sprinkled":
			speed = 1
		case "fractal":
			at = (rows/2*cols + cols/2 + p) % (rows * cols)
		}
		// Prefer an empty cell, but settle for any once all have been tried.
		for tried := 0; taken[at] || tried < rows*cols && b.Grid[at/cols][at%cols] != '.'; tried++ {
			at = (at + 1) % (rows * cols)
		}
		taken[at] = true
		b.Grid[at/cols][at%cols] = byte('1' + p)
		b.Speeds = append(b.Speeds, speed)
	}
}

// Text returns the board as a clean input file.
func (b Board) Text() []byte {
	speeds := fmt.Sprint(b.Speeds)
	head := fmt.Appendf(nil, "%d %d %d\n%s", len(b.Grid), len(b.Grid[0]), len(b.Speeds), speeds[1:len(speeds)-1])
	lines := append(append([][]byte{head}, b.Grid...), nil)
	return bytes.Join(lines, []byte("\n"))
}
