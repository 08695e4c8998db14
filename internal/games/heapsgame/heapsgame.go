// Package heapsgame is the game "heaps": a move takes stones from one of several heaps (POJ 2960, CSES 1098 and 1730).
package heapsgame

import (
	"bytes"
	"context"
	"time"

	"cairn/internal/game"
	"cairn/internal/games/stonegame"
	"cairn/internal/model"
	"cairn/internal/solver/stones"
)

// Type is the game's entry in the table.
var Type = &game.Type{
	Name:      "heaps",
	Version:   1,
	Grouped:   true,
	NewSolver: func(limit int64) game.Solver { return &solver{stonegame.LineReader{Parse: parse}, limit} },
	Submitted: HeapsGame{},
	Input:     Input{},
	Result:    Result{},
	Summary:   summary,
	Explain:   explain,
	Columns:   columns,
	Cells:     cells,
}

// MaxHeaps is the most that one game has.
const MaxHeaps = 200_000

// Game is ascending heaps under a rule. Only Nim may be misere.
type Game struct {
	Heaps []int64
	Rule  stones.Rule
}

// HeapsGame describes a game of several heaps as it is submitted in JSON.
type HeapsGame struct {
	Game   string        `json:"game,omitempty" enum:"heaps"`
	Name   string        `json:"name,omitempty" doc:"Kept in a batch only."`
	Heaps  []game.Digits `json:"heaps" minItems:"1" maxItems:"200000" doc:"Each up to 10^18. Past 2^53, write it as a string."`
	Moves  game.MoveList `json:"moves,omitempty" doc:"By default 1 and 3, or those of the query. The text any makes it Nim."`
	Misere bool          `json:"misere,omitempty" doc:"Taking the last stone loses. For Nim only."`
}

// Input describes a game of several heaps.
type Input struct {
	Heaps   game.LongNumbers `json:"heaps" doc:"Ascending."`
	Moves   []int64          `json:"moves,omitempty"`
	AnyMove bool             `json:"any_move,omitempty" doc:"Nim, which has no list of moves."`
	Misere  bool             `json:"misere"`
}

// Result is how a game of several heaps ends.
type Result struct {
	model.Verdict
	NimValue     game.LongNumber  `json:"nim_value" doc:"The exclusive or of the heaps' values."`
	NimValues    game.LongNumbers `json:"nim_values" doc:"In the order of the input's heaps."`
	WinningTakes []Take           `json:"winning_takes" doc:"Distinct and ascending; the first 100."`
	NimCycle     *stonegame.Cycle `json:"nim_cycle,omitempty" doc:"Of the nim values. May be absent when the heaps were reached directly."`
}

// Take is a first move that wins.
type Take struct {
	Heap game.LongNumber `json:"heap"`
	Take game.LongNumber `json:"take"`
}

// Type implements [game.Game].
func (Game) Type() *game.Type { return Type }

const prefix = "heaps="

// AppendText implements [game.Game].
func (g Game) AppendText(text []byte) []byte {
	return stonegame.AppendRule(game.AppendNumbers(append(text, prefix...), ',', g.Heaps...), g.Rule)
}

func parse(subject []byte, rule stones.Rule) (game.Game, bool) {
	heaps, ok := stonegame.ParseHeaps(bytes.TrimPrefix(subject, []byte(prefix)))
	return Game{heaps, rule}, ok && len(heaps) <= MaxHeaps && (!rule.Misere || len(rule.Moves) == 0)
}

// Describe implements [game.Game].
func (g Game) Describe() any {
	return Input{g.Heaps, g.Rule.Moves, len(g.Rule.Moves) == 0, g.Rule.Misere}
}

// Traits implements [game.Game].
func (g Game) Traits() model.Traits { return stonegame.RuleTraits(g.Rule) }

// Of the bytes that each heap takes in a worker, its texts have the most, and the solver the rest.
const heapBytes, solverBytes = 128, 32

// Cost implements [game.Game]. The time also stands for the size of the result.
func (g Game) Cost() game.Cost {
	cost := stonegame.RuleCost(g.Rule, g.Heaps[len(g.Heaps)-1])
	cost.Time += time.Duration(len(g.Heaps)+min(len(g.Heaps)*len(g.Rule.Moves), stones.MaxListed)) * time.Microsecond
	cost.Memory = int64(len(g.Heaps)) * heapBytes
	return cost
}

// Group implements [game.Grouped]: all games of a rule share one pass.
func (g Game) Group() string { return string(stonegame.AppendRule(nil, g.Rule)) }

type solver struct {
	stonegame.LineReader
	limit int64
}

func (s *solver) Solve(ctx context.Context, games []game.Game) []game.Outcome {
	rule, heaps := games[0].(Game).Rule, make([][]int64, len(games))
	var taken int64
	for i, g := range games {
		heaps[i] = g.(Game).Heaps
		taken += int64(len(heaps[i])) * solverBytes
	}
	outcomes := make([]game.Outcome, len(games))
	if len(rule.Moves) == 0 {
		for i := range games {
			outcomes[i] = outcome(stones.SolveNim(heaps[i], rule.Misere))
		}
		return outcomes
	}
	for i, end := range stones.SolveHeaps(ctx, rule.Moves, heaps, s.limit-taken) {
		if short := game.Shortfall(end.Err); short != nil {
			short.Need += taken
		}
		outcomes[i] = outcome(end)
	}
	return outcomes
}

func outcome(end stones.Position) game.Outcome {
	result := Result{
		stonegame.Verdict(end.FirstWins),
		game.LongNumber(end.Sum),
		end.Values,
		make([]Take, len(end.Takes)),
		(*stonegame.Cycle)(end.Cycle),
	}
	for i, take := range end.Takes {
		result.WinningTakes[i] = Take{game.LongNumber(take.Heap), game.LongNumber(take.Stones)}
	}
	return game.Outcome{Result: model.Result{Verdict: result.Verdict, Value: result}, Err: end.Err}
}
