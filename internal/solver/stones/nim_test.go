package stones

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"cairn/internal/solver"
)

// tree judges several heaps by trying every move, with no theory. A rule with no moves allows any take.
type tree struct {
	Rule
	known map[string]bool
}

func (g tree) takes(heaps []int64) (winning []Take, stuck bool) {
	stuck = true
	for i, heap := range heaps {
		for take := int64(1); take <= heap; take++ {
			if len(g.Moves) == 0 || slices.Contains(g.Moves, take) {
				next := slices.Clone(heaps)
				next[i] -= take
				stuck = false
				if !g.wins(next) && !slices.Contains(winning, Take{heap, take}) {
					winning = append(winning, Take{heap, take})
				}
			}
		}
	}
	return winning, stuck
}

func (g tree) wins(heaps []int64) bool {
	slices.Sort(heaps)
	key := fmt.Sprint(heaps)
	if _, known := g.known[key]; !known {
		winning, stuck := g.takes(heaps)
		g.known[key] = len(winning) > 0 || stuck && g.Misere
	}
	return g.known[key]
}

func drawHeaps(t *rapid.T, heap *rapid.Generator[int64], most int) []int64 {
	return slices.Sorted(slices.Values(rapid.SliceOfN(heap, 1, most).Draw(t, "heaps")))
}

func TestSeveralHeapsAgreeWithAGameTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		heaps := drawHeaps(t, rapid.OneOf(rapid.Int64Range(0, 1), rapid.Int64Range(0, 9)), 4)
		moves := drawRule(t, rapid.Int64Range(1, 10)).Moves
		positions := map[*Rule]Position{
			{Moves: moves}: SolveHeaps(context.Background(), moves, [][]int64{heaps}, roomy)[0],
			{}:             SolveNim(heaps, false),
			{Misere: true}: SolveNim(heaps, true),
		}
		for rule, got := range positions {
			g := tree{*rule, map[string]bool{}}
			want, _ := g.takes(slices.Clone(heaps))
			if got.Err != nil || got.FirstWins != g.wins(heaps) || !slices.Equal(got.Takes, want) {
				t.Fatalf("%+v: got %+v, want the takes %v", *rule, got, want)
			}
		}
	})
}

func referenceValues(moves []int64, n int64) []int64 {
	values := make([]int64, n+1)
	for heap := range values {
		reachesSameValue := func(move int64) bool {
			return move <= int64(heap) && values[int64(heap)-move] == values[heap]
		}
		for slices.ContainsFunc(moves, reachesSameValue) {
			values[heap]++
		}
	}
	return values
}

func referencePosition(moves, heaps []int64, value func(int64) int64) (p Position) {
	for _, heap := range heaps {
		p.Values = append(p.Values, value(heap))
		p.Sum ^= value(heap)
	}
	for _, heap := range slices.Compact(slices.Clone(heaps)) {
		for _, move := range moves {
			if move <= heap && p.Sum^value(heap)^value(heap-move) == 0 && len(p.Takes) < MaxListed {
				p.Takes = append(p.Takes, Take{heap, move})
			}
		}
	}
	p.FirstWins = p.Sum != 0
	return p
}

// anyMove and anyHeap reach every path: tables that hold for some moves or for all, plain tables, and walks with
// and without a cycle.
var (
	anyMove = rapid.OneOf(
		rapid.Int64Range(1, 8),
		rapid.Int64Range(55, 140),
		rapid.Int64Range(1000, 9000),
		rapid.Int64Range(60_000, 700_000),
	)
	anyHeap = rapid.OneOf(rapid.Int64Range(0, 200), rapid.Int64Range(0, 20_000), rapid.Int64Range(200_000, reach))
)

const reach = 600_000

func TestNimValuesAgreeWithTheRulesWhateverIsSolvedBeside(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		moves := drawRule(t, anyMove).Moves
		games := [][]int64{drawHeaps(t, anyHeap, 200), drawHeaps(t, anyHeap, 2), drawHeaps(t, anyHeap, 1)}
		values := referenceValues(moves, reach)
		for i, got := range SolveHeaps(context.Background(), moves, games, roomy) {
			want := referencePosition(moves, games[i], func(heap int64) int64 { return values[heap] })
			clear(memo.tables)
			want.Cycle = SolveHeaps(context.Background(), moves, games[i:i+1], roomy)[0].Cycle
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func TestHugeHeapsFollowTheLeastCycleOfNimValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Multiplying every move stretches the sequence, and takes its cycle out of the tables' reach.
		small := drawRule(t, rapid.Int64Range(1, 12)).Moves
		scale := rapid.SampledFrom([]int64{1, 1, 500, 40_000}).Draw(t, "scale")
		values := referenceValues(small, 5000)
		cycle := referenceCycle(values)
		moves := slices.Clone(small)
		for i := range moves {
			moves[i] *= scale
		}
		heaps := drawHeaps(t, rapid.Int64Range(1e15, 1e18), 150)
		want := referencePosition(moves, heaps, func(heap int64) int64 { return values[cycle.fold(heap/scale, 0)] })
		want.Cycle = &Cycle{cycle.Start * scale, cycle.Period * scale}
		got := SolveHeaps(context.Background(), moves, [][]int64{heaps}, roomy)[0]
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestNimValuesHaveACycleOfTheirOwn(t *testing.T) {
	moves := []int64{2, 3, 6, 7, 9, 10}
	nim := SolveHeaps(t.Context(), moves, [][]int64{{7}}, roomy)[0].Cycle
	plain := Solve(t.Context(), Rule{Moves: moves}, []int64{7}, roomy)[0].Cycle
	if nim.Period != 58 || plain.Period != 29 {
		t.Errorf("got the periods %d and %d", nim.Period, plain.Period)
	}
}

func TestManyMovesAndLargeOnes(t *testing.T) {
	var run, powers []int64
	for i := range int64(300) {
		run = append(run, i+1)
	}
	for i := range 20 {
		powers = append(powers, 1<<(2*i))
	}
	heaps := []int64{3, 1e6, 1e12, 1e18}
	for name, c := range map[string]struct {
		moves []int64
		value func(int64) int64
	}{
		"1..300":         {run, func(heap int64) int64 { return heap % 301 }},
		"powers of four": {powers, func(heap int64) int64 { return []int64{0, 1, 0, 1, 2}[heap%5] }},
	} {
		got := SolveHeaps(t.Context(), c.moves, [][]int64{heaps}, 1<<20)[0]
		want := referencePosition(c.moves, heaps, c.value)
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Ending{}, "Cycle")); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAGameOutOfReachFailsAlone(t *testing.T) {
	ends := SolveHeaps(t.Context(), []int64{3, 1e9 + 2}, [][]int64{{1e18}, {5}, {1, 1e9}}, roomy)
	short, _ := errors.AsType[*solver.MemoryError](ends[0].Err)
	if short == nil || short.Need < 4e9 || ends[1].Err != nil || ends[2].Err != nil {
		t.Errorf("got %+v", ends)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	slow := Rule{Moves: []int64{997, 2503, 4001, 4998, 7501}}
	heapsErr := SolveHeaps(ctx, slow.Moves, [][]int64{{1e18}}, roomy)[0].Err
	countErr := CountLosses(ctx, slow, []Range{{1, 1e18}}, roomy)[0].Err
	for _, err := range []error{heapsErr, countErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled solve ended with %v", err)
		}
	}
}
