package stones

import (
	"context"
	"math"
)

// table holds the whole cycle of a rule's small moves. Adding a move changes
// nothing if it never leads from a losing heap to a losing heap, so the table
// often serves for the large moves too, which would fit in no window.
type table struct {
	Cycle
	losses []uint64 // a bit for each heap up to the end of the first period, and one word more
	values []uint16 // in a table of nim values: the value of each such heap, and one window more
	window int64    // the largest of the small moves
	below  int64    // the table is right for heaps under this, which is forever if it is right for all
}

// stuckTable returns the table of the heaps from which no move is legal.
func stuckTable(rule Rule) *table {
	t := &table{Cycle: Cycle{Period: 1}, losses: make([]uint64, 2), values: []uint16{0}, below: rule.Moves[0]}
	if !rule.Misere {
		t.losses[0] = ^uint64(0)
	}
	return t
}

const (
	forever       = math.MaxInt64
	maxTableHeaps = 12 << 20
)

// effort bounds one attempt at a table.
type effort struct {
	maxMove int64 // larger moves are left out of the search, and then proved to change nothing
	horizon int64 // the heap at which the search gives up
	nim     bool  // the table is of nim values, and not of wins and losses
}

// The first effort is cheap enough to spend on any game. A later one is made
// only for heaps beyond its horizon.
var efforts = []effort{{1 << 10, 1 << 13, false}, {1 << 12, 1 << 25, false}, {1 << 20, 1 << 25, false}}

// askTables answers the questions that a table can, and returns the others.
func askTables(ctx context.Context, rule Rule, open questions) (questions, error) {
	tried := 0
	for i, e := range efforts {
		if len(open) == 0 || i > 0 && open.largest() <= e.horizon {
			break
		}
		small := rule.upTo(e.maxMove)
		if small.window() > e.maxMove || len(small.Moves) == tried {
			continue
		}
		if i > 0 {
			tried = len(small.Moves)
		}
		t, err := remember(rule, e, func() (*table, error) { return newTable(ctx, rule, small, e.horizon) })
		if err != nil {
			return open, err
		}
		for ; t != nil && len(open) > 0 && open[0].heap < t.below; open = open[1:] {
			open[0].answer(rule, t.loses)
			// A heap within the horizon has this table only because a larger heap asked for it. Solved alone,
			// it would be walked to, so it reports the cycle only if that walk would prove it.
			heap := open[0].heap
			if t.below == forever && (i == 0 || heap > e.horizon || walkProves(rule, t.Cycle, heap)) {
				open[0].outcome.Cycle = new(t.Cycle)
			}
		}
	}
	return open, nil
}

// newTable returns nil if the small moves have no short cycle before the horizon.
func newTable(ctx context.Context, rule, small Rule, horizon int64) (*table, error) {
	s := newSearch(small)
	if err := s.runPast(ctx, horizon); err != nil || s.period == 0 {
		return nil, err
	}
	cycle, err := s.cycle(ctx)
	if err != nil || cycle.Start+cycle.Period > maxTableHeaps {
		return nil, err
	}
	t := &table{Cycle: cycle, losses: make([]uint64, (cycle.Start+cycle.Period)/64+2), below: forever}
	s.restart()
	for i := range t.losses {
		if err := s.advancePast(ctx, s.end); err != nil {
			return nil, err
		}
		t.losses[i] = s.word(s.end - 64)
	}
	for _, move := range rule.Moves[len(small.Moves):] {
		if t.joinsLosses(move) {
			t.below = move
			break
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// joinsLosses reports whether the move leads from one losing heap to another. Since the table cycles, it is
// enough to try the lower heap up to the end of the first period.
func (t *table) joinsLosses(move int64) bool {
	for heap := int64(0); heap < t.Start+t.Period; heap += 64 {
		if t.word(heap)&t.word(heap+move) != 0 {
			return true
		}
	}
	return false
}

// word returns the 64 heaps from the given one.
func (t *table) word(from int64) uint64 {
	from = t.fold(from, 0)
	return join(t.losses[from/64], t.losses[from/64+1], from)
}

func (t *table) loses(heap int64) bool { return t.word(heap)&1 == 1 }
