// Package stones solves take-away games (Baekjoon 9655 and its family) for any
// set of moves: on one heap, on a range of heaps, and on several at once.
//
// Whether a heap wins depends only on the max(moves) heaps below it. So the
// dynamic programme needs just that window, and once a window repeats, the
// sequence is proven to cycle. No answer rests on a cycle that was only observed.
package stones

import (
	"cmp"
	"context"
	"slices"
)

// Version rises when a fix changes any result.
const Version = 1

// Rule is a game without its heap.
type Rule struct {
	Moves  []int64 // ascending, unique, positive, and at least one
	Misere bool    // a player with no legal move wins
}

// upTo returns the rule without its moves above limit. Heaps up to limit play
// alike under both. The smallest move stays, since it says where play ends.
func (r Rule) upTo(limit int64) Rule {
	n, _ := slices.BinarySearch(r.Moves, limit+1)
	return Rule{r.Moves[:max(n, 1)], r.Misere}
}

// split returns the moves that are legal on a heap, in two parts: those no larger than near, and the others.
func (r Rule) split(heap, near int64) (short, long []int64) {
	legal, _ := slices.BinarySearch(r.Moves, heap+1)
	n, _ := slices.BinarySearch(r.Moves[:legal], near+1)
	return r.Moves[:n], r.Moves[n:legal]
}

// window returns how many earlier heaps decide a heap.
func (r Rule) window() int64 { return r.Moves[len(r.Moves)-1] }

// Cycle says that, from heap Start on, adding Period stones never changes the
// winner. Both are the least such numbers.
type Cycle struct{ Start, Period int64 }

// fold takes whole periods off a heap, as many as leave it at least floor above the cycle's start.
func (c Cycle) fold(heap, floor int64) int64 {
	floor += c.Start
	if heap < floor {
		return heap
	}
	return floor + (heap-floor)%c.Period
}

// Outcome is the verdict on one heap, or why there is none.
type Outcome struct {
	FirstWins    bool
	WinningMoves []int64 // first moves that leave a losing heap
	Cycle        *Cycle  // of the whole rule; nil if the heap was reached without one
	Err          error
}

// Solve judges every heap under one rule, running the programme once for all
// of them, in at most limit bytes. If it must stop, the heaps that it had not
// reached get the error. A heap's outcome does not depend on the other heaps.
func Solve(ctx context.Context, rule Rule, heaps []int64, limit int64) []Outcome {
	outcomes := make([]Outcome, len(heaps))
	open := make(questions, len(heaps))
	for i, heap := range heaps {
		open[i] = question{heap, &outcomes[i]}
	}
	open.sort()
	open, err := askTables(ctx, rule, open)
	if err == nil {
		open, err = walk(ctx, rule, open, limit)
	}
	for _, q := range open {
		*q.outcome = Outcome{Err: err}
	}
	return outcomes
}

// question is a heap, and a pointer to its outcome.
type question struct {
	heap    int64
	outcome *Outcome
}

// answer fills the outcome in, given which smaller heaps lose.
func (q question) answer(rule Rule, loses func(heap int64) bool) {
	moves := []int64{}
	for _, move := range rule.Moves {
		if move > q.heap {
			break
		}
		if loses(q.heap - move) {
			moves = append(moves, move)
		}
	}
	q.outcome.WinningMoves = moves
	q.outcome.FirstWins = len(moves) > 0 || rule.Misere && q.heap < rule.Moves[0]
}

// questions are kept in ascending order of heaps.
type questions []question

func (qs questions) sort() {
	slices.SortFunc(qs, func(a, b question) int { return cmp.Compare(a.heap, b.heap) })
}

func (qs questions) largest() int64 { return qs[len(qs)-1].heap }
