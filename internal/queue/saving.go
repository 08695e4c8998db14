package queue

import (
	"math/rand/v2"
	"slices"

	"cairn/internal/store"
)

// A stream of small work could keep large work out for ever, since each bit of memory would be taken again as it came
// free. So a worker saves up for one line of large work at a time, and smaller work stands back.

// saveFor chooses among the lines with work that lack only memory. It keeps its choice until that has had a turn.
func (s *slots) saveFor(withWork []store.Line) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lacking []store.Line
	for _, line := range withWork {
		if s.hasSlot(line, s.taken) && !s.fits(line, s.taken) {
			lacking = append(lacking, line)
		}
	}
	if len(lacking) == 0 {
		s.saving = nil
	} else if s.saving == nil || !slices.Contains(lacking, *s.saving) {
		s.saving = &lacking[rand.N(len(lacking))]
	}
}

func (s *slots) isSaving() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.saving != nil
}

// mustStandBack reports whether a slice would take memory that is being saved.
func (s *slots) mustStandBack(line store.Line, taken []*slot) bool {
	if s.saving == nil || s.sizeOf(line) >= s.sizeOf(*s.saving) {
		return false
	}
	// While long solves keep the large work out anyway, holding up short or more urgent work would gain nothing.
	longSolves := those(taken, func(other *slot) bool { return other.Length == store.Long && other.isOld() })
	isUrgent := weights[line.Priority] > weights[s.saving.Priority]
	if !s.fits(*s.saving, longSolves) && (endsSoon(line) || isUrgent) {
		return false
	}
	// The large work waits for any slot that is larger than this slice, so only the others count.
	small := those(taken, func(other *slot) bool { return s.sizeOf(other.Line) <= s.sizeOf(line) })
	return s.memoryOf(small)+s.sizeOf(line)+s.sizeOf(*s.saving) > s.memory
}
