package jobs

import (
	"fmt"
	"strings"

	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
)

// anyGame starts the skill that a slice of games needs.
const anyGame = "games"

// skill names the ability to solve a game at a version. A later version has it too.
func skill(name string, version int) string { return fmt.Sprintf("%s/%s/%d", anyGame, name, version) }

// shortSteps take a solver a few hundredths of a second.
const shortSteps = 5e7

// lengthOf judges by a game's cost how long it takes. Many steps prove nothing, since a cycle may cut them short.
func lengthOf(cost game.Cost) store.Length {
	switch {
	case cost.Time > queue.ShortTime:
		return store.Long
	case cost.Steps > shortSteps:
		return store.Unknown
	}
	return store.Short
}

// Noun returns a function that gives the word for one item of a skill.
func Noun(games game.Table) func(skill string) string {
	return func(skill string) string {
		if strings.HasPrefix(skill, anySweep+"/") {
			return "row"
		}
		if store.SolverOf(skill) != "" {
			return "input"
		}
		name, _, _ := strings.Cut(strings.TrimPrefix(skill, anyGame+"/"), "/")
		if t := games.Named(name); t != nil && t.Noun != "" {
			return t.Noun
		}
		return "game"
	}
}

// plan groups items into slices, by giving each the number of its slice. All items of a slice have one need,
// and a job that comes again joins the slice that already has it.
func plan(entries []entry) []store.NewItem {
	type slice struct {
		number int
		load   game.Load
	}
	items := make([]store.NewItem, len(entries))
	open := map[store.Need]*slice{} // the slice that is being filled for each need
	numbers := make(map[store.Hash]int, len(entries))
	for i, e := range entries {
		items[i] = e.NewItem
		if e.Job == nil {
			continue
		}
		number, repeat := numbers[e.Job.Hash]
		if !repeat {
			s := open[e.Need]
			if s == nil || !s.load.Plus(e.cost, e.bytes()).Fits(1) {
				s = &slice{number: i}
				open[e.Need] = s
			}
			s.load = s.load.Plus(e.cost, e.bytes())
			number = s.number
			numbers[e.Job.Hash] = number
		}
		items[i].SliceNumber = number
	}
	return items
}
