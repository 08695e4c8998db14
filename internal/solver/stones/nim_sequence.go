package stones

import (
	"context"
	"math/bits"
	"slices"

	"cairn/internal/solver"
)

// nimSequence works out nim values, one heap after another. Its buffer always holds the last window of them.
type nimSequence struct {
	moves  []int64
	window int
	values []uint16 // up to the heap before end; heaps under zero get a value that no real heap can have
	end    int64    // the first heap not yet judged
	seen   []int64  // for each value, the last heap that could move to it
}

// nimRoom returns how many values a sequence keeps, so that it seldom slides its window back.
func nimRoom(rule Rule) int64 { return rule.window() + rule.window()/8 + 1<<12 }

func newNimSequence(rule Rule, room int64) *nimSequence {
	s := &nimSequence{
		moves:  rule.Moves,
		window: int(rule.window()),
		values: solver.Make[uint16](int(room)),
		seen:   make([]int64, len(rule.Moves)+2),
	}
	s.restart()
	return s
}

func (s *nimSequence) restart() {
	s.values = s.values[:s.window]
	s.end = 0
	for i := range s.values {
		s.values[i] = uint16(len(s.moves) + 1)
	}
	clear(s.seen)
}

// stride returns how many heaps are judged between two checks of the context.
func (s *nimSequence) stride() int64 { return min(1<<12, int64(1<<22/len(s.moves))) }

// advance judges up to a stride of heaps. It returns their values, after those of the window before them.
func (s *nimSequence) advance(n int64) []uint16 {
	if len(s.values)+int(n) > cap(s.values) {
		s.values = s.values[:copy(s.values, s.lastWindow())]
	}
	from := len(s.values)
	values := s.values[:from+int(n)]
	for i := from; i < len(values); i++ {
		s.end++
		values[i] = s.leastMissing(values, i)
	}
	s.values = values
	return values[from-s.window:]
}

// leastMissing returns the least value that no move from values[i] leads to.
func (s *nimSequence) leastMissing(values []uint16, i int) uint16 {
	if len(s.moves) < 63 {
		var reached uint64
		for _, move := range s.moves {
			reached |= 1 << (values[i-int(move)] & 63)
		}
		return uint16(bits.TrailingZeros64(^reached))
	}
	seen := s.seen
	heap := s.end
	least := 0
	for _, move := range s.moves {
		seen[values[i-int(move)]] = heap
	}
	for seen[least] == heap {
		least++
	}
	return uint16(least)
}

// advancePast judges every heap up to the given one, and no other.
func (s *nimSequence) advancePast(ctx context.Context, heap int64) error {
	for s.end <= heap {
		before := s.end / s.stride()
		s.advance(min(heap+1-s.end, s.stride()))
		if s.end/s.stride() != before && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (s *nimSequence) lastWindow() []uint16 { return s.values[len(s.values)-s.window:] }

// findNimCycle is Brent's method, as in [search]. It returns nil if it passes the heap first.
func findNimCycle(ctx context.Context, rule Rule, heap int64) (*Cycle, error) {
	s := newNimSequence(rule, nimRoom(rule))
	other := newNimSequence(rule, nimRoom(rule))
	saved := other.lastWindow()
	leaving := hashWeight(rule.window())
	if err := s.advancePast(ctx, rule.window()-1); err != nil {
		return nil, err
	}
	var hash uint64 // of the last window
	for _, value := range s.lastWindow() {
		hash = hash*hashBase + uint64(value)
	}
	for s.end <= heap {
		copy(saved, s.lastWindow())
		for savedAt, savedHash := s.end, hash; s.end < 2*savedAt && s.end <= heap; {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			from := s.end
			values := s.advance(min(s.stride(), 2*savedAt-from, heap+1-from))
			for i, value := range values[s.window:] {
				hash = hash*hashBase + (uint64(value) - leaving*uint64(values[i]))
				if hash == savedHash && slices.Equal(values[i+1:i+1+s.window], saved) {
					return leastNimStart(ctx, s, other, from+int64(i)+1-savedAt)
				}
			}
		}
	}
	return nil, nil
}

// nimProvenAt returns the least heap for which findNimCycle finds the cycle.
func nimProvenAt(c Cycle, window int64) int64 {
	saved := window
	for saved < c.Start+window || saved < c.Period {
		saved *= 2
	}
	return saved + c.Period - 1
}

// leastNimStart plays the game twice over, a period apart, until the two agree for a whole window.
func leastNimStart(ctx context.Context, ahead, behind *nimSequence, period int64) (*Cycle, error) {
	ahead.restart()
	behind.restart()
	c := &Cycle{Period: period}
	err := ahead.advancePast(ctx, period-1)
	for ; err == nil && behind.end < c.Start+int64(behind.window); err = ctx.Err() {
		from := behind.end
		n := min(behind.stride(), c.Start+int64(behind.window)-behind.end+64)
		later := ahead.advance(n)[ahead.window:]
		for i, value := range behind.advance(n)[behind.window:] {
			if value != later[i] {
				c.Start = from + int64(i) + 1
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// NimValues returns the nim values of the first n heaps.
func NimValues(ctx context.Context, moves []int64, n int64) ([]uint16, error) {
	rule := Rule{Moves: moves}.upTo(n)
	if rule.window() >= n && len(rule.Moves) == 1 {
		return make([]uint16, n), nil
	}
	s := newNimSequence(rule, rule.window()+n)
	err := s.advancePast(ctx, n-1)
	return s.values[s.window:], err
}

// NimCycle returns the cycle of the nim values. It may give up and return nil if the cycle's start, its period
// and the largest move add up to more than steps.
func NimCycle(ctx context.Context, moves []int64, steps int64) (*Cycle, error) {
	return findNimCycle(ctx, Rule{Moves: moves}, 3*steps) // see nimProvenAt
}
