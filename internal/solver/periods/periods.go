// Package periods finds the cycles of very many small subtraction games, one after another.
//
// It goes from one losing heap to the next. All that matters after one is which of the coming
// heaps are already known to win, which fits in a word or two. A repeat of that proves the cycle.
package periods

import "context"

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

	losses  []int32 // the first losing heaps
	values  []byte  // the first nim values
	runners runners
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

// findShort remembers each loss, so one pass gives the start as well. It returns no cycle if that is too long.
func (f *Finder) findShort(moves []int) Cycle {
	if f.losses == nil {
		f.losses, f.runners = make([]int32, remembered+1), fastest()
	}
	losses, mask, run := f.losses, maskOf(moves), f.runners.narrow
	if moves[len(moves)-1] > 63 {
		run = f.runners.wide
	}
	losses[0] = int32(f.firstLoss(moves))
	for saved, end, wins := 0, firstSave, mask; end <= remembered; saved, end = end, 2*end {
		n, low, high := run(losses[saved:end+1], wins.low, wins.high, mask.low, mask.high)
		if last := (won{low, high}); last != wins {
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

// state is a losing heap, and what is won after it.
type state struct {
	heap int64
	won
}

func (s state) next(moves won) state {
	gap, won := s.won.next(moves)
	return state{s.heap + int64(gap), won}
}

// lookEvery is how many losses pass between two looks at the context.
const lookEvery = 1 << 22

// findLong takes any moves and any cycle, in no memory. It runs the sequence again to find the start.
func (f *Finder) findLong(ctx context.Context, moves []int) (Cycle, error) {
	mask := maskOf(moves)
	first := state{f.firstLoss(moves), mask}
	saved, s, n := first, first.next(mask), int64(1)
	for power := int64(firstSave); s.won != saved.won; s, n = s.next(mask), n+1 {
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
		if before = before.next(mask); i%lookEvery == lookEvery-1 && ctx.Err() != nil {
			return Cycle{}, ctx.Err()
		}
	}
	odd := before.heap - period
	for i, behind, ahead := 1, first, before.next(mask); ; i, behind, ahead = i+1, behind.next(mask), ahead.next(mask) {
		if ahead.heap-behind.heap != period {
			odd = max(behind.heap, ahead.heap-period)
		} else if ahead.won == behind.won {
			return Cycle{max(odd+1, 0), period}, nil
		}
		if i%lookEvery == 0 && ctx.Err() != nil {
			return Cycle{}, ctx.Err()
		}
	}
}
