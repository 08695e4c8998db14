// Package rangegame is the game "range": how many of a range of heaps does the second player win (Baekjoon 9662)?
package rangegame

import (
	"bytes"
	"context"
	"strconv"
	"time"

	"cairn/internal/game"
	"cairn/internal/games/stonegame"
	"cairn/internal/model"
	"cairn/internal/solver/stones"
)

// Type is the game's entry in the table.
var Type = &game.Type{
	Name:      "range",
	Noun:      "range",
	Version:   1,
	Grouped:   true,
	NewSolver: func(limit int64) game.Solver { return &solver{stonegame.LineReader{Parse: parse}, limit} },
	Submitted: RangeGame{},
	Input:     Input{},
	Result:    Result{},
	Summary:   summary,
	Explain:   explain,
	Columns:   columns,
	Cells:     cells,
}

// Game is a range of heaps under a rule.
type Game struct {
	stones.Range
	Rule stones.Rule
}

// RangeGame describes a range as it is submitted in JSON.
type RangeGame struct {
	Game   string        `json:"game,omitempty" enum:"range"`
	Name   string        `json:"name,omitempty" doc:"Kept in a batch only."`
	From   game.Digits   `json:"from" doc:"The first heap. Past 2^53, write it as a string."`
	To     game.Digits   `json:"to" doc:"The last heap, up to 10^18."`
	Moves  game.MoveList `json:"moves,omitempty" doc:"By default 1 and 3, or those of the query."`
	Misere bool          `json:"misere,omitempty" doc:"Taking the last stone loses."`
}

// Input describes a range.
type Input struct {
	From   game.LongNumber `json:"from"`
	To     game.LongNumber `json:"to"`
	Moves  []int64         `json:"moves"`
	Misere bool            `json:"misere"`
}

// Result counts the heaps that the second player wins. It has no winner.
type Result struct {
	model.Verdict
	FirstLosses game.LongNumbers `json:"first_losses" doc:"The first 100 heaps of a range that the second player wins."`
	Cycle       *stonegame.Cycle `json:"cycle,omitempty" doc:"May be absent when the heap was reached directly."`
}

// Type implements [game.Game].
func (Game) Type() *game.Type { return Type }

// AppendText implements [game.Game].
func (g Game) AppendText(text []byte) []byte {
	return stonegame.AppendRule(
		strconv.AppendInt(append(strconv.AppendInt(text, g.From, 10), ".."...), g.To, 10),
		g.Rule,
	)
}

func parse(subject []byte, rule stones.Rule) (game.Game, bool) {
	ends, ok := stonegame.ParseHeaps(bytes.Replace(subject, []byte(".."), []byte(","), 1))
	if !ok || len(ends) != 2 {
		return nil, false
	}
	return Game{stones.Range{From: ends[0], To: ends[1]}, rule}, len(rule.Moves) > 0
}

// Describe implements [game.Game].
func (g Game) Describe() any {
	return Input{game.LongNumber(g.From), game.LongNumber(g.To), g.Rule.Moves, g.Rule.Misere}
}

// Traits implements [game.Game].
func (g Game) Traits() model.Traits { return stonegame.RuleTraits(g.Rule) }

// Cost implements [game.Game]. The time also stands for the size of the result.
func (g Game) Cost() game.Cost {
	cost := stonegame.RuleCost(g.Rule, g.To)
	cost.Time += stones.MaxListed * time.Microsecond
	return cost
}

// Group implements [game.Grouped]: all ranges of a rule share one pass.
func (g Game) Group() string { return string(stonegame.AppendRule(nil, g.Rule)) }

type solver struct {
	stonegame.LineReader
	limit int64
}

func (s *solver) Solve(ctx context.Context, games []game.Game) []game.Outcome {
	ranges := make([]stones.Range, len(games))
	for i, g := range games {
		ranges[i] = g.(Game).Range
	}
	outcomes := make([]game.Outcome, len(games))
	for i, count := range stones.CountLosses(ctx, games[0].(Game).Rule, ranges, s.limit) {
		verdict := model.Verdict{Answer: strconv.FormatInt(count.Losses, 10), Winners: []int{}}
		outcomes[i] = game.Outcome{
			Result: model.Result{
				Verdict: verdict,
				Value:   Result{verdict, count.First, (*stonegame.Cycle)(count.Cycle)},
			},
			Err: count.Err,
		}
	}
	return outcomes
}
