package game

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cairn/internal/solver/stones"
	"cairn/model"
)

func heapsSummary(job model.Job) string {
	in := model.InputOf[model.HeapsInput](job)
	subject := Counted(len(in.Heaps), "heap")
	if len(in.Heaps) <= 5 {
		subject = "heaps " + abridge(in.Heaps, 24)
	}
	return subject + ", " + describeRule(in.Moves, in.Misere)
}

func explainHeaps(job model.Job) []Fact {
	in, result := model.InputOf[model.HeapsInput](job), model.ResultOf[model.HeapsResult](job)
	values := abridge(result.NimValues, 40)
	sum := fmt.Sprintf("%d, the exclusive or of the heaps' nim values, %s", result.NimValue, values)
	facts := []Fact{{Name: "why", Text: whyHeaps(in, result)}, {Name: "nim sum", Text: sum}}
	if in.Misere {
		facts = append(facts, Fact{Name: "misere", Text: explainMisereNim(in.Heaps)})
	}
	if in.AnyMove {
		return facts
	}
	if c := result.NimCycle; c != nil {
		text := fmt.Sprintf("from heap %d on, nim values repeat with period %d", c.Start, c.Period)
		facts = append(facts, Fact{Name: "cycle", Text: text})
	}
	return append(facts, drawNimValues(in.Moves, result.NimCycle)...)
}

// explainMisereNim says what the nim sum means under misere play, where it can mean the opposite.
func explainMisereNim(heaps []int64) string {
	if slices.Max(heaps) <= 1 {
		return "no heap has more than one stone, so the usual rule is reversed: " +
			"player 1 wins just when the nim sum is 0"
	}
	return "some heap has more than one stone, so the usual rule holds: player 1 loses just when the nim sum is 0"
}

func whyHeaps(in model.HeapsInput, result model.HeapsResult) string {
	takes := result.WinningTakes
	switch {
	case len(takes) == 0 && result.Winners[0] == 1:
		return "player 1 has no legal move, which wins under misere"
	case len(takes) == 0 && in.Misere:
		return "no winning move: whatever player 1 may take, player 2 can leave them the last stone"
	case len(takes) == 0:
		return "no winning move: the nim sum is 0, and whatever player 1 may take, player 2 can make it 0 again"
	}
	first := takes[0]
	text := fmt.Sprintf("take %d from the heap of %d, which leaves player 2 no winning move", first.Take, first.Heap)
	switch others := len(takes) - 1; {
	case len(takes) == stones.MaxListed:
		text += fmt.Sprintf("; at least %d other takes win too", others)
	case others > 0:
		text += "; or take " + listTakes(takes[1:min(len(takes), 4)], ", or ")
		if others > 3 {
			text += "; and " + Counted(others-3, "other take")
		}
	}
	return text
}

func listTakes(takes []model.Take, separator string) string {
	texts := make([]string, len(takes))
	for i, t := range takes {
		texts[i] = fmt.Sprintf("%d from %d", t.Take, t.Heap)
	}
	return strings.Join(texts, separator)
}

// drawNimValues lays out the nim values of the first heaps in rows, with brackets around the first period.
func drawNimValues(moves []int64, c *model.Cycle) []Fact {
	const perRow, most = 20, 200
	heaps := int64(2 * perRow)
	caption := "the nim values of the first heaps"
	if c == nil {
		c = &model.Cycle{Start: most} // No heap that is shown gets a bracket.
	} else {
		heaps = min(c.Start+c.Period+perRow, most) / perRow * perRow
		if c.Start+c.Period <= most {
			caption += "; the part in brackets repeats"
		} else if c.Start < most {
			caption += "; the cycle starts at the bracket, and ends beyond them"
		}
	}
	values, _ := stones.NimValues(context.Background(), moves, heaps) // Only a cancel could make it fail.
	facts := []Fact{{Name: "values", Text: caption}}
	for from := int64(0); from < heaps; from += perRow {
		var row strings.Builder
		for heap := from; heap < from+perRow; heap++ {
			after := " "
			if heap == c.Start+c.Period-1 {
				after = "]"
			}
			cell := strconv.Itoa(int(values[heap])) + after
			if heap == c.Start {
				cell = "[" + cell
			}
			fmt.Fprintf(&row, "%4s", cell)
		}
		name := fmt.Sprintf("%3d-%d", from, from+perRow-1)
		facts = append(facts, Fact{Name: name, Text: strings.TrimRight(row.String(), " ")})
	}
	return facts
}

var heapsColumns = []string{
	"heaps",
	"moves",
	"misere",
	"nim_value",
	"nim_values",
	"winning_takes",
	"nim_cycle_start",
	"nim_cycle_period",
}

func heapsCells(job model.Job) map[string]any {
	in, result := model.InputOf[model.HeapsInput](job), model.ResultOf[model.HeapsResult](job)
	values := map[string]any{"heaps": in.Heaps, "moves": in.Moves, "misere": in.Misere}
	if in.AnyMove {
		values["moves"] = FormatMoves(AnyMove)
	}
	if job.Result != nil {
		values["nim_value"] = result.NimValue
		values["nim_values"] = result.NimValues
		values["winning_takes"] = listTakes(result.WinningTakes, "; ")
	}
	if c := result.NimCycle; c != nil {
		values["nim_cycle_start"], values["nim_cycle_period"] = c.Start, c.Period
	}
	return values
}
