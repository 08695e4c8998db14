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

// query is several games of one rule, each of which asks about many heaps. A game is known by its index.
type query interface {
	// largest returns a game's largest heap.
	largest(game int) int64
	// efforts lists the attempts at a table, cheapest first.
	efforts() []effort
	// newTable returns nil if the small moves have no short cycle before the horizon.
	newTable(ctx context.Context, small Rule, horizon int64) (*table, error)
	// sequenceBytes returns the memory that one run of the programme takes.
	sequenceBytes(legal Rule) int64
	// search returns nil if it reaches the heap before it has proved the cycle.
	search(ctx context.Context, legal Rule, heap int64) (*Cycle, error)
	// provenAt returns the least heap for which search finds a cycle.
	provenAt(c Cycle, window int64) int64

	// lookUp answers games from a table.
	lookUp(ctx context.Context, t *table, games []int) error
	// walk answers games by running the programme up to their heaps. If c is not nil, it folds the heaps first.
	walk(ctx context.Context, legal Rule, c *Cycle, games []int) error
}

// Ending says how the solve of a game of many heaps ended: with the cycle that it proved, or with an error.
type Ending struct {
	Cycle *Cycle // of the whole rule; nil if the heaps were reached without one
	Err   error
}

// searchShare limits the search for a cycle to the first quarter of the way to a heap.
// A cycle that takes longer to prove would save little.
const searchShare = 4

// sharedSolve answers a query. Its games share the work, but each gets the ending that it would have alone.
type sharedSolve struct {
	query
	rule    Rule
	limit   int64
	endings []Ending
	tables  map[effort]*table
}

// solveTogether takes the games in tiers of about equal size. So no game waits for a much larger one, and all
// the walks together take little longer than the last.
func solveTogether(ctx context.Context, in query, rule Rule, games int, limit int64) []Ending {
	s := sharedSolve{in, rule, limit, make([]Ending, games), map[effort]*table{}}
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
		n, _ := slices.BinarySearchFunc(open, end, func(game int, end int64) int {
			return cmp.Compare(in.largest(game), end)
		})
		tier := open[:max(n, 1)]
		open = open[len(tier):]
		switch {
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

func (s sharedSolve) end(games []int, c *Cycle, err error) {
	for _, game := range games {
		s.endings[game] = Ending{c, err}
	}
}

// tableFor returns the table for a game whose largest heap is given, or nil if there is none.
// The answer is the same for every larger heap below end.
func (s sharedSolve) tableFor(ctx context.Context, heap int64) (t *table, end int64, err error) {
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
			t, err = remember(s.rule, e, func() (*table, error) { return s.newTable(ctx, small, e.horizon) })
			if err != nil {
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

// walkTier fails the games that need more than the memory limit, and walks to the heaps of the others.
func (s sharedSolve) walkTier(ctx context.Context, tier []int) {
	for ; len(tier) > 0; tier = tier[:len(tier)-1] {
		heap := s.largest(tier[len(tier)-1])
		legal := s.rule.upTo(heap)
		need := s.sequenceBytes(legal)
		cycleHelps := heap/searchShare > legal.window()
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
			// A game reports the cycle only if its own search would have proved it.
			reach := s.largest(game) / searchShare
			if c != nil && reach > s.rule.window() && reach >= s.provenAt(*c, s.rule.window()) {
				s.endings[game].Cycle = c
			}
		}
		return
	}
}

// cycleBefore returns the cycle from the memo, or else searches for it up to the heap. It returns nil if it finds none.
func (s sharedSolve) cycleBefore(ctx context.Context, legal Rule, heap int64) (*Cycle, error) {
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
