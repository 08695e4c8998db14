package stonegame

import (
	"fmt"

	"github.com/mattn/go-runewidth"

	"cairn/internal/game"
	"cairn/internal/model"
)

func summary(job model.Job) string {
	in := model.InputOf[Input](job)
	text := in.Stones + " stones, moves " + runewidth.Truncate(FormatMoves(in.Moves), 20, "…")
	if in.Misere {
		text += ", misere"
	}
	return text
}

func explain(job model.Job) []game.Fact {
	result := model.ResultOf[Result](job)
	facts := []game.Fact{{Name: "why", Text: why(result)}}
	if c := result.Cycle; c != nil {
		facts = append(facts, game.Fact{Name: "cycle", Text: fmt.Sprintf("from heap %d on, wins and losses repeat with period %d", c.Start, c.Period)})
	}
	return facts
}

func why(result Result) string {
	switch {
	case len(result.WinningMoves) > 0:
		return "winning moves: " + FormatMoves(result.WinningMoves) + "; each leaves player 2 a losing heap"
	case result.Winners[0] == 1:
		return "player 1 has no legal move, which wins under misere"
	}
	return "no winning move: whatever player 1 may take, player 2 wins"
}

var columns = []string{"stones", "moves", "misere", "winning_moves", "cycle_start", "cycle_period"}

func cells(job model.Job) map[string]any {
	in, result := model.InputOf[Input](job), model.ResultOf[Result](job)
	values := map[string]any{"stones": game.Digits(in.Stones), "moves": in.Moves, "misere": in.Misere, "winning_moves": result.WinningMoves}
	if c := result.Cycle; c != nil {
		values["cycle_start"], values["cycle_period"] = c.Start, c.Period
	}
	return values
}
