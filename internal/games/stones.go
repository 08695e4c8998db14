package games

import (
	"context"
	"strconv"
	"time"

	"cairn/internal/input"
	"cairn/internal/model"
	"cairn/internal/solver/expansion"
	"cairn/internal/solver/stones"
)

var stonesKind = kind{
	version: stones.Version,
	describe: func(g input.Game) model.Input {
		return model.Input{Stones: strconv.FormatInt(g.Heap, 10), Moves: g.Rule.Moves, Misere: new(g.Rule.Misere)}
	},
	traits: func(g input.Game) model.Traits {
		return model.Traits{Game: g.Kind, Moves: g.Rule.Moves, Misere: g.Rule.Misere}
	},
	// What a rule costs shows only in solving it. Counting its moves at least
	// bounds the size of the inputs and results that travel together.
	estimate: func(g input.Game) Estimate {
		return Estimate{Time: time.Duration(len(g.Rule.Moves)) * 2 * time.Microsecond}
	},
	group: func(g input.Game) string { return string(input.AppendRule(nil, g.Rule)) },
	solve: solveHeaps,
}

func solveHeaps(ctx context.Context, s *Solver, games []input.Game) []Outcome {
	s.board = expansion.Board{Limit: s.limit} // an earlier board's buffers are part of the limit
	heaps := make([]int64, len(games))
	for i, g := range games {
		heaps[i] = g.Heap
	}
	outcomes := make([]Outcome, len(games))
	for i, verdict := range stones.Solve(ctx, games[0].Rule, heaps, s.limit) {
		result := model.Result{Answer: "CY", Winners: []int{2}, WinningMoves: verdict.WinningMoves, Cycle: (*model.Cycle)(verdict.Cycle)}
		if verdict.FirstWins {
			result.Answer, result.Winners[0] = "SK", 1
		}
		outcomes[i] = Outcome{result, verdict.Err}
	}
	return outcomes
}
