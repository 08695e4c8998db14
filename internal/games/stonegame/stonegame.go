// Package stonegame is the game "stones": two players take from one heap (Baekjoon 9655 and its family).
package stonegame

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"strconv"
	"time"

	"cairn/internal/game"
	"cairn/internal/model"
	"cairn/internal/solver/stones"
)

// Type is the game's entry in the table.
var Type = &game.Type{
	Name: "stones", Version: stones.Version, Schema3Version: 1, Grouped: true,
	NewSolver: func(limit int64) game.Solver { return &solver{limit: limit} },
	Submitted: StonesGame{}, Input: Input{}, Result: Result{}, Summary: summary, Explain: explain, Columns: columns, Cells: cells,
}

// Game is a heap under a rule.
type Game struct {
	Heap int64
	Rule stones.Rule
}

// StonesGame describes a stone game as it is submitted in JSON.
type StonesGame struct {
	Game   string      `json:"game,omitempty" enum:"stones"`
	Name   string      `json:"name,omitempty" doc:"Kept in a batch only."`
	Stones game.Digits `json:"stones" doc:"The heap, up to 10^18. Past 2^53, write it as a string."`
	Moves  []int64     `json:"moves,omitempty" doc:"By default 1 and 3, or those of the query."`
	Misere bool        `json:"misere,omitempty" doc:"Taking the last stone loses."`
}

// Input describes a stone game.
type Input struct {
	Stones string  `json:"stones" doc:"A string, since it can pass 2^53."`
	Moves  []int64 `json:"moves"`
	Misere bool    `json:"misere"`
}

// Result is how a stone game ends.
type Result struct {
	model.Verdict
	WinningMoves []int64 `json:"winning_moves"`
	Cycle        *Cycle  `json:"cycle,omitempty" doc:"May be absent when the heap was reached directly."`
}

// Cycle is the least start and least period of a rule's win/lose sequence.
type Cycle struct {
	Start  int64 `json:"start"`
	Period int64 `json:"period"`
}

// Type implements [game.Game].
func (Game) Type() *game.Type { return Type }

// Describe implements [game.Game].
func (g Game) Describe() any {
	return Input{strconv.FormatInt(g.Heap, 10), g.Rule.Moves, g.Rule.Misere}
}

// Traits implements [game.Game].
func (g Game) Traits() model.Traits {
	return model.Traits{model.MovesKey.Is(MovesKey(g.Rule.Moves)), model.Misere.Holds(g.Rule.Misere)}
}

// MovesKey stands for a list of moves, which can be too long to copy into each result.
func MovesKey(moves []int64) int64 {
	sum := sha256.Sum256(game.AppendNumbers(nil, ',', moves...))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// Cost implements [game.Game]. What a rule costs shows only in solving it. Counting
// its moves at least bounds the size of the inputs and results that travel together.
func (g Game) Cost() game.Cost {
	moves := g.Rule.Moves
	steps := float64(g.Heap)
	if largest := moves[len(moves)-1]; largest < 62 {
		steps = min(steps, float64(int64(1)<<largest)) // by then a window has come twice
	}
	return game.Cost{Time: time.Duration(len(moves)) * 2 * time.Microsecond, Steps: steps * float64(len(moves))}
}

// Group implements [game.Grouped]: all heaps of a rule share one pass.
func (g Game) Group() string { return string(appendRule(nil, g.Rule)) }

type solver struct {
	limit int64
	text  textReader
}

func (s *solver) Read(text io.Reader) (game.Game, error) { return s.text.read(text) }

func (s *solver) Solve(ctx context.Context, games []game.Game) []game.Outcome {
	heaps := make([]int64, len(games))
	for i, g := range games {
		heaps[i] = g.(Game).Heap
	}
	outcomes := make([]game.Outcome, len(games))
	for i, end := range stones.Solve(ctx, games[0].(Game).Rule, heaps, s.limit) {
		verdict := model.Verdict{Answer: "CY", Winners: []int{2}}
		if end.FirstWins {
			verdict.Answer, verdict.Winners[0] = "SK", 1
		}
		outcomes[i] = game.Outcome{Result: model.Result{Verdict: verdict, Value: Result{verdict, end.WinningMoves, (*Cycle)(end.Cycle)}}, Err: end.Err}
	}
	return outcomes
}
