package problem

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"cairn/internal/game"
)

func (f *stoneFamily) statement() Statement {
	return Statement{f.describeRule(), f.layout.String(), f.limits.String(), f.describeOutput()}
}

func (f *stoneFamily) describeRule() string {
	subject := map[*game.Type]string{
		game.StonesType: "one heap",
		game.HeapsType:  "several heaps",
		game.RangeType:  "each heap of a range",
	}[f.layout.of]
	last := "wins"
	if f.misere {
		last = "loses"
	}
	return fmt.Sprintf("%s; take %s; the last to take %s", subject, f.describeMoves(), last)
}

func (f *stoneFamily) describeMoves() string {
	switch {
	case f.powersOf > 0:
		return fmt.Sprintf("a power of %d", f.powersOf)
	case f.moves == nil:
		return "one of the given moves"
	case len(f.moves) == 0:
		return "any number"
	}
	moves := make([]string, len(f.moves))
	for i, move := range f.moves {
		moves[i] = strconv.FormatInt(move, 10)
	}
	return english.WordSeries(moves, "or")
}

func (f *stoneFamily) describeOutput() string {
	if f.layout.of == game.RangeType {
		return "how many heaps from 1 to the last the second player wins"
	}
	text := fmt.Sprintf("%q if the first player wins, and %q if the second does", f.words[0], f.words[1])
	switch {
	case f.layout.has(gameCount):
		return "a line for each case, with a letter for each game: " + text
	case f.layout.framing != single:
		return "a line for each case: " + text
	}
	return text
}

func (l limits) String() string {
	var parts []string
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text)
		}
	}
	add(l.cases > 0 && l.cases != unstated, between(1, l.cases)+" cases")
	add(l.games > 0, between(1, l.games)+" games in a case")
	add(l.heaps > 0, between(1, l.heaps)+" heaps in a game")
	add(l.allHeaps > 0, "at most "+humanize.Comma(l.allHeaps)+" heaps in all")
	add(true, between(l.leastHeap(), l.heap)+" stones in a heap")
	add(l.moves > 0, between(1, l.moves)+" moves")
	add(l.moves > 0 && l.move != game.MaxMove, between(1, l.move)+" stones in a move")
	add(l.movesAscend, "the moves ascend")
	add(l.movesHoldOne, "1 is always a move")
	add(l.movesFitHeap, "no move is larger than the heap")
	return strings.Join(parts, "; ")
}

func between(least, most int64) string { return humanize.Comma(least) + " to " + humanize.Comma(most) }
