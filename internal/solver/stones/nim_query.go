package stones

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
)

// nimQuery is the [query] that judges games of several heaps by their nim values.
type nimQuery struct {
	rule      Rule
	games     [][]int64
	positions []Position
}

// maxNimTable is the most values that a table keeps.
const maxNimTable = 1 << 19

var nimEfforts = []effort{{1 << 10, 1 << 13, true}, {1 << 12, 1 << 21, true}, {1 << 16, 1 << 21, true}}

func (n nimQuery) largest(game int) int64             { return n.games[game][len(n.games[game])-1] }
func (nimQuery) efforts() []effort                    { return nimEfforts }
func (nimQuery) sequenceBytes(legal Rule) int64       { return 2 * nimRoom(legal) }
func (nimQuery) provenAt(c Cycle, window int64) int64 { return nimProvenAt(c, window) }

func (nimQuery) search(ctx context.Context, legal Rule, heap int64) (*Cycle, error) {
	return findNimCycle(ctx, legal, heap)
}

// newTable tabulates the small moves, and finds up to which heap the table also holds for the others.
// A further move changes no nim value if it never leads from a heap to one of the same value.
func (n nimQuery) newTable(ctx context.Context, small Rule, horizon int64) (*table, error) {
	c, err := findNimCycle(ctx, small, horizon)
	if c == nil || c.Start+c.Period+small.window() > maxNimTable {
		return nil, err
	}
	t := &table{Cycle: *c, window: small.window(), below: forever}
	t.values, err = NimValues(ctx, small.Moves, c.Start+c.Period+small.window())
	for _, move := range n.rule.Moves[len(small.Moves):] {
		for heap := int64(0); err == nil && heap < c.Start+c.Period; heap++ {
			if t.values[heap] == t.values[c.fold(heap+move, 0)] {
				t.below = move
				return t, nil
			}
		}
		err = cmp.Or(err, ctx.Err())
	}
	return t, err
}

func (n nimQuery) lookUp(ctx context.Context, t *table, games []int) error {
	for _, game := range games {
		p := n.begin(game)
		for i, heap := range n.games[game] {
			p.Values[i] = int64(t.values[t.fold(heap, 0)])
			p.Sum ^= p.Values[i]
		}
		for i, heap := range n.games[game] {
			if i%256 == 255 && ctx.Err() != nil {
				return ctx.Err()
			}
			if len(p.Takes) < MaxListed && n.mayList(game, i) {
				near, far := n.rule.split(heap, t.window)
				n.listTakes(game, i, near, t.values[:t.fold(heap, t.window)])
				for _, move := range far {
					if int64(t.values[t.fold(heap-move, 0)]) == p.Values[i]^p.Sum {
						p.Takes = append(p.Takes, Take{heap, move})
					}
				}
			}
		}
		p.trim()
	}
	return nil
}

func (n nimQuery) begin(game int) *Position {
	n.positions[game] = Position{Values: make([]int64, len(n.games[game]))}
	return &n.positions[game]
}

// mayList reports whether one of a game's heaps can add to its first winning takes.
func (n nimQuery) mayList(game, i int) bool {
	p := &n.positions[game]
	heaps := n.games[game]
	if len(p.Takes) >= MaxListed {
		p.trim()
		if p.Takes[MaxListed-1].Heap < heaps[i] {
			return false
		}
	}
	return p.Sum != 0 && (i == 0 || heaps[i] != heaps[i-1])
}

// listTakes tries some moves on one of a game's heaps, given the values of the heaps just below it.
func (n nimQuery) listTakes(game, i int, moves []int64, below []uint16) {
	p := &n.positions[game]
	wanted := uint16(p.Values[i] ^ p.Sum)
	for _, move := range moves {
		if below[len(below)-int(move)] == wanted {
			p.Takes = append(p.Takes, Take{n.games[game][i], move})
		}
	}
}

// trim sorts the takes by heap and keeps the first MaxListed. The takes from one heap are in order already.
func (p *Position) trim() {
	byHeap := func(a, b Take) int { return cmp.Compare(a.Heap, b.Heap) }
	if !slices.IsSortedFunc(p.Takes, byHeap) {
		slices.SortStableFunc(p.Takes, byHeap)
	}
	if len(p.Takes) > 2*MaxListed {
		p.Takes = slices.Clone(p.Takes[:MaxListed])
	}
	p.Takes = p.Takes[:min(len(p.Takes), MaxListed)]
}

// walk goes over the heaps twice, since which takes win shows only once the sum is known.
func (n nimQuery) walk(ctx context.Context, legal Rule, c *Cycle, games []int) error {
	if heaps := int64(1) << bits.Len64(uint64(n.largest(games[len(games)-1]))); heaps <= maxNimTable/2 {
		t, err := remember(n.rule, effort{horizon: heaps, nim: true}, func() (*table, error) {
			values, err := NimValues(ctx, n.rule.Moves, heaps)
			return &table{Cycle: Cycle{heaps, 1}, values: values, window: heaps}, err
		})
		if err != nil {
			return err
		}
		return n.lookUp(ctx, t, games)
	}
	type stop struct {
		heap        int64
		game, index int32
	}
	var stops []stop
	for _, game := range games {
		n.begin(game)
		stops = slices.Grow(stops, len(n.games[game]))
		for i, heap := range n.games[game] {
			if c != nil {
				heap = c.fold(heap, legal.window())
			}
			stops = append(stops, stop{heap, int32(game), int32(i)})
		}
	}
	slices.SortFunc(stops, func(a, b stop) int { return cmp.Compare(a.heap, b.heap) })
	s := newNimSequence(legal, nimRoom(legal))
	for _, at := range stops {
		if err := s.advancePast(ctx, at.heap); err != nil {
			return err
		}
		p := &n.positions[at.game]
		p.Values[at.index] = int64(s.values[len(s.values)-1])
		p.Sum ^= p.Values[at.index]
	}
	s.restart()
	for _, at := range stops {
		if game, i := int(at.game), int(at.index); n.mayList(game, i) {
			if err := cmp.Or(s.advancePast(ctx, at.heap-1), ctx.Err()); err != nil {
				return err
			}
			moves, _ := legal.split(at.heap, at.heap)
			n.listTakes(game, i, moves, s.values)
		}
	}
	for _, game := range games {
		n.positions[game].trim()
	}
	return nil
}
