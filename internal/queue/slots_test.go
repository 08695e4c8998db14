package queue

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"cairn/internal/store"
	"cairn/model"
)

func line(class int, length store.Length, priority model.Priority) store.Line {
	return store.Line{Class: class, Length: length, Priority: priority}
}

var (
	short   = line(8, store.Short, model.Normal)
	unknown = line(8, store.Unknown, model.Normal)
	long    = line(8, store.Long, model.Normal)
	suspect = line(8, store.Suspect, model.Normal)
)

// fill takes slots from a line for as long as it is open, as solves that have run for long.
func fill(s *slots, from store.Line) (granted []*slot) {
	for slices.Contains(s.open(), from) {
		one := s.take(from)
		one.since = one.since.Add(-2 * oldAfter)
		granted = append(granted, one)
	}
	return granted
}

func expectSlots(t *testing.T, s *slots, from store.Line, want int) []*slot {
	t.Helper()
	granted := fill(s, from)
	if len(granted) != want {
		t.Fatalf("%v got %d slots, want %d", from, len(granted), want)
	}
	return granted
}

func TestLongWorkKeepsOutOnlyItsEqualsAndLessUrgentWork(t *testing.T) {
	s := newSlots(256*mebibyte, 2)
	expectSlots(t, s, long, 2)
	expectSlots(t, s, line(8, store.Long, model.Low), 0)
	expectSlots(t, s, line(8, store.Long, model.High), 2)
	expectSlots(t, s, unknown, 2)
	expectSlots(t, s, line(8, store.Short, model.Low), 3)
	expectSlots(t, s, line(32, store.Short, model.Low), 3)
}

func TestWorkThatIsPassingThroughCountsAgainstEveryPriority(t *testing.T) {
	s := newSlots(256*mebibyte, 1)
	s.take(line(8, store.Long, model.Low))
	if len(s.blocked()) > 0 {
		t.Error("it is said to block a line")
	}
	expectSlots(t, s, line(8, store.Long, model.High), 0)
}

func TestSmallWorkNeitherStarvesNorWaitsForLarge(t *testing.T) {
	s := newSlots(256*mebibyte, 64)
	large := line(192, store.Long, model.Normal)
	medium := s.take(line(96, store.Short, model.Normal))
	expectSlots(t, s, large, 0)
	s.saveFor([]store.Line{large, long})
	expectSlots(t, s, long, 3)
	expectSlots(t, s, line(96, store.Long, model.Normal), 0)
	expectSlots(t, s, short, 1)
	s.release(medium)
	expectSlots(t, s, large, 1)
	if got := s.reserved() / mebibyte; got != 192+3*8+8 {
		t.Errorf("%d MiB are reserved", got)
	}
}

func TestTheSpareSlotIsThereUnderAnyCapAndGoesToShortWorkFirst(t *testing.T) {
	for _, class := range classes {
		s := newSlots(WorkerMemory(class), 1000)
		fill(s, line(class, store.Long, model.Normal))
		fill(s, long)
		open := s.open()
		if len(open) != 6 || open[2].Length != store.Short || open[3].Length != store.Unknown {
			t.Errorf("beside class %d, the open lines are %v", class, open)
		}
		expectSlots(t, s, unknown, 1)
	}
}

func TestASuspectGetsEverySlotButTheSpare(t *testing.T) {
	s := newSlots(256*mebibyte, 4)
	first := s.take(long)
	s.saveFor([]store.Line{suspect})
	expectSlots(t, s, suspect, 0)
	expectSlots(t, s, long, 0)
	s.release(first)
	expectSlots(t, s, suspect, 1)
	expectSlots(t, s, long, 0)
	expectSlots(t, s, short, 1)
}

func TestNoOrderOfWorkPassesTheCap(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		memoryCap := MinMemory + random.Int64N(1200*mebibyte)
		s := newSlots(memoryCap, 1+random.IntN(16))
		for range 300 {
			open := s.open()
			s.saveFor([]store.Line{s.lines[random.IntN(len(s.lines))]}) // as a heartbeat may, during a claim
			if len(open) > 0 && random.IntN(3) > 0 {
				s.take(open[random.IntN(len(open))])
			} else if len(s.taken) > 0 {
				s.release(s.taken[random.IntN(len(s.taken))])
			}
			if s.reserved() > memoryCap-codeBytes {
				t.Fatalf("seed %d: %d bytes are reserved under a cap of %d", seed, s.reserved(), memoryCap)
			}
		}
	}
}

func TestLinesComeFirstByTheirWeights(t *testing.T) {
	const draws = 13_000
	lines := []store.Line{line(8, store.Long, model.Low), long, line(8, store.Long, model.High)}
	firsts := map[model.Priority]float64{}
	for range draws {
		firsts[drawOrder(lines)[0].Priority]++
	}
	for priority, want := range map[model.Priority]float64{model.High: 9000, model.Normal: 3000, model.Low: 1000} {
		if math.Abs(firsts[priority]-want) > 350 { // over six standard deviations
			t.Errorf("%s came first %.0f times in %d", priority, firsts[priority], draws)
		}
	}
}

func TestNoMemoryIsKeptFromShortOrUrgentWorkWhileLongSolvesAreInTheWay(t *testing.T) {
	s := newSlots(256*mebibyte, 1)
	inTheWay := expectSlots(t, s, line(32, store.Long, model.Low), 1)
	s.saveFor([]store.Line{line(192, store.Short, model.Normal)})
	board := line(32, store.Short, model.Low)
	for _, granted := range expectSlots(t, s, board, 2) {
		s.release(granted)
	}
	expectSlots(t, s, line(96, store.Long, model.Normal), 0)
	s.release(expectSlots(t, s, line(96, store.Long, model.High), 1)[0])
	s.release(inTheWay[0])
	expectSlots(t, s, board, 0)
}
