package game

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"cairn/model"
)

func stonesSummary(job model.Job) string {
	in := model.InputOf[model.StonesInput](job)
	noun := " stones, "
	if in.Stones == "1" {
		noun = " stone, "
	}
	return in.Stones + noun + describeRule(in.Moves, in.Misere)
}

// describeRule says a rule in a few words.
func describeRule(moves []int64, misere bool) string {
	text := "moves " + runewidth.Truncate(FormatMoves(moves), 20, "…")
	if misere {
		text += ", misere"
	}
	return text
}

// abridge lists as many of the numbers as fit in a width, and at least the first.
func abridge(numbers []int64, width int) string {
	text := string(AppendNumbers(nil, ',', numbers[:min(len(numbers), width)]...))
	if len(numbers) > 1 && len(text) > width {
		return text[:max(strings.LastIndexByte(text[:width], ','), strings.IndexByte(text, ','))] + ",…"
	}
	return text
}

func explainStones(job model.Job) []Fact {
	result := model.ResultOf[model.StonesResult](job)
	return append([]Fact{{Name: "why", Text: whyStones(result)}}, explainCycle(result.Cycle)...)
}

// explainCycle says a cycle of wins and losses in words, if there is one.
func explainCycle(c *model.Cycle) []Fact {
	if c == nil {
		return nil
	}
	text := fmt.Sprintf("from heap %d on, wins and losses repeat with period %d", c.Start, c.Period)
	return []Fact{{Name: "cycle", Text: text}}
}

func whyStones(result model.StonesResult) string {
	switch {
	case len(result.WinningMoves) > 0:
		return "winning moves: " + FormatMoves(result.WinningMoves) + "; each leaves player 2 a losing heap"
	case result.Winners[0] == 1:
		return "player 1 has no legal move, which wins under misere"
	}
	return "no winning move: whatever player 1 may take, player 2 wins"
}

var stonesColumns = []string{"stones", "moves", "misere", "winning_moves", "cycle_start", "cycle_period"}

func stonesCells(job model.Job) map[string]any {
	in, result := model.InputOf[model.StonesInput](job), model.ResultOf[model.StonesResult](job)
	values := map[string]any{
		"stones":        Digits(in.Stones),
		"moves":         in.Moves,
		"misere":        in.Misere,
		"winning_moves": result.WinningMoves,
	}
	if c := result.Cycle; c != nil {
		values["cycle_start"], values["cycle_period"] = c.Start, c.Period
	}
	return values
}
