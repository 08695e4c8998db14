package games

import (
	"context"
	"slices"
	"strconv"
	"time"

	"cairn/internal/input"
	"cairn/internal/model"
	"cairn/internal/solver/expansion"
)

var expansionKind = kind{
	version: expansion.Version,
	describe: func(g input.Game) model.Input {
		return model.Input{Rows: g.Board.Rows, Cols: g.Board.Cols, Speeds: slices.Clone(g.Board.Speeds)}
	},
	traits: func(g input.Game) model.Traits {
		return model.Traits{Game: g.Kind, Players: len(g.Board.Speeds), Cells: g.Board.Cells()}
	},
	estimate: func(g input.Game) Estimate {
		const perCell = 6 * time.Nanosecond // a maze; most boards take half
		return Estimate{Memory: expansion.Estimate(g.Board, g.Castles), Time: time.Duration(g.Board.Cells()) * perCell}
	},
	solve: solveBoard,
}

func solveBoard(ctx context.Context, s *Solver, _ []input.Game) []Outcome {
	end, err := s.board.Solve(ctx)
	if err != nil {
		return []Outcome{{Err: err}}
	}
	answer := make([]byte, 0, 64)
	for _, cells := range end.Territories {
		answer = append(strconv.AppendInt(answer, cells, 10), ' ')
	}
	return []Outcome{{Result: model.Result{
		Answer: string(answer[:len(answer)-1]), Winners: end.Winners(), Territories: end.Territories, Unclaimed: new(end.Unclaimed),
	}}}
}
