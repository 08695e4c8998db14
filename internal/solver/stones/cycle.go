package stones

import (
	"context"
	"math/bits"
)

// search looks for a rule's cycle by Brent's method: it saves the window at
// doubling distances, and watches for the saved one to come again.
type search struct {
	*sequence
	saved *sequence

	// A rolling hash of the last window picks the few places worth comparing.
	hash, savedHash uint64
	leaving         uint64 // the weight of the bit that leaves the window

	period int64 // zero until found
}

const hashBase = 0x9e3779b97f4a7c15

func newSearch(rule Rule) *search {
	return &search{sequence: newSequence(rule), saved: newSequence(rule), leaving: hashWeight(rule.window())}
}

// hashWeight returns the weight in the rolling hash of what came n heaps ago.
func hashWeight(n int64) uint64 {
	weight := uint64(1)
	for base := uint64(hashBase); n > 0; base, n = base*base, n/2 {
		if n%2 == 1 {
			weight *= base
		}
	}
	return weight
}

// runPast goes on until it has judged the heap or found the period.
func (s *search) runPast(ctx context.Context, heap int64) error {
	window := s.rule.window()
	for s.end <= heap && s.period == 0 {
		from := s.end
		if err := s.advancePast(ctx, from); err != nil {
			return err
		}
		var out uint64
		if from+64 > window {
			out = s.word(from - window)
		}
		hash, in := s.hash, s.word(from)
		for i := range int64(64) {
			hash = hash*hashBase + (in&1 - s.leaving&-(out&1))
			in, out = in>>1, out>>1
			if hash == s.savedHash && s.repeatsAt(from+i+1) {
				s.period = from + i + 1 - s.saved.end
				return nil
			}
		}
		s.hash = hash
		// A window that reaches under heap zero is not real, and proves nothing.
		if s.end >= window && s.end >= 2*s.saved.end {
			s.saved.copyFrom(s.sequence)
			s.savedHash = hash
		}
	}
	return nil
}

// provenAt returns the least heap for which runPast finds the cycle.
func (c Cycle) provenAt(window int64) int64 {
	saved := (window + 63) &^ 63
	for saved < c.Start+window || saved < c.Period {
		saved *= 2
	}
	return (saved + c.Period - 1) &^ 63
}

// repeatsAt reports whether the window that ends before heap end is the saved one.
func (s *search) repeatsAt(end int64) bool {
	if s.saved.end == 0 {
		return false
	}
	for back := s.rule.window(); back > 0; back -= 64 {
		if (s.word(end-back)^s.saved.word(s.saved.end-back))&lowBits(back) != 0 {
			return false
		}
	}
	return true
}

// cycle completes a found period with its least start. It plays the game twice
// over, a period apart, until the two agree for a whole window.
func (s *search) cycle(ctx context.Context) (Cycle, error) {
	ahead, behind := s.sequence, s.saved
	ahead.restart()
	behind.restart()
	var start int64
	for behind.end < start+s.rule.window() {
		from := behind.end
		if err := ahead.advancePast(ctx, from+s.period+63); err != nil {
			return Cycle{}, err
		}
		if differ := behind.advance() ^ ahead.word(from+s.period); differ != 0 {
			start = from + int64(bits.Len64(differ))
		}
	}
	return Cycle{start, s.period}, nil
}
