package input

import (
	"bytes"
	"slices"

	"cairn/internal/game"
	"cairn/internal/solver/stones"
)

// subject is what a stone game is played on, whether it came as text or as JSON.
type subject struct {
	of    *game.Type
	heaps []int64 // the one heap, the several heaps, or the two ends of a range
}

// under returns the game under a rule, or what is wrong with it.
func (s subject) under(rule stones.Rule) (g game.Game, fault string) {
	isNim := len(rule.Moves) == 0
	switch {
	case s.of == game.HeapsType && len(s.heaps) == 0:
		return nil, "the list of heaps is empty"
	case len(s.heaps) > game.MaxHeaps:
		count := grouped(int64(len(s.heaps)))
		return nil, "the game has " + count + " heaps, over the limit of " + grouped(game.MaxHeaps)
	case s.of == game.HeapsType && rule.Misere && !isNim:
		return nil, "misere over several heaps needs moves=any: no general theory exists for other moves; " +
			"one heap takes it without heaps=, as in 5 misere"
	case s.of == game.HeapsType:
		slices.Sort(s.heaps)
		return game.Heaps{Heaps: s.heaps, Rule: rule}, ""
	case isNim:
		return nil, "moves=any is Nim, which needs a list of heaps, as in heaps=3,5,7 moves=any"
	case s.of == game.StonesType:
		return game.Stones{Heap: s.heaps[0], Rule: rule}, ""
	case s.heaps[0] > s.heaps[1]:
		return nil, backwards(s.heaps[0], s.heaps[1])
	}
	return game.Range{Range: stones.Range{From: s.heaps[0], To: s.heaps[1]}, Rule: rule}, ""
}

// parseStones reads a line such as "6 moves=1,3,4 misere", "heaps=3,5,7 moves=any" or "1..100".
func parseStones(l *line, rule stones.Rule) (game.Game, *Error) {
	s, end, err := parseSubject(l)
	if err == nil {
		rule, err = parseRule(fields{line: l, text: l.text[:end]}, rule)
	}
	if err != nil {
		return nil, err
	}
	g, fault := s.under(rule)
	if fault != "" {
		return nil, l.errorAt(l.start(), "%s", fault)
	}
	return g, nil
}

// parseSubject reads the heap, heaps or range at the start of a line, and returns the index at which that ends.
func parseSubject(l *line) (s subject, end int, err *Error) {
	text := l.text
	start := l.start()
	if len(text) >= start+len("heaps") && bytes.EqualFold(text[start:start+len("heaps")], []byte("heaps")) {
		f := fields{line: l, at: start}
		err = openList(&f, "heaps")
		if err == nil {
			s.heaps, err = parseHeapList(&f)
		}
		return subject{game.HeapsType, s.heaps}, f.at + len(f.text), err
	}
	heap, end, err := parseHeap(l, start, len(text))
	dots := skipSpaces(text, end)
	if err != nil || !bytes.HasPrefix(text[dots:], []byte("..")) {
		return subject{game.StonesType, []int64{heap}}, end, err
	}
	start = skipSpaces(text, dots+2)
	if start == len(text) || !isDigit(text[start]) && text[start] != '-' {
		return s, 0, l.errorAt(start, "expected the last heap of the range after two dots, as in 1..100")
	}
	last, end, err := parseHeap(l, start, len(text))
	return subject{game.RangeType, []int64{heap, last}}, end, err
}

func parseHeapList(f *fields) (heaps []int64, err *Error) {
	for err == nil && f.nextInList(len(heaps) == 0) {
		if len(f.text) > 1 && f.text[0] == '0' && isDigit(f.text[1]) {
			const format = "the heap %s starts with 0: in heaps=, commas always separate, so write a thousand as 1_000"
			return nil, f.line.errorAt(f.at, format, excerpt(string(f.text)))
		}
		heap, end := leadingDigits(f.text)
		if end < len(f.text) || heap > game.MaxHeap {
			heap, end, err = parseHeap(f.line, f.at, f.at+len(f.text))
			if err == nil && end < f.at+len(f.text) {
				err = f.line.errorAt(end, "a list of heaps holds no range: write each heap")
			}
		}
		heaps = append(heaps, heap)
	}
	if err == nil {
		err = f.err
	}
	return heaps, err
}

// parseHeap reads a heap that lies between two indexes of a line, and returns where it ends.
func parseHeap(l *line, start, limit int) (heap int64, end int, err *Error) {
	text := l.text[:limit]
	if !isDigit(text[start]) {
		if text[start] == '-' && start+1 < len(text) && isDigit(text[start+1]) {
			return 0, 0, l.errorAt(start, "%s", heapBounds.negative())
		}
		return 0, 0, l.unexpected(start, "where a heap of stones should be; "+
			"a line is a number, and then any rule, as in 5 moves=1,3 misere")
	}
	digits, end := groupedDigits(text, start)
	var power int64
	if end < len(text) && text[end]|0x20 == 'e' {
		if p, n := exponent(text[end+1:]); n > 0 {
			power = p
			end += 1 + n
		}
	}
	heap, whole := scaled(digits, power)
	ends := end == len(text) || isSeparator(text[end]) || bytes.HasPrefix(text[end:], []byte(".."))
	switch {
	case !ends && text[end] == '.':
		return 0, 0, l.errorAt(end, "the heap of stones has a decimal point, so it is a fraction or was rounded; "+
			"write the whole number in full")
	case !ends:
		return 0, 0, l.unexpected(end, "in the heap of stones")
	case !whole:
		return 0, 0, l.errorAt(start, "%s", heapBounds.fractional())
	}
	if fault := heapBounds.check(heap); fault != "" {
		return 0, 0, l.errorAt(start, "%s", fault)
	}
	return heap, end, nil
}

// groupedDigits reads 1000000, 1_000_000 or 1,000,000, and returns the bare digits.
func groupedDigits(text []byte, start int) (digits []byte, end int) {
	_, n := leadingDigits(text[start:])
	digits = text[start : start+n : start+n]
	end = start + n
	if end == len(text) || text[end] != '_' && (text[end] != ',' || n > 3 || text[start] == '0') {
		return digits, end
	}
	for mark := text[end]; end < len(text) && text[end] == mark; end += 1 + n {
		_, n = leadingDigits(text[end+1:])
		if n == 0 || mark == ',' && n != 3 {
			break
		}
		digits = append(digits, text[end+1:end+1+n]...)
	}
	return digits, end
}
