package game

import (
	"context"
	"strconv"

	"cairn/internal/solver/stones"
	"cairn/model"
)

// StonesType is the game "stones": two players take from one heap (Baekjoon 9655 and its family).
var StonesType = &Type{
	Name:      "stones",
	Version:   stones.Version,
	Grouped:   true,
	NewSolver: func(limit int64) Solver { return &stonesSolver{lineReader{Parse: parseStones}, limit} },
	Submitted: StonesGame{},
	Input:     model.StonesInput{},
	Result:    model.StonesResult{},
	Summary:   stonesSummary,
	Explain:   explainStones,
	Columns:   stonesColumns,
	Cells:     stonesCells,
}

// Stones is a heap under a rule.
type Stones struct {
	Heap int64
	Rule stones.Rule
}

// StonesGame describes a stone game as it is submitted in JSON.
type StonesGame struct {
	Game   string   `json:"game,omitempty" enum:"stones"`
	Name   string   `json:"name,omitempty" doc:"Kept in a batch only."`
	Stones Digits   `json:"stones" doc:"The heap, up to 10^18. Past 2^53, write it as a string."`
	Moves  MoveList `json:"moves,omitempty" doc:"By default 1 and 3, or those of the query."`
	Misere bool     `json:"misere,omitempty" doc:"Taking the last stone loses."`
}

// Type implements [Game].
func (Stones) Type() *Type { return StonesType }

// Describe implements [Game].
func (g Stones) Describe() any {
	return model.StonesInput{Stones: strconv.FormatInt(g.Heap, 10), Moves: g.Rule.Moves, Misere: g.Rule.Misere}
}

// Traits implements [Game].
func (g Stones) Traits() Traits { return ruleTraits(g.Rule) }

// Cost implements [Game].
func (g Stones) Cost() Cost { return ruleCost(g.Rule, g.Heap) }

// Group implements [Grouped]: all heaps of a rule share one pass.
func (g Stones) Group() string { return string(appendRule(nil, g.Rule)) }

type stonesSolver struct {
	lineReader
	limit int64
}

func (s *stonesSolver) Solve(ctx context.Context, games []Game) []Outcome {
	heaps := make([]int64, len(games))
	for i, g := range games {
		heaps[i] = g.(Stones).Heap
	}
	outcomes := make([]Outcome, len(games))
	for i, end := range stones.Solve(ctx, games[0].(Stones).Rule, heaps, s.limit) {
		verdict := StonesVerdict(end.FirstWins)
		result := model.StonesResult{Verdict: verdict, WinningMoves: end.WinningMoves, Cycle: (*model.Cycle)(end.Cycle)}
		outcomes[i] = Outcome{Result: model.Result{Verdict: verdict, Value: result}, Err: end.Err}
	}
	return outcomes
}
