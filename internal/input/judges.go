package input

import "slices"

// This file recognises the layouts in which judges give stone games. They hold nothing but numbers,
// so they would otherwise be reported as broken boards, or as one fault for each line.

// judgeLayout is one such layout.
type judgeLayout struct {
	name    string
	example string // how to write such a game for Cairn

	// fits is given a file's first lines. There are fewer than openingLines only if the file has no more.
	fits func(lines []shape) bool
}

var judgeLayouts = []judgeLayout{
	{"Baekjoon 11868 (a count, and then the heaps)", "heaps=3,5,7 moves=any", isCountAndHeaps},
	{"CSES 1730 (a count of games, and for each a count and the heaps)", "heaps=3,5,7 moves=any", isCountedGames},
	{"Baekjoon 9662 (the last heap, a count, and then the moves)", "1..100 moves=1,3,4", isRangeAndMoves},
	{"AtCoder DP K (a count and the heap, and then the moves)", "100 moves=2,3", isHeapAndThenMoves},
	{"Bachet's Game (a heap, a count and the moves on each line)", "100 moves=1,3,4", isHeapAndMovesOnEachLine},
	{"POJ 2960 (the moves, a count of games, and then their heaps)", "heaps=3,5,7 moves=2,5", isMovesAndThenGames},
}

// counts reports whether a line holds nothing but the count of the numbers on another.
func (s shape) counts(other shape) bool { return s.isLone() && s.first == int64(other.numbers) }

// countsItself reports whether a line starts with the count of its other numbers.
func (s shape) countsItself() bool { return s.first == int64(s.numbers-1) }

func isCountAndHeaps(lines []shape) bool { return len(lines) == 2 && lines[0].counts(lines[1]) }

func isCountedGames(lines []shape) bool {
	if len(lines) < 3 || !lines[0].isLone() || !lines[1].counts(lines[2]) {
		return false
	}
	if len(lines) == 3 {
		return lines[0].first == 1
	}
	return lines[0].first > 1 && lines[3].isLone()
}

func isRangeAndMoves(lines []shape) bool {
	return len(lines) == 3 && lines[0].isLone() && lines[1].counts(lines[2])
}

func isHeapAndThenMoves(lines []shape) bool {
	return len(lines) == 2 && lines[0].numbers == 2 && lines[0].first == int64(lines[1].numbers)
}

// isHeapAndMovesOnEachLine relies on that game's promise that 1 is always a move.
func isHeapAndMovesOnEachLine(lines []shape) bool {
	differs := func(s shape) bool { return s.second != int64(s.numbers-2) || !s.laterOne }
	return !slices.ContainsFunc(lines, differs)
}

func isMovesAndThenGames(lines []shape) bool {
	if len(lines) < 4 || lines[0].isLone() || lines[2].isLone() {
		return false
	}
	return lines[0].countsItself() && lines[1].isLone() && lines[2].countsItself() && lines[3].countsItself()
}

// judgeLayout returns the layout that the file is in, or nil. It may read ahead.
func (r *Reader) judgeLayout() *judgeLayout {
	for {
		if r.opening.length == 0 || slices.Contains(r.opening.lines(), shape{}) {
			return nil
		}
		if r.opening.length == openingLines || r.upcoming(len(r.ahead)) == nil {
			break
		}
	}
	hasList := slices.ContainsFunc(r.opening.lines(), func(s shape) bool { return !s.isLone() })
	for i, layout := range judgeLayouts {
		if hasList && layout.fits(r.opening.lines()) {
			return &judgeLayouts[i]
		}
	}
	return nil
}

// explainFirstFault returns a file's first fault. If a judge's layout is its cause, it says so, and ends the file.
func (r *Reader) explainFirstFault(fault *Error) *Error {
	if r.form == lineText && r.options.saysUncounted() {
		return fault // The user has said that each line is a game.
	}
	layout := r.judgeLayout()
	if layout == nil {
		return fault
	}
	fault = errorAt(r.opening.firstLine, 1, "this looks like a judge's file of stone games, in the layout of %s: "+
		"name its problem with --problem, or write each game on a line, as in %s", layout.name, layout.example)
	if r.upcoming(0) != nil {
		fault.Message += restNotRead
	}
	r.form = finished
	return fault
}
