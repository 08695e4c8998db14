// Package periods finds the cycles of very many small subtraction games, one after another.
//
// It goes from one losing heap to the next. All that matters after one is which of the coming
// heaps are already known to win, which fits in a word or two. A repeat of that proves the cycle.
package periods

import (
	"context"
	"math/bits"
)

// Version rises when a fix changes any result.
const Version = 1

// Cycle is the least start and least period of a sequence. A period of zero means that the search was given up.
type Cycle struct{ Start, Period int64 }

// Finder finds cycles for one goroutine.
type Finder struct {
	Nim    bool // of nim values, and not of wins and losses
	Misere bool
	// MaxSteps is the most that a cycle's start and period and the largest move may add up to.
	MaxSteps int64

	losses []int32 // the first losing heaps
	values []byte  // the first nim values
	run    runner
}

// Find returns the cycle of some ascending moves. It looks at its context only in a long search.
func (f *Finder) Find(ctx context.Context, moves []int) (c Cycle, err error) {
	if f.Nim {
		c, err = f.findNim(ctx, moves)
	} else if c = f.findShort(moves); c.Period == 0 {
		c, err = f.findLong(ctx, moves)
	}
	if c.Start+c.Period+int64(moves[len(moves)-1]) > f.MaxSteps {
		return Cycle{}, err
	}
	return c, err
}

// firstLoss is all that misere play changes: it moves the whole sequence up by the least move.
func (f *Finder) firstLoss(moves []int) int64 {
	if f.Misere {
		return int64(moves[0])
	}
	return 0
}

// Brent's method saves the state after firstSave losses, and then after twice as many each time, while they can be remembered.
const (
	firstSave  = 32
	remembered = 1 << 16
)

// runner goes on from the loss at losses[0], after which the coming heaps in wins are won, and fills
// in the next losses. It stops early when the state is saved again, and returns how many it filled in.
type runner func(losses []int32, wins, moves, saved uint64) (n int, last uint64)

func run(losses []int32, wins, moves, saved uint64) (n int, last uint64) {
	heap := losses[0]
	for n = 1; n < len(losses); n++ {
		gap := bits.TrailingZeros64(^wins|1<<63) & 63
		wins, heap = wins>>1>>gap|moves, heap+int32(gap)+1
		if losses[n] = heap; wins == saved {
			return n, wins
		}
	}
	return n - 1, wins
}

// findShort is for moves under 64. It remembers each loss, so one pass gives the start as well. It returns no cycle if that is too long.
func (f *Finder) findShort(moves []int) Cycle {
	if moves[len(moves)-1] > 63 {
		return Cycle{}
	}
	if f.losses == nil {
		f.losses, f.run = make([]int32, remembered+1), fastest()
	}
	var mask uint64
	for _, move := range moves {
		mask |= 1 << ((move - 1) & 63)
	}
	losses := f.losses
	losses[0] = int32(f.firstLoss(moves))
	for saved, end, wins := 0, firstSave, mask; end <= remembered; saved, end = end, 2*end {
		n, last := f.run(losses[saved:end+1], wins, mask, wins)
		if last != wins {
			wins = last
			continue
		}
		// Going back, the cycle holds until a loss has no twin a period later.
		period, i := losses[saved+n]-losses[saved], saved-1
		for i >= 0 && losses[i+n]-losses[i] == period {
			i--
		}
		odd := losses[i+n] - period
		if i >= 0 {
			odd = max(odd, losses[i])
		}
		return Cycle{int64(max(odd+1, 0)), int64(period)}
	}
	return Cycle{}
}

// state is a losing heap, and which of the 128 after it are won.
type state struct {
	heap      int64
	low, high uint64
}

func (s state) next(moves state) state {
	if s.low == ^uint64(0) {
		if s.heap, s.low, s.high = s.heap+64, s.high, 0; s.low == ^uint64(0) {
			s.heap, s.low = s.heap+64, 0
		}
	}
	gap := bits.TrailingZeros64(^s.low|1<<63) & 63
	return state{s.heap + int64(gap) + 1, s.low>>1>>gap | s.high<<(63-gap) | moves.low, s.high>>1>>gap | moves.high}
}

func (s state) repeats(other state) bool { return s.low == other.low && s.high == other.high }

// lookEvery is how many losses pass between two looks at the context.
const lookEvery = 1 << 22

// findLong takes any moves and any cycle, in no memory. It runs the sequence again to find the start.
func (f *Finder) findLong(ctx context.Context, moves []int) (Cycle, error) {
	first := state{heap: f.firstLoss(moves)}
	for _, move := range moves {
		first.low, first.high = first.low|1<<(move-1), first.high|1<<uint(move-65)
	}
	saved, s, n := first, first.next(first), int64(1)
	for power := int64(firstSave); !s.repeats(saved); s, n = s.next(first), n+1 {
		// A cycle within the limit has begun by MaxSteps, so a state saved there is the last that is needed.
		if n == power || s.heap-saved.heap > f.MaxSteps {
			if saved.heap >= f.MaxSteps && s.heap-saved.heap > f.MaxSteps {
				return Cycle{}, nil
			}
			saved, power, n = s, 2*power, 0
		}
		if n%lookEvery == lookEvery-1 && ctx.Err() != nil {
			return Cycle{}, ctx.Err()
		}
	}
	period, before := s.heap-saved.heap, first
	for i := range n - 1 {
		if before = before.next(first); i%lookEvery == lookEvery-1 && ctx.Err() != nil {
			return Cycle{}, ctx.Err()
		}
	}
	odd := before.heap - period
	for i, behind, ahead := 1, first, before.next(first); ; i, behind, ahead = i+1, behind.next(first), ahead.next(first) {
		if ahead.heap-behind.heap != period {
			odd = max(behind.heap, ahead.heap-period)
		} else if ahead.repeats(behind) {
			return Cycle{max(odd+1, 0), period}, nil
		}
		if i%lookEvery == 0 && ctx.Err() != nil {
			return Cycle{}, ctx.Err()
		}
	}
}
