// Package picture draws who owns what on a board, at the end or after any round.
package picture

import (
	"context"
	"math"
	"math/rand/v2"

	"cairn/internal/game"
	"cairn/internal/solver/expansion"
)

// Final asks for the board as the game ends.
const Final = math.MaxInt64

// maxSide is the most cells that a picture shows along either side. A larger board is sampled.
const maxSide = 2048

// Cell is what a picture shows of one cell of the board: Empty, Wall, or a player's land or castle.
type Cell uint8

// Cells 1 to 9 are the players' land, and the nine after Wall their castles.
const (
	Empty Cell = 0
	Wall  Cell = expansion.MaxPlayers + 1
)

// Player returns who holds the cell, from 1, or zero.
func (c Cell) Player() int { return int(c % Wall) }

// IsCastle reports whether the cell is a starting castle.
func (c Cell) IsCastle() bool { return c > Wall }

// axis picks one row, or column, out of each stretch of them. The pick is
// random, because a fixed stride can land on every wall of a maze.
type axis struct {
	stretch int
	picks   []int
}

func newAxis(length, stretch int) axis {
	a := axis{stretch: stretch}
	random := rand.New(rand.NewPCG(uint64(length), 0))
	for start := 0; start < length; start += stretch {
		a.picks = append(a.picks, start+random.IntN(min(stretch, length-start)))
	}
	return a
}

// locate returns the stretch that holds a row or column of the board, and whether that one is the stretch's pick.
func (a axis) locate(i int) (index int, picked bool) {
	index = i / a.stretch
	return index, a.picks[index] == i
}

// Picture is a [game.BoardSink] that takes one board and shows it.
type Picture struct {
	// Rounds is the last round that claimed a cell. Play sets it.
	Rounds int64
	// Territories are the cells that each player holds in the round shown, on the whole board. Play sets them.
	Territories []int64

	board      expansion.Board
	rows, cols axis
	row        int
	cells      []Cell
	castles    []castle // at most maxBadges+1, which is enough to tell that there are too many
}

type castle struct{ row, col, player int }

var _ game.BoardSink = (*Picture)(nil)

// New returns a picture whose game may take up to limit bytes to play.
func New(limit int64) *Picture { return &Picture{board: expansion.Board{Limit: limit}} }

// Begin implements [game.BoardSink].
func (p *Picture) Begin(h expansion.Header) {
	p.board.Begin(h)
	stretch := (max(h.Rows, h.Cols) + maxSide - 1) / maxSide
	p.rows, p.cols = newAxis(h.Rows, stretch), newAxis(h.Cols, stretch)
	p.row = 0
	p.cells = p.cells[:0]
	p.castles = nil
	p.Rounds = 0
}

// Row implements [game.BoardSink].
func (p *Picture) Row(cells []byte) {
	p.board.Row(cells)
	y, picked := p.rows.locate(p.row)
	p.row++
	for col := 0; col < len(cells) && len(p.castles) <= maxBadges; col++ {
		if cells[col] > '0' {
			p.castles = append(p.castles, castle{y, col / p.cols.stretch, int(cells[col] - '0')})
		}
	}
	if !picked {
		return
	}
	for _, col := range p.cols.picks {
		switch c := cells[col]; c {
		case '.':
			p.cells = append(p.cells, Empty)
		case '#':
			p.cells = append(p.cells, Wall)
		default:
			p.cells = append(p.cells, Wall+Cell(c-'0'))
		}
	}
}

// Play plays the whole game, and shows the claims up to the end of a round.
func (p *Picture) Play(ctx context.Context, lastShown int64) (expansion.Result, error) {
	var later [expansion.MaxPlayers]int64
	result, err := p.board.Replay(ctx, func(round int64, player, row, col int) {
		p.Rounds = round
		if round > lastShown {
			later[player-1]++
			return
		}
		if y, picked := p.rows.locate(row); picked {
			if x, picked := p.cols.locate(col); picked {
				p.cells[y*len(p.cols.picks)+x] = Cell(player)
			}
		}
	})
	p.Territories = nil
	for i, cells := range result.Territories {
		p.Territories = append(p.Territories, cells-later[i])
	}
	return result, err
}

// Sampling returns how many rows, and columns, each one that is shown stands for.
func (p *Picture) Sampling() int { return p.rows.stretch }

// Size returns how many rows and columns of cells the picture shows.
func (p *Picture) Size() (rows, cols int) { return len(p.rows.picks), len(p.cols.picks) }

// At returns one of the cells that the picture shows.
func (p *Picture) At(row, col int) Cell { return p.cells[row*len(p.cols.picks)+col] }
