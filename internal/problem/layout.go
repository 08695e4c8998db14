package problem

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"cairn/internal/game"
)

// A layout is how a judge lays out the input of a stone problem. Reading, validating, writing and the words of a
// message all follow it.
//
// An input holds cases, and a case holds games that share their moves. A case has one game, unless it counts them.
type layout struct {
	of        *game.Type
	framing   framing
	caseLines []line // these open a case
	gameLines []line // these follow for each of its games
}

var (
	oneHeap        = layout{of: game.StonesType, gameLines: []line{{loneHeap}}}
	heapWithMoves  = layout{of: game.StonesType, gameLines: []line{{loneHeap, moveCount, moveList}}}
	heapThenMoves  = layout{of: game.StonesType, gameLines: []line{{moveCount, loneHeap}, {moveList}}}
	rangeThenMoves = layout{of: game.RangeType, gameLines: []line{{lastHeap}, {moveCount}, {moveList}}}
	severalHeaps   = layout{of: game.HeapsType, gameLines: []line{{heapCount}, {heapList}}}
	movesThenGames = layout{
		of:        game.HeapsType,
		caseLines: []line{{moveCount, moveList}, {gameCount}},
		gameLines: []line{{heapCount, heapList}},
	}
)

// framing is how an input tells where its cases end.
type framing int

const (
	single    framing = iota // it has one case
	counted                  // its first line counts them
	untilEnd                 // they go on to the end of the file
	untilZero                // a line with 0 follows the last
)

// A line lists what one line of an input holds.
type line []field

// A field is a number, or a list of numbers. Its value is what a message calls it.
type field string

const (
	caseCount field = "the number of cases"
	gameCount field = "the number of games"
	heapCount field = "the number of heaps"
	moveCount field = "the number of moves"
	loneHeap  field = "the heap"
	lastHeap  field = "the last heap" // of a range that starts at 1
	heapList  field = "the heaps"
	moveList  field = "the moves"
)

// repeated returns the layout with several cases.
func (l layout) repeated(f framing) layout {
	l.framing = f
	return l
}

func (l layout) has(f field) bool {
	holds := func(fields line) bool { return slices.Contains(fields, f) }
	return slices.ContainsFunc(l.caseLines, holds) || slices.ContainsFunc(l.gameLines, holds)
}

func (l layout) String() string {
	text := describeLines(l.gameLines)
	if l.caseLines != nil {
		text = describeLines(l.caseLines) + ", and for each game " + text
	}
	switch l.framing {
	case counted:
		return describeLines([]line{{caseCount}}) + ", and for each case " + text
	case untilEnd:
		return "for each case " + text
	case untilZero:
		return "for each case " + text + "; and at the end a line with 0"
	}
	return text
}

func describeLines(lines []line) string {
	texts := make([]string, len(lines))
	for i, fields := range lines {
		names := make([]string, len(fields))
		for k, f := range fields {
			names[k] = string(f)
		}
		texts[i] = "a line with " + english.WordSeries(names, "and")
	}
	return strings.Join(texts, ", then ")
}

// appendCases appends an input that holds these cases.
func (l layout) appendCases(text []byte, cases []stoneCase) []byte {
	if l.framing == counted {
		text = appendLine(text, int64(len(cases)))
	}
	for _, c := range cases {
		text = appendLines(text, l.caseLines, c, nil)
		for _, heaps := range c.games {
			text = appendLines(text, l.gameLines, c, heaps)
		}
	}
	if l.framing == untilZero {
		text = appendLine(text, 0)
	}
	return text
}

// appendLines appends the lines of a case, or those of its game with these heaps.
func appendLines(text []byte, lines []line, c stoneCase, heaps []int64) []byte {
	for _, fields := range lines {
		var numbers []int64
		for _, f := range fields {
			switch f {
			case gameCount:
				numbers = append(numbers, int64(len(c.games)))
			case heapCount:
				numbers = append(numbers, int64(len(heaps)))
			case moveCount:
				numbers = append(numbers, int64(len(c.moves)))
			case loneHeap, lastHeap, heapList:
				numbers = append(numbers, heaps...)
			case moveList:
				numbers = append(numbers, c.moves...)
			}
		}
		text = appendLine(text, numbers...)
	}
	return text
}

func appendLine(text []byte, numbers ...int64) []byte {
	return append(game.AppendNumbers(text, ' ', numbers...), '\n')
}
