package game

import (
	"bytes"
	"context"
	"time"

	"cairn/internal/solver/stones"
	"cairn/model"
)

// HeapsType is the game "heaps": a move takes stones from one of several heaps (POJ 2960, CSES 1098 and 1730).
var HeapsType = &Type{
	Name:      "heaps",
	Version:   1,
	Grouped:   true,
	NewSolver: func(limit int64) Solver { return &heapsSolver{lineReader{Parse: parseHeaps}, limit} },
	Submitted: HeapsGame{},
	Input:     model.HeapsInput{},
	Result:    model.HeapsResult{},
	Summary:   heapsSummary,
	Explain:   explainHeaps,
	Columns:   heapsColumns,
	Cells:     heapsCells,
}

// MaxHeaps is the most heaps that one game may have.
const MaxHeaps = 200_000

// Heaps is a game of several heaps, in ascending order, under a rule. Only Nim may be misere.
type Heaps struct {
	Heaps []int64
	Rule  stones.Rule
}

// HeapsGame describes a game of several heaps as it is submitted in JSON.
type HeapsGame struct {
	Game   string   `json:"game,omitempty" enum:"heaps"`
	Name   string   `json:"name,omitempty" doc:"Kept in a batch only."`
	Heaps  []Digits `json:"heaps" minItems:"1" maxItems:"200000" doc:"Each up to 10^18. Past 2^53, write it as a string."`
	Moves  MoveList `json:"moves,omitempty" doc:"By default 1 and 3, or those of the query. The text any makes it Nim."`
	Misere bool     `json:"misere,omitempty" doc:"Taking the last stone loses. For Nim only."`
}

// Type implements [Game].
func (Heaps) Type() *Type { return HeapsType }

const heapsPrefix = "heaps="

// AppendText implements [Game].
func (g Heaps) AppendText(text []byte) []byte {
	return appendRule(AppendNumbers(append(text, heapsPrefix...), ',', g.Heaps...), g.Rule)
}

func parseHeaps(subject []byte, rule stones.Rule) (Game, bool) {
	heaps, ok := parseHeapList(bytes.TrimPrefix(subject, []byte(heapsPrefix)))
	return Heaps{heaps, rule}, ok && len(heaps) <= MaxHeaps && (!rule.Misere || len(rule.Moves) == 0)
}

// Describe implements [Game].
func (g Heaps) Describe() any {
	return model.HeapsInput{Heaps: g.Heaps, Moves: g.Rule.Moves, AnyMove: len(g.Rule.Moves) == 0, Misere: g.Rule.Misere}
}

// Traits implements [Game].
func (g Heaps) Traits() Traits { return ruleTraits(g.Rule) }

// Each heap takes heapBytes in a worker. Of those, solverBytes are the solver's, and its texts take the rest.
const (
	heapBytes   = 128
	solverBytes = 32
)

// Cost implements [Game]. The time grows with the size of the result, to bound the results of a slice.
func (g Heaps) Cost() Cost {
	cost := ruleCost(g.Rule, g.Heaps[len(g.Heaps)-1])
	cost.Time += time.Duration(len(g.Heaps)+min(len(g.Heaps)*len(g.Rule.Moves), stones.MaxListed)) * time.Microsecond
	cost.Memory = int64(len(g.Heaps)) * heapBytes
	return cost
}

// Group implements [Grouped]: all games of a rule share one pass.
func (g Heaps) Group() string { return string(appendRule(nil, g.Rule)) }

type heapsSolver struct {
	lineReader
	limit int64
}

func (s *heapsSolver) Solve(ctx context.Context, games []Game) []Outcome {
	rule := games[0].(Heaps).Rule
	heaps := make([][]int64, len(games))
	var taken int64
	for i, g := range games {
		heaps[i] = g.(Heaps).Heaps
		taken += int64(len(heaps[i])) * solverBytes
	}
	outcomes := make([]Outcome, len(games))
	if len(rule.Moves) == 0 {
		for i := range games {
			outcomes[i] = heapsOutcome(stones.SolveNim(heaps[i], rule.Misere))
		}
		return outcomes
	}
	for i, end := range stones.SolveHeaps(ctx, rule.Moves, heaps, s.limit-taken) {
		if short := Shortfall(end.Err); short != nil {
			short.Need += taken
		}
		outcomes[i] = heapsOutcome(end)
	}
	return outcomes
}

func heapsOutcome(end stones.Position) Outcome {
	result := model.HeapsResult{
		Verdict:      StonesVerdict(end.FirstWins),
		NimValue:     model.LongNumber(end.Sum),
		NimValues:    end.Values,
		WinningTakes: make([]model.Take, len(end.Takes)),
		NimCycle:     (*model.Cycle)(end.Cycle),
	}
	for i, take := range end.Takes {
		result.WinningTakes[i] = model.Take{Heap: model.LongNumber(take.Heap), Take: model.LongNumber(take.Stones)}
	}
	return Outcome{Result: model.Result{Verdict: result.Verdict, Value: result}, Err: end.Err}
}
