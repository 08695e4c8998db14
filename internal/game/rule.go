package game

import (
	"bytes"
	"slices"
	"time"

	"cairn/internal/model"
	"cairn/internal/solver/stones"
)

// Every stone game has a rule, be it on one heap, on several or on a range of them.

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

// appendRule appends what follows the subject in a canonical text.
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
func ruleTraits(rule stones.Rule) model.Traits {
	return model.Traits{Moves: MovesOf(rule.Moves), Misere: rule.Misere}
}

// MovesOf returns what stands for a list of moves in the history.
func MovesOf(moves []int64) model.Moves { return model.MovesOf(appendMoves(nil, moves)) }

// ruleCost returns the cost of a game under a rule, up to some heap. What a rule costs shows only in
// solving it. Counting its moves at least bounds the size of the inputs and results that travel together.
func ruleCost(rule stones.Rule, heap int64) Cost {
	moves, steps := rule.Moves, float64(heap)
	if len(moves) > 0 && moves[len(moves)-1] < 62 {
		steps = min(steps, float64(int64(1)<<moves[len(moves)-1])) // by then a window of wins and losses has come twice
	}
	return Cost{Time: time.Duration(len(moves)) * 2 * time.Microsecond, Steps: steps * float64(len(moves))}
}

// Cycle is the least start and least period of a rule's win/lose sequence, or of its nim values.
type Cycle struct {
	Start  int64 `json:"start"`
	Period int64 `json:"period"`
}

// StonesVerdict returns that of a game of two players.
func StonesVerdict(firstWins bool) model.Verdict {
	if firstWins {
		return model.Verdict{Answer: "SK", Winners: []int{1}}
	}
	return model.Verdict{Answer: "CY", Winners: []int{2}}
}
