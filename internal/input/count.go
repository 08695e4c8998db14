package input

import "fmt"

// This file deals with a number that stands alone on the first line. It may count the games after it.

// firstNumber is that number, and what has been read after it.
type firstNumber struct {
	value int64
	line  int // zero if the file starts with no such number

	entries int64 // how many have been read after it
	// unpaired is set once those entries stop alternating between a 1 and a heap. Judges write games of one heap
	// in that way: the count of heaps, and then the heap.
	unpaired bool
}

// noteFirstNumber takes a line that holds one plain number.
func (r *Reader) noteFirstNumber(l *line) {
	value, _ := leadingDigits(l.text[l.start():])
	r.first = firstNumber{value: value, line: l.number}
}

// follow notes a line that comes after the first number.
func (f *firstNumber) follow(l *line) {
	if !f.unpaired {
		s := shapeOf(l)
		f.unpaired = !s.isLone() || f.entries%2 == 0 && s.first != 1
	}
	f.entries++
}

// countFault returns what is wrong or unclear about the first number, once the whole file has been read.
func (r *Reader) countFault() *Error {
	switch {
	case r.form == boardText:
		return r.first.mismatch("board")
	case r.options.saysCounted():
		return r.first.mismatch("game")
	case r.options.saysUncounted():
		return nil
	}
	if readings := r.otherReading(); readings != "" {
		return errorAt(r.first.line, 1, "%s", readings)
	}
	return nil
}

// mismatch returns the fault of a number that is known to be a count, if it has one.
func (f firstNumber) mismatch(noun string) *Error {
	switch {
	case f.value != f.entries:
		return errorAt(f.line, 1, "the count on the first line is %s, but the file holds %s",
			grouped(f.value), several(int(f.entries), noun))
	case f.value == 0:
		return errorAt(f.line, 1, "the count on the first line is 0: the file holds no game")
	}
	return nil
}

// These are the limits of Baekjoon 9662. Three numbers beyond them are no test of that problem.
const (
	lastHeapOf9662 = 1_000_000_000
	lastMoveOf9662 = 22
)

// otherReading returns a message that names both readings, if a file that was read as heaps could equally mean
// something else. Otherwise it returns "".
func (r *Reader) otherReading() string {
	const ifHeaps = "--no-counted (over HTTP, ?counted=false)"
	first := r.first
	move := r.opening.shapes[2].first
	fits9662 := first.entries == 2 && first.value <= lastHeapOf9662 && move >= 1 && move <= lastMoveOf9662
	switch {
	case first.value == 0:
		return ""
	case first.value == first.entries:
		return "the first number, " + grouped(first.value) + ", may be the count of the games after it, or a heap: " +
			"give --counted (over HTTP, ?counted=true) if it is the count, or " + ifHeaps + " if it is a heap"
	case first.unpaired:
		return ""
	case fits9662:
		return "these lines may be three heaps, or one stone game in the layout of Baekjoon 9662 " +
			"(the last heap, a count, and then the moves): give " + ifHeaps + " for three heaps; for that game, " +
			"give --problem 9662 or write " + rangeOfOneMove(first.value, move)
	case first.entries%2 == 0 && first.value == first.entries/2:
		return "these lines may each be a heap, or stone games in the layout of CSES 1730 " +
			"(a count of games, and for each a count and the heaps): give " + ifHeaps + " for a heap on each line, " +
			"or name the problem with --problem"
	}
	return ""
}

func rangeOfOneMove(lastHeap, move int64) string {
	return fmt.Sprintf("1..%d moves=%d", lastHeap, move)
}
