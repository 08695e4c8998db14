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

	// A rolling hash of the last window picks out the few windows that are worth comparing in full. It is checked
	// only once in 64 heaps. That is enough: if the saved window has repeated within those heaps, then the last
	// window equals one of the 64 that followed the saved one the first time.
	hash      uint64
	leaving   uint64     // the weight of the bit that leaves the window
	followers [64]uint64 // the hashes of the saved window and of the 63 after it
	sieve     [16]uint64 // a set of the top ten bits of those hashes, which rules most windows out at once

	period int64 // zero until found
}

const hashBase = 0x9e3779b97f4a7c15

func newSearch(rule Rule) *search {
	return &search{sequence: newSequence(rule), saved: newSequence(rule), leaving: hashWeight(rule.window())}
}

// hashWeight returns the weight in the rolling hash of what came n heaps ago.
func hashWeight(n int64) uint64 {
	weight := uint64(1)
	base := uint64(hashBase)
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			weight *= base
		}
		base *= base
	}
	return weight
}

// byteWeight is what the hash is multiplied by when eight more heaps enter it.
var byteWeight = hashWeight(8)

// byteHashes has the hash of every pattern of eight heaps.
var byteHashes = func() (hashes [256]uint64) {
	for heaps := range hashes {
		for i := range 8 {
			hashes[heaps] = hashes[heaps]*hashBase + uint64(heaps>>i&1)
		}
	}
	return hashes
}()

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
		if from == s.saved.end && from > 0 {
			s.noteFollowers(s.word(from), out)
		}
		s.roll(s.word(from), out)
		if s.sieve[s.hash>>60]>>(s.hash>>54&63)&1 == 1 {
			for back := int64(63); back >= 0; back-- {
				if s.followers[back] == s.hash && s.repeatsAt(s.end-back) {
					s.period = s.end - back - s.saved.end
					return nil
				}
			}
		}
		// A window that reaches under heap zero is not real, and proves nothing.
		if s.end >= window && s.end >= 2*s.saved.end {
			s.saved.copyFrom(s.sequence)
		}
	}
	return nil
}

// roll takes 64 heaps into the hash, and 64 out of it.
func (s *search) roll(in, out uint64) {
	hash := s.hash
	for range 8 {
		hash = hash*byteWeight + (byteHashes[byte(in)] - s.leaving*byteHashes[byte(out)])
		in, out = in>>8, out>>8
	}
	s.hash = hash
}

// noteFollowers records the hash at each of the 64 heaps that the next roll passes over.
func (s *search) noteFollowers(in, out uint64) {
	clear(s.sieve[:])
	hash := s.hash
	for i := range s.followers {
		s.followers[i] = hash
		s.sieve[hash>>60] |= 1 << (hash >> 54 & 63)
		hash = hash*hashBase + (in&1 - s.leaving&-(out&1))
		in, out = in>>1, out>>1
	}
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
