package stones

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"cairn/internal/solver"
)

// inquiry is some games of one rule that each ask about many heaps. Games are known by their index.
type inquiry interface {
	// largest returns a game's largest heap.
	largest(game int) int64
	// efforts lists the attempts at a table, cheapest first.
	efforts() []effort
	// newTable returns nil if the small moves have no short cycle before the horizon.
	newTable(ctx context.Context, small Rule, horizon int64) (*table, error)
	// sequenceBytes is the memory of one run of the programme.
	sequenceBytes(legal Rule) int64
	// search returns nil if it reaches the heap before it has proved the cycle.
	search(ctx context.Context, legal Rule, heap int64) (*Cycle, error)
	// provenAt returns the least heap for which search finds a cycle.
	provenAt(c Cycle, window int64) int64

	lookUp(ctx context.Context, t *table, games []int) error
	// walk runs the programme up to the games' heaps, which a cycle folds if there is one.
	walk(ctx context.Context, legal Rule, c *Cycle, games []int) error
}

// Ending is what a game of many heaps has beside its answer.
type Ending struct {
	Cycle *Cycle // of the whole rule; nil if the heaps were reached without one
	Err   error
}

// searchShare is the part of the way to a heap that is spent in search of a cycle. A longer cycle would save little.
const searchShare = 4

// sharing answers an inquiry, and gives each game the ending that it would have alone.
type sharing struct {
	inquiry
	rule    Rule
	limit   int64
	endings []Ending
	tables  map[effort]*table
}

// share takes the games in tiers of about equal size. So none waits for a much larger one, and all the walks together are little longer than the last.
func share(ctx context.Context, in inquiry, rule Rule, games int, limit int64) []Ending {
	s := sharing{in, rule, limit, make([]Ending, games), map[effort]*table{}}
	open := make([]int, games)
	for i := range open {
		open[i] = i
	}
	slices.SortFunc(open, func(a, b int) int { return cmp.Compare(in.largest(a), in.largest(b)) })
	for len(open) > 0 {
		t, end, err := s.tableFor(ctx, in.largest(open[0]))
		if t == nil {
			end = min(end, int64(4)<<(bits.Len64(uint64(in.largest(open[0])))&^1))
		}
		n, _ := slices.BinarySearchFunc(
			open,
			end,
			func(game int, end int64) int { return cmp.Compare(in.largest(game), end) },
		)
		tier := open[:max(n, 1)]
		switch open = open[len(tier):]; {
		case err != nil:
			s.end(tier, nil, err)
		case t == nil:
			s.walkTier(ctx, tier)
		case t.below == forever:
			s.end(tier, &t.Cycle, in.lookUp(ctx, t, tier))
		default:
			s.end(tier, nil, in.lookUp(ctx, t, tier))
		}
	}
	return s.endings
}

func (s sharing) end(games []int, c *Cycle, err error) {
	for _, game := range games {
		s.endings[game] = Ending{c, err}
	}
}

// tableFor returns the table that serves a game with a largest heap, or nil. The same holds for all larger ones below end.
func (s sharing) tableFor(ctx context.Context, heap int64) (t *table, end int64, err error) {
	tried := 0
	end = forever
	for i, e := range s.efforts() {
		small := s.rule.upTo(e.maxMove)
		if i > 0 && heap <= e.horizon {
			end = min(end, e.horizon+1)
			continue
		}
		if small.window() > e.maxMove || len(small.Moves) == tried {
			continue
		}
		if i > 0 {
			tried = len(small.Moves)
		}
		t, known := s.tables[e]
		if !known {
			if t, err = remember(
				s.rule,
				e,
				func() (*table, error) { return s.newTable(ctx, small, e.horizon) },
			); err != nil {
				return nil, end, err
			}
			s.tables[e] = t
		}
		if t != nil && heap < t.below {
			return t, t.below, nil
		}
	}
	if heap < s.rule.Moves[0] {
		return stuckTable(s.rule), min(end, s.rule.Moves[0]), nil
	}
	return nil, end, nil
}

// walkTier leaves out the games that the memory is too small for, and walks to the others.
func (s sharing) walkTier(ctx context.Context, tier []int) {
	for ; len(tier) > 0; tier = tier[:len(tier)-1] {
		heap := s.largest(tier[len(tier)-1])
		legal := s.rule.upTo(heap)
		need, cycleHelps := s.sequenceBytes(legal), heap/searchShare > legal.window()
		if cycleHelps {
			need *= 2
		}
		if need > s.limit {
			s.end(tier[len(tier)-1:], nil, windowError(legal, need))
			continue
		}
		var c *Cycle
		var err error
		if cycleHelps {
			c, err = s.cycleBefore(ctx, legal, heap/searchShare)
		}
		if err == nil {
			err = s.walk(ctx, legal, c, tier)
		}
		s.end(tier, nil, err)
		for _, game := range tier {
			if reach := s.largest(
				game,
			) / searchShare; c != nil && reach > s.rule.window() &&
				reach >= s.provenAt(*c, s.rule.window()) {
				s.endings[game].Cycle = c
			}
		}
		return
	}
}

// cycleBefore is search, through the memo.
func (s sharing) cycleBefore(ctx context.Context, legal Rule, heap int64) (*Cycle, error) {
	t, err := remember(legal, effort{nim: s.efforts()[0].nim}, func() (*table, error) {
		c, err := s.search(ctx, legal, heap)
		if c == nil {
			return nil, cmp.Or(err, errNothingLearnt)
		}
		return &table{Cycle: *c}, err
	})
	switch {
	case errors.Is(err, errNothingLearnt):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return &t.Cycle, nil
}

func windowError(legal Rule, need int64) error {
	return &solver.MemoryError{
		What: fmt.Sprintf("with no short cycle to prove, the move %d", legal.window()),
		Need: need,
	}
}
