package queue

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"cairn/internal/store"
	"cairn/model"
)

// weights are the priorities' shares of the claims.
var weights = map[model.Priority]float64{model.High: 9, model.Normal: 3, model.Low: 1}

// oldAfter is the age from which a solve counts as holding its slot, and not as passing through.
const oldAfter = time.Second

// slots decides from which lines a worker may claim.
//
// Only memory is a hard bound, since Go can share the CPU. So each class and length has slots of its own, and
// short work never waits for long. One spare slot has its own memory too, for when all other memory is taken.
type slots struct {
	concurrency int
	lines       []store.Line // all that the worker serves
	memory      int64        // of all slots but the spare
	spareBytes  int64        // for the solver in the spare slot

	mu     sync.Mutex
	taken  []*slot
	saving *store.Line // for whose work it saves memory, if any
}

// slot is what one slice has been granted.
type slot struct {
	store.Line
	isSpare bool
	since   time.Time
}

func (s *slot) isOld() bool { return time.Since(s.since) > oldAfter }

func newSlots(memoryCap int64, concurrency int) *slots {
	s := &slots{concurrency: concurrency, memory: min(memoryCap-processBytes, memoryCap/8*7)}
	served := classesWithin(memoryCap)
	if s.memory >= bytesOf(slices.Max(served))+bytesOf(SmallestClass) {
		s.memory -= bytesOf(SmallestClass)
		s.spareBytes = solverBytes(SmallestClass)
	} else {
		s.spareBytes = leastSolverBytes // it lives in the process's own share
	}
	for _, class := range served {
		for _, length := range store.Lengths {
			for priority := range weights {
				s.lines = append(s.lines, store.Line{Class: class, Length: length, Priority: priority})
			}
		}
	}
	return s
}

// sizeOf returns the memory that a slice takes. A suspect takes it all, and so runs alone.
func (s *slots) sizeOf(line store.Line) int64 {
	if line.Length == store.Suspect {
		return s.memory
	}
	return bytesOf(line.Class)
}

// hasSlot reports whether a slot is free beside some that are taken.
// A long solve does not count against more urgent work.
func (s *slots) hasSlot(line store.Line, taken []*slot) bool {
	free := s.concurrency
	if line.Length == store.Short {
		free++ // such slices spend much of their time waiting for Postgres
	}
	for _, other := range taken {
		alike := other.Class == line.Class && other.Length == line.Length
		yields := weights[other.Priority] < weights[line.Priority] && other.isOld()
		if alike && !yields {
			free--
		}
	}
	return free > 0
}

// fits reports whether there is memory for a slice beside some slots.
func (s *slots) fits(line store.Line, taken []*slot) bool {
	return s.memoryOf(taken)+s.sizeOf(line) <= s.memory
}

// memoryOf returns the memory of some slots, the spare aside.
func (s *slots) memoryOf(taken []*slot) (bytes int64) {
	for _, other := range taken {
		if !other.isSpare {
			bytes += s.sizeOf(other.Line)
		}
	}
	return bytes
}

// hasMemory reports whether a slice fits, and need not stand back for larger work.
func (s *slots) hasMemory(line store.Line, taken []*slot) bool {
	return s.fits(line, taken) && !s.mustStandBack(line, taken)
}

// those returns the slots that pass a test.
func those(taken []*slot, pass func(*slot) bool) []*slot {
	return slices.DeleteFunc(slices.Clone(taken), func(other *slot) bool { return !pass(other) })
}

// endsSoon reports whether a slice is sure to leave its slot within its allowance.
func endsSoon(line store.Line) bool {
	return line.Length == store.Short || line.Length == store.Unknown
}

// hasSpare reports whether the spare slot is free, and suits a slice: it is for small work that will soon leave it.
func hasSpare(line store.Line, taken []*slot) bool {
	suits := line.Class == SmallestClass && endsSoon(line)
	return suits && !slices.ContainsFunc(taken, func(other *slot) bool { return other.isSpare })
}

func (s *slots) admits(line store.Line, taken []*slot) bool {
	return s.hasSlot(line, taken) && (s.hasMemory(line, taken) || hasSpare(line, taken))
}

// open returns the lines from which a slice could start now, in an order that is drawn by their weights.
// Of those that would need the spare slot, the short ones come first.
func (s *slots) open() []store.Line {
	s.mu.Lock()
	defer s.mu.Unlock()
	var open, last []store.Line
	for _, line := range drawOrder(s.lines) {
		switch {
		case !s.admits(line, s.taken):
		case line.Length == store.Unknown && !s.hasMemory(line, s.taken):
			last = append(last, line)
		default:
			open = append(open, line)
		}
	}
	return append(open, last...)
}

// drawOrder shuffles lines so that, among any few of them, each comes first in proportion to its weight.
func drawOrder(lines []store.Line) []store.Line {
	type draw struct {
		line store.Line
		wait float64
	}
	draws := make([]draw, len(lines))
	for i, line := range lines {
		draws[i] = draw{line, rand.ExpFloat64() / weights[line.Priority]}
	}
	slices.SortFunc(draws, func(a, b draw) int { return cmp.Compare(a.wait, b.wait) })
	ordered := make([]store.Line, len(draws))
	for i, d := range draws {
		ordered[i] = d.line
	}
	return ordered
}

// blocked returns the lines that are closed by long solves, and not just for a moment.
func (s *slots) blocked() []store.Line {
	s.mu.Lock()
	defer s.mu.Unlock()
	long := those(s.taken, (*slot).isOld)
	if len(long) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.lines), func(line store.Line) bool { return s.admits(line, long) })
}

// take grants a slot to a slice from a line that was open.
func (s *slots) take(line store.Line) *slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	granted := &slot{Line: line, since: time.Now()}
	granted.isSpare = !s.hasMemory(line, s.taken) && hasSpare(line, s.taken)
	if s.saving != nil && *s.saving == line {
		s.saving = nil
	}
	s.taken = append(s.taken, granted)
	return granted
}

func (s *slots) release(granted *slot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.taken = slices.DeleteFunc(s.taken, func(other *slot) bool { return other == granted })
}

// solverBytes returns how much a solver may allocate in a slot.
func (s *slots) solverBytes(granted *slot) int64 {
	if granted.isSpare {
		return s.spareBytes
	}
	return solverBytes(granted.Class)
}

// reserved returns the memory that is set aside.
func (s *slots) reserved() (bytes int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, granted := range s.taken {
		bytes += s.solverBytes(granted) + bufferBytes
	}
	return bytes
}
