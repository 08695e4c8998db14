package game

import (
	"bytes"
	"slices"
	"time"

	"cairn/internal/solver/stones"
	"cairn/model"
)

// This file holds what the three stone games share: those on one heap, on several heaps and on a range of heaps.

// Limits on a rule.
const (
	MaxMove  = 1_000_000_000_000_000
	MaxMoves = 10_000
)

var (
	// defaultMoves are those of Baekjoon 9655. A canonical text leaves them out.
	defaultMoves = []int64{1, 3}
	// AnyMove stands for the moves of Nim, which no list could hold. It is the only empty list that is not nil.
	AnyMove = []int64{}
)

// DefaultRule returns the rule of a game that names none.
func DefaultRule(d Defaults) stones.Rule {
	if d.Moves == nil {
		return stones.Rule{Moves: defaultMoves, Misere: d.Misere}
	}
	return stones.Rule(d)
}

// FormatMoves writes moves as a game's text has them.
func FormatMoves(moves []int64) string { return string(appendMoves(nil, moves)) }

func appendMoves(text []byte, moves []int64) []byte {
	if len(moves) == 0 {
		return append(text, "any"...)
	}
	return AppendNumbers(text, ',', moves...)
}

// appendRule appends the rest of a canonical text after its subject, which is the heap, the heaps or the range.
func appendRule(text []byte, rule stones.Rule) []byte {
	if !slices.Equal(rule.Moves, defaultMoves) {
		text = appendMoves(append(text, " moves="...), rule.Moves)
	}
	if rule.Misere {
		text = append(text, " misere"...)
	}
	return append(text, '\n')
}

// cutRule undoes appendRule.
func cutRule(text []byte) (subject []byte, rule stones.Rule, ok bool) {
	text, rule.Misere = bytes.CutSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte(" misere"))
	subject, list, hasMoves := bytes.Cut(text, []byte(" moves="))
	switch {
	case !hasMoves:
		rule.Moves = defaultMoves
	case string(list) == "any":
		rule.Moves = AnyMove
	default:
		moves, ok := ParseNumbers(list, ',')
		if !ok || !slices.IsSorted(moves) || moves[0] < 1 || moves[len(moves)-1] > MaxMove || len(moves) > MaxMoves {
			return nil, rule, false
		}
		rule.Moves = slices.Compact(moves)
	}
	return subject, rule, true
}

// ruleTraits returns the traits of a game under a rule.
func ruleTraits(rule stones.Rule) Traits {
	return Traits{Moves: MovesOf(rule.Moves), Misere: rule.Misere}
}

// ruleCost returns the cost of a game under a rule, up to some heap. The real cost shows only in solving the game.
// The time here grows with the number of moves, which at least bounds the size of a slice's inputs and results.
func ruleCost(rule stones.Rule, heap int64) Cost {
	moves := rule.Moves
	steps := float64(heap)
	if len(moves) > 0 && moves[len(moves)-1] < 62 {
		// There are only so many windows of wins and losses, and the first that repeats proves a cycle.
		steps = min(steps, float64(int64(1)<<moves[len(moves)-1]))
	}
	return Cost{Time: time.Duration(len(moves)) * 2 * time.Microsecond, Steps: steps * float64(len(moves))}
}

// StonesVerdict returns the verdict of a stone game, in which SK names the first player and CY the second.
func StonesVerdict(firstWins bool) model.Verdict {
	if firstWins {
		return model.Verdict{Answer: "SK", Winners: []int{1}}
	}
	return model.Verdict{Answer: "CY", Winners: []int{2}}
}
