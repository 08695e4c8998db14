package harness

import (
	"bytes"
	"fmt"
	"strings"

	"cairn/internal/solver/expansion/shapes"
)

// SlowGame keeps a worker busy for longer than any test, in little memory: its cycle is very long.
const SlowGame = "1000000000000000000 moves=997,2503,4001,4998,7501\n"

// Boards returns n distinct square boards as one text. Boards with different seeds differ.
func Boards(n, side int, seed uint64) string {
	var text strings.Builder
	for i := range uint64(n) {
		text.Write(shapes.New("scatter", side, side, seed<<32+i).Text())
	}
	return text.String()
}

// Answers returns the answers of Boards, from a solver that shares nothing with Cairn's.
func Answers(n, side int, seed uint64) (answers []string) {
	for i := range uint64(n) {
		answers = append(answers, Answer(shapes.New("scatter", side, side, seed<<32+i)))
	}
	return answers
}

// Answer solves a board with one plain queue for each player.
func Answer(b shapes.Board) string {
	width := len(b.Grid[0]) + 1
	wall := bytes.Repeat([]byte("#"), width)
	grid := bytes.Join([][]byte{wall, bytes.Join(b.Grid, []byte("#")), wall}, []byte("#"))
	frontiers := make([][]int32, len(b.Speeds))
	territories := make([]int, len(b.Speeds))
	for at, cell := range grid {
		if cell > '0' {
			frontiers[cell-'1'] = append(frontiers[cell-'1'], int32(at))
			territories[cell-'1']++
		}
	}
	for moved := true; moved; {
		moved = false
		for p, speed := range b.Speeds {
			for ; speed > 0 && len(frontiers[p]) > 0; speed-- {
				var next []int32
				for _, at := range frontiers[p] {
					for _, to := range [...]int32{at - 1, at + 1, at - int32(width), at + int32(width)} {
						if grid[to] == '.' {
							grid[to] = '#'
							next = append(next, to)
						}
					}
				}
				frontiers[p] = next
				territories[p] += len(next)
				moved = true
			}
		}
	}
	return strings.Trim(fmt.Sprint(territories), "[]")
}

// SlowGames returns n games like SlowGame, each under a rule of its own.
func SlowGames(n int) (games []string) {
	for k := 1; k <= n; k++ {
		games = append(games, SlowGameUpTo(7501*k))
	}
	return games
}

// SlowGameUpTo returns SlowGame with a largest move of about the given one.
// Multiplying every move multiplies the period.
func SlowGameUpTo(move int) string {
	k := move / 7501
	return fmt.Sprintf("1000000000000000000 moves=%d,%d,%d,%d,%d\n", 997*k, 2503*k, 4001*k, 4998*k, 7501*k)
}
