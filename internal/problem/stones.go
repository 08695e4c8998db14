package problem

import (
	"context"
	"math"
	"slices"

	"cairn/internal/game"
	"cairn/internal/solver/stones"
	"cairn/model"
)

// stoneFamily is a problem on stones.
type stoneFamily struct {
	layout layout
	limits limits

	// The moves are these, or else the powers of a number, or else in the input.
	moves    []int64
	powersOf int64
	misere   bool

	words [2]string // for a win of the first player, and of the second
}

// limits bound the input of a stone problem. Every number is at least 1, except as emptyHeaps says.
type limits struct {
	// These are the most cases in an input, games in a case, heaps in a game, and moves in a case.
	// Each is zero if the layout has no such count.
	cases, games, heaps, moves int64
	allHeaps                   int64 // the most heaps in a whole input; zero for no limit
	heap, move                 int64 // the largest of each

	emptyHeaps   bool // a heap may be 0
	movesAscend  bool // and so none repeats
	movesHoldOne bool // 1 is always among them
	movesFitHeap bool // none is larger than the heap
}

// unstated stands for a limit that the judge does not give.
const unstated = math.MaxInt32

func (l limits) leastHeap() int64 {
	if l.emptyHeaps {
		return 0
	}
	return 1
}

// game returns the game on some heaps. The moves are those that the input gives, if it gives any.
func (f *stoneFamily) game(heaps, moves []int64) game.Grouped {
	rule := stones.Rule{Moves: f.moves, Misere: f.misere}
	if f.powersOf > 0 {
		rule.Moves = f.powersUpTo(max(heaps[0], f.limits.heap))
	} else if f.moves == nil {
		rule.Moves = slices.Compact(sorted(moves))
	}
	switch f.layout.of {
	case game.StonesType:
		return game.Stones{Heap: heaps[0], Rule: rule}
	case game.RangeType:
		return game.Range{Range: stones.Range{From: 1, To: heaps[0]}, Rule: rule}
	}
	return game.Heaps{Heaps: sorted(heaps), Rule: rule}
}

// powersUpTo lists the moves of a problem whose moves are powers. It leaves out those beyond [game.MaxMove], which
// changes no winner: modulo one more than the base, each power equals one of the first two.
func (f *stoneFamily) powersUpTo(heap int64) (powers []int64) {
	for power := int64(1); power <= min(heap, game.MaxMove); power *= f.powersOf {
		powers = append(powers, power)
	}
	return powers
}

// answer returns what the judge prints for one game. A range has no winner, and its answer is a count.
func (f *stoneFamily) answer(verdict model.Verdict) string {
	if len(verdict.Winners) == 0 {
		return verdict.Answer
	}
	return f.words[verdict.Winners[0]-1]
}

func sorted(numbers []int64) []int64 {
	numbers = slices.Clone(numbers)
	slices.Sort(numbers)
	return numbers
}

// stoneTest is the content of a stone problem's test.
type stoneTest struct {
	family *stoneFamily
	cases  []stoneCase
}

// stoneCase keeps its numbers in the order of the input.
type stoneCase struct {
	moves []int64   // nil unless the input gives them
	games [][]int64 // the heaps of each
}

func (t stoneTest) text() []byte { return t.family.layout.appendCases(nil, t.cases) }

func (t stoneTest) answer(ctx context.Context) (text []byte, err error) {
	outcomes := t.solve(ctx)
	for _, c := range t.cases {
		for _, outcome := range outcomes[:len(c.games)] {
			if outcome.Err != nil {
				return nil, outcome.Err
			}
			text = append(text, t.family.answer(outcome.Result.Verdict)...)
		}
		outcomes = outcomes[len(c.games):]
		text = append(text, '\n')
	}
	return text, nil
}

// solve returns the outcome of each game, in the order of the input.
func (t stoneTest) solve(ctx context.Context) []game.Outcome {
	var groups game.Groups[int]
	games := 0
	for _, c := range t.cases {
		for _, heaps := range c.games {
			groups.Add(t.family.game(heaps, c.moves), games)
			games++
		}
	}
	runner := game.Runner{Limit: solverBytes}
	outcomes := make([]game.Outcome, games)
	for _, group := range groups.QuickestFirst() {
		for i, outcome := range runner.Solve(ctx, group.Games...) {
			outcomes[group.Owners[i]] = outcome
		}
	}
	return outcomes
}
