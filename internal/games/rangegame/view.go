package rangegame

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/games/stonegame"
	"cairn/internal/model"
)

func summary(job model.Job) string {
	in := model.InputOf[Input](job)
	return fmt.Sprintf("each heap from %d to %d, %s", in.From, in.To, stonegame.DescribeRule(in.Moves, in.Misere))
}

func explain(job model.Job) []game.Fact {
	in, result := model.InputOf[Input](job), model.ResultOf[Result](job)
	losses, _ := strconv.ParseInt(result.Answer, 10, 64) // the solver wrote it
	heaps := int64(in.To - in.From + 1)
	facts := []game.Fact{
		{Name: "why", Text: fmt.Sprintf(
			"player 2 wins %s of the %s (%.3g%%), and player 1 the other %s",
			humanize.Comma(
				losses,
			),
			game.Counted(heaps, "heap"),
			100*float64(losses)/float64(heaps),
			humanize.Comma(heaps-losses),
		)},
	}
	if losses > 0 {
		facts = append(
			facts,
			game.Fact{Name: "losses", Text: "player 1 loses with " + stonegame.Abridge(result.FirstLosses, 70)},
		)
	}
	return append(facts, result.Cycle.Explain()...)
}

var columns = []string{"from", "to", "moves", "misere", "first_losses", "cycle_start", "cycle_period"}

func cells(job model.Job) map[string]any {
	in, result := model.InputOf[Input](job), model.ResultOf[Result](job)
	values := map[string]any{
		"from":         in.From,
		"to":           in.To,
		"moves":        in.Moves,
		"misere":       in.Misere,
		"answer":       game.Digits(result.Answer),
		"first_losses": result.FirstLosses,
	}
	if c := result.Cycle; c != nil {
		values["cycle_start"], values["cycle_period"] = c.Start, c.Period
	}
	return values
}
