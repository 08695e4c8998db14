// Package stonegame is the game "stones": two players take from one heap (Baekjoon 9655 and its family).
package stonegame

import (
	"context"
	"strconv"

	"cairn/internal/game"
	"cairn/internal/model"
	"cairn/internal/solver/stones"
)

// Type is the game's entry in the table.
var Type = &game.Type{
	Name:      "stones",
	Version:   stones.Version,
	Grouped:   true,
	NewSolver: func(limit int64) game.Solver { return &solver{LineReader{Parse: parse}, limit} },
	Submitted: StonesGame{},
	Input:     Input{},
	Result:    Result{},
	Summary:   summary,
	Explain:   explain,
	Columns:   columns,
	Cells:     cells,
}

// Game is a heap under a rule.
type Game struct {
	Heap int64
	Rule stones.Rule
}

// StonesGame describes a stone game as it is submitted in JSON.
type StonesGame struct {
	Game   string        `json:"game,omitempty" enum:"stones"`
	Name   string        `json:"name,omitempty" doc:"Kept in a batch only."`
	Stones game.Digits   `json:"stones" doc:"The heap, up to 10^18. Past 2^53, write it as a string."`
	Moves  game.MoveList `json:"moves,omitempty" doc:"By default 1 and 3, or those of the query."`
	Misere bool          `json:"misere,omitempty" doc:"Taking the last stone loses."`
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

// Type implements [game.Game].
func (Game) Type() *game.Type { return Type }

// Describe implements [game.Game].
func (g Game) Describe() any {
	return Input{strconv.FormatInt(g.Heap, 10), g.Rule.Moves, g.Rule.Misere}
}

// Traits implements [game.Game].
func (g Game) Traits() model.Traits { return RuleTraits(g.Rule) }

// Cost implements [game.Game].
func (g Game) Cost() game.Cost { return RuleCost(g.Rule, g.Heap) }

// Group implements [game.Grouped]: all heaps of a rule share one pass.
func (g Game) Group() string { return string(AppendRule(nil, g.Rule)) }

type solver struct {
	LineReader
	limit int64
}

func (s *solver) Solve(ctx context.Context, games []game.Game) []game.Outcome {
	heaps := make([]int64, len(games))
	for i, g := range games {
		heaps[i] = g.(Game).Heap
	}
	outcomes := make([]game.Outcome, len(games))
	for i, end := range stones.Solve(ctx, games[0].(Game).Rule, heaps, s.limit) {
		verdict := Verdict(end.FirstWins)
		outcomes[i] = game.Outcome{
			Result: model.Result{Verdict: verdict, Value: Result{verdict, end.WinningMoves, (*Cycle)(end.Cycle)}},
			Err:    end.Err,
		}
	}
	return outcomes
}
