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
	Nim    bool // find the cycle of the nim values, and not that of wins and losses
	Misere bool
	// MaxSteps is the most that a cycle's start and period and the largest move may add up to.
	MaxSteps int64

	losses  []int32 // the first losing heaps
	values  []byte  // the first nim values
	runners runners
}

// Find returns the cycle of a set of moves, which must be ascending. It checks the context only in a long search.
func (f *Finder) Find(ctx context.Context, moves []int) (c Cycle, err error) {
	if f.Nim {
		c, err = f.findNim(ctx, moves)
	} else {
		c = f.findShort(moves)
		if c.Period == 0 {
			c, err = f.findLong(ctx, moves)
		}
	}
	if c.Start+c.Period+int64(moves[len(moves)-1]) > f.MaxSteps {
		return Cycle{}, err
	}
	return c, err
}

// firstLoss returns the first losing heap. That is all that misere play changes: it shifts the whole sequence
// up by the least move.
func (f *Finder) firstLoss(moves []int) int64 {
	if f.Misere {
		return int64(moves[0])
	}
	return 0
}

// Brent's method saves the state after firstSave losses, and again each time that their number has doubled.
// A short search stores up to maxStored losses or nim values.
const (
	firstSave = 32
	maxStored = 1 << 16
)

// findShort stores every loss, so that one pass gives the start as well as the period.
// It returns no cycle if the buffer fills first.
func (f *Finder) findShort(moves []int) Cycle {
	if f.losses == nil {
		f.losses = make([]int32, maxStored+1)
		f.runners = fastest()
	}
	losses := f.losses
	mask := maskOf(moves)
	run := f.runners.narrow
	if moves[len(moves)-1] > 63 {
		run = f.runners.wide
	}
	losses[0] = int32(f.firstLoss(moves))
	wins := mask
	for saved, end := 0, firstSave; end <= maxStored; saved, end = end, 2*end {
		n, low, high := run(losses[saved:end+1], wins.low, wins.high, mask.low, mask.high)
		if last := (won{low, high}); last != wins {
			wins = last
			continue
		}
		// Go back to the last heap whose outcome differs from that of the heap one period later.
		// The cycle starts just after it.
		period := losses[saved+n] - losses[saved]
		i := saved - 1
		for i >= 0 && losses[i+n]-losses[i] == period {
			i--
		}
		lastMismatch := losses[i+n] - period
		if i >= 0 {
			lastMismatch = max(lastMismatch, losses[i])
		}
		return Cycle{int64(max(lastMismatch+1, 0)), int64(period)}
	}
	return Cycle{}
}

// state is a losing heap, and the heaps after it that are already known to win.
type state struct {
	heap int64
	won
}

func (s state) next(moves won) state {
	gap, won := s.won.next(moves)
	return state{s.heap + int64(gap), won}
}

// lookEvery is how many losses pass between two checks of the context.
const lookEvery = 1 << 22

// findLong works for any moves and any cycle. It stores no losses, so it runs the sequence again to find the start.
func (f *Finder) findLong(ctx context.Context, moves []int) (Cycle, error) {
	mask := maskOf(moves)
	first := state{f.firstLoss(moves), mask}
	saved := first
	s := first.next(mask)
	n := int64(1) // losses since the state was saved
	for power := int64(firstSave); s.won != saved.won; n++ {
		// A cycle within the limit has begun by MaxSteps, so a state saved there is the last that is needed.
		if n == power || s.heap-saved.heap > f.MaxSteps {
			if saved.heap >= f.MaxSteps && s.heap-saved.heap > f.MaxSteps {
				return Cycle{}, nil
			}
			saved = s
			power *= 2
			n = 0
		}
		if n%lookEvery == lookEvery-1 && ctx.Err() != nil {
			return Cycle{}, ctx.Err()
		}
		s = s.next(mask)
	}
	// The period has n losses. Run the sequence twice, n losses apart, until the two states agree.
	period := s.heap - saved.heap
	before := first
	for i := range n - 1 {
		before = before.next(mask)
		if i%lookEvery == lookEvery-1 && ctx.Err() != nil {
			return Cycle{}, ctx.Err()
		}
	}
	lastMismatch := before.heap - period
	behind, ahead := first, before.next(mask)
	for i := 1; ; i++ {
		if ahead.heap-behind.heap != period {
			lastMismatch = max(behind.heap, ahead.heap-period)
		} else if ahead.won == behind.won {
			return Cycle{max(lastMismatch+1, 0), period}, nil
		}
		if i%lookEvery == 0 && ctx.Err() != nil {
			return Cycle{}, ctx.Err()
		}
		behind, ahead = behind.next(mask), ahead.next(mask)
	}
}
