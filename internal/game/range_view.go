package game

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"

	"cairn/model"
)

func rangeSummary(job model.Job) string {
	in := model.InputOf[model.RangeInput](job)
	return fmt.Sprintf("each heap from %d to %d, %s", in.From, in.To, describeRule(in.Moves, in.Misere))
}

func explainRange(job model.Job) []Fact {
	in, result := model.InputOf[model.RangeInput](job), model.ResultOf[model.RangeResult](job)
	losses, _ := strconv.ParseInt(result.Answer, 10, 64) // The solver always writes a number.
	heaps := int64(in.To - in.From + 1)
	percent := 100 * float64(losses) / float64(heaps)
	why := fmt.Sprintf("player 2 wins %s of the %s (%.3g%%), and player 1 the other %s",
		humanize.Comma(losses), Counted(heaps, "heap"), percent, humanize.Comma(heaps-losses))
	facts := []Fact{{Name: "why", Text: why}}
	if losses > 0 {
		facts = append(facts, Fact{Name: "losses", Text: "player 1 loses with " + abridge(result.FirstLosses, 70)})
	}
	return append(facts, explainCycle(result.Cycle)...)
}

var rangeColumns = []string{"from", "to", "moves", "misere", "first_losses", "cycle_start", "cycle_period"}

func rangeCells(job model.Job) map[string]any {
	in, result := model.InputOf[model.RangeInput](job), model.ResultOf[model.RangeResult](job)
	values := map[string]any{
		"from":         in.From,
		"to":           in.To,
		"moves":        in.Moves,
		"misere":       in.Misere,
		"answer":       Digits(result.Answer),
		"first_losses": result.FirstLosses,
	}
	if c := result.Cycle; c != nil {
		values["cycle_start"], values["cycle_period"] = c.Start, c.Period
	}
	return values
}
