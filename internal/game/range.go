package game

import (
	"bytes"
	"context"
	"strconv"
	"time"

	"cairn/internal/solver/stones"
	"cairn/model"
)

// RangeType is the game "range": how many of a range of heaps does the second player win (Baekjoon 9662)?
var RangeType = &Type{
	Name:      "range",
	Noun:      "range",
	Version:   1,
	Grouped:   true,
	NewSolver: func(limit int64) Solver { return &rangeSolver{lineReader{Parse: parseRange}, limit} },
	Submitted: RangeGame{},
	Input:     model.RangeInput{},
	Result:    model.RangeResult{},
	Summary:   rangeSummary,
	Explain:   explainRange,
	Columns:   rangeColumns,
	Cells:     rangeCells,
}

// Range is a range of heaps under a rule.
type Range struct {
	stones.Range
	Rule stones.Rule
}

// RangeGame describes a range as it is submitted in JSON.
type RangeGame struct {
	Game   string   `json:"game,omitempty" enum:"range"`
	Name   string   `json:"name,omitempty" doc:"Kept in a batch only."`
	From   Digits   `json:"from" doc:"The first heap. Past 2^53, write it as a string."`
	To     Digits   `json:"to" doc:"The last heap, up to 10^18."`
	Moves  MoveList `json:"moves,omitempty" doc:"By default 1 and 3, or those of the query."`
	Misere bool     `json:"misere,omitempty" doc:"Taking the last stone loses."`
}

// Type implements [Game].
func (Range) Type() *Type { return RangeType }

// AppendText implements [Game].
func (g Range) AppendText(text []byte) []byte {
	text = strconv.AppendInt(text, g.From, 10)
	text = append(text, ".."...)
	text = strconv.AppendInt(text, g.To, 10)
	return appendRule(text, g.Rule)
}

func parseRange(subject []byte, rule stones.Rule) (Game, bool) {
	ends, ok := parseHeapList(bytes.Replace(subject, []byte(".."), []byte(","), 1))
	if !ok || len(ends) != 2 {
		return nil, false
	}
	return Range{stones.Range{From: ends[0], To: ends[1]}, rule}, len(rule.Moves) > 0
}

// Describe implements [Game].
func (g Range) Describe() any {
	return model.RangeInput{
		From:   model.LongNumber(g.From),
		To:     model.LongNumber(g.To),
		Moves:  g.Rule.Moves,
		Misere: g.Rule.Misere,
	}
}

// Traits implements [Game].
func (g Range) Traits() Traits { return ruleTraits(g.Rule) }

// Cost implements [Game]. The time allows for the size of the result, to bound the results of a slice.
func (g Range) Cost() Cost {
	cost := ruleCost(g.Rule, g.To)
	cost.Time += stones.MaxListed * time.Microsecond
	return cost
}

// Group implements [Grouped]: all ranges of a rule share one pass.
func (g Range) Group() string { return string(appendRule(nil, g.Rule)) }

type rangeSolver struct {
	lineReader
	limit int64
}

func (s *rangeSolver) Solve(ctx context.Context, games []Game) []Outcome {
	ranges := make([]stones.Range, len(games))
	for i, g := range games {
		ranges[i] = g.(Range).Range
	}
	outcomes := make([]Outcome, len(games))
	for i, count := range stones.CountLosses(ctx, games[0].(Range).Rule, ranges, s.limit) {
		verdict := model.Verdict{Answer: strconv.FormatInt(count.Losses, 10), Winners: []int{}}
		result := model.RangeResult{Verdict: verdict, FirstLosses: count.First, Cycle: (*model.Cycle)(count.Cycle)}
		outcomes[i] = Outcome{Result: model.Result{Verdict: verdict, Value: result}, Err: count.Err}
	}
	return outcomes
}
