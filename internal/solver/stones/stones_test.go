package stones

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"cairn/internal/solver"
)

const roomy = 1 << 28

// reference returns, for each heap up to n, whether the player to move wins.
func reference(rule Rule, n int64) []bool {
	wins := make([]bool, n+1)
	for heap := range n + 1 {
		stuck := true
		for _, move := range rule.Moves {
			if move <= heap {
				stuck = false
				wins[heap] = wins[heap] || !wins[heap-move]
			}
		}
		if stuck {
			wins[heap] = rule.Misere
		}
	}
	return wins
}

// referenceCycle reads the cycle off a sequence whose second half lies in it.
func referenceCycle[T comparable](wins []T) Cycle {
	half := wins[len(wins)/2:]
	period := 1
	for !slices.Equal(half[period:], half[:len(half)-period]) {
		period++
	}
	start := len(wins) / 2
	for start > 0 && wins[start-1] == wins[start-1+period] {
		start--
	}
	return Cycle{int64(start), int64(period)}
}

func drawRule(t *rapid.T, move *rapid.Generator[int64]) Rule {
	moves := rapid.SliceOfNDistinct(move, 1, 5, rapid.ID).Draw(t, "moves")
	slices.Sort(moves)
	return Rule{moves, rapid.Bool().Draw(t, "misere")}
}

func check(t *rapid.T, rule Rule, heap int64, got Outcome, wins func(int64) bool) {
	var moves []int64
	for _, move := range rule.Moves {
		if move <= heap && !wins(heap-move) {
			moves = append(moves, move)
		}
	}
	if got.Err != nil || got.FirstWins != wins(heap) || !slices.Equal(got.WinningMoves, moves) {
		t.Fatalf("heap %d: got %+v, want a win: %v, by %v", heap, got, wins(heap), moves)
	}
}

func TestReachableHeapsAgreeWithTheRules(t *testing.T) {
	const n = 60_000
	rapid.Check(t, func(t *rapid.T) {
		rule := drawRule(t, rapid.OneOf(rapid.Int64Range(1, 8), rapid.Int64Range(55, 140), rapid.Int64Range(1000, 2*n)))
		heaps := rapid.SliceOfN(rapid.OneOf(rapid.Int64Range(0, 200), rapid.Int64Range(n/2, n)), 1, 30).Draw(t, "heaps")
		wins := reference(rule, n)
		for i, got := range Solve(context.Background(), rule, heaps, roomy) {
			check(t, rule, heaps[i], got, func(heap int64) bool { return wins[heap] })
		}
	})
}

func TestHugeHeapsFollowTheLeastCycle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rule := drawRule(t, rapid.Int64Range(1, 24))
		heap := rapid.Int64Range(1e15, 1e18).Draw(t, "heap")
		wins := reference(rule, 40_000)
		cycle := referenceCycle(wins)
		var walked Outcome
		if _, err := walk(context.Background(), rule, questions{{heap, &walked}}, roomy); err != nil {
			t.Fatal(err)
		}
		for _, got := range []Outcome{walked, Solve(context.Background(), rule, []int64{heap}, roomy)[0]} {
			if got.Cycle == nil || *got.Cycle != cycle {
				t.Fatalf("got cycle %v, want %v", got.Cycle, cycle)
			}
			winsAt := func(heap int64) bool { return wins[cycle.Start+(heap-cycle.Start)%cycle.Period] }
			check(t, rule, heap, got, winsAt)
		}
	})
}

func TestMisereWindowsMustBeReal(t *testing.T) {
	got := Solve(t.Context(), Rule{[]int64{3}, true}, []int64{1e18}, roomy)[0]
	if got.FirstWins || *got.Cycle != (Cycle{0, 6}) {
		t.Errorf("got %+v with cycle %v", got, got.Cycle)
	}
}

func TestPowersOfFour(t *testing.T) {
	var rule Rule
	for i := range 20 {
		rule.Moves = append(rule.Moves, 1<<(2*i))
	}
	heaps := []int64{1e12, 1e12 - 1, 1e12 - 2, 1e12 - 3, 1e12 - 4}
	for i, got := range Solve(t.Context(), rule, heaps, 1<<20) {
		if r := heaps[i] % 5; got.Err != nil || got.FirstWins != (r != 0 && r != 2) || *got.Cycle != (Cycle{0, 5}) {
			t.Errorf("heap %d: got %+v", heaps[i], got)
		}
	}
}

// The game of Codeforces 1194D has a closed form.
func TestOneTwoK(t *testing.T) {
	tops := map[int64]int64{999_999_998: 1e9, 30_000_000: 1e8, 3000: 1e18, 1_200_000: 1e18, 9e14: 9e14 - 1}
	for k, top := range tops {
		heaps := []int64{top, top - 1, top - 2, min(k, top), min(k+1, top), k - 3}
		for i, got := range Solve(t.Context(), Rule{Moves: []int64{1, 2, k}}, heaps, roomy) {
			want := heaps[i]%3 != 0
			if r := heaps[i] % (k + 1); k%3 == 0 {
				want = r == k || r%3 != 0
			}
			if got.Err != nil || got.FirstWins != want {
				t.Errorf("k %d, heap %d: got %+v, want a win: %v", k, heaps[i], got, want)
			}
		}
	}
}

func TestOnlyHeapsBeyondTheMemoryLimitFail(t *testing.T) {
	got := Solve(t.Context(), Rule{Moves: []int64{1, 2, 3e14}}, []int64{1e18, 10}, roomy)
	if tooLarge, ok := errors.AsType[*solver.MemoryError](got[0].Err); !ok || tooLarge.Need < 3e14/8 {
		t.Errorf("the large heap: got %+v", got[0])
	}
	if got[1].Err != nil || !got[1].FirstWins || got[1].Cycle != nil {
		t.Errorf("the small heap: got %+v", got[1])
	}
}

func TestCancellationKeepsTheHeapsAlreadyAnswered(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	got := Solve(ctx, Rule{Moves: []int64{1, 2, 600_000_000}}, []int64{1e9, 4}, roomy)
	if !errors.Is(got[0].Err, context.Canceled) || got[1].Err != nil || !got[1].FirstWins {
		t.Errorf("got %+v", got)
	}
}

func TestARuleIsSearchedOnce(t *testing.T) {
	rule := Rule{Moves: []int64{13, 24, 42, 53, 66}}
	first := Solve(t.Context(), rule, []int64{1e18}, roomy)[0]
	// A search this long would notice that its context has ended.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	second := Solve(ctx, rule, []int64{1e18 - 8_265_820}, roomy)[0]
	if first.Err != nil || second.Err != nil || first.FirstWins != second.FirstWins ||
		second.Cycle.Period != 8_265_820 {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func forget() { clear(memo.tables) }

func TestAnOutcomeDependsOnItsGameAlone(t *testing.T) {
	alike := func(t rapid.TB, rule Rule, heap int64) Outcome {
		forget()
		alone := Solve(context.Background(), rule, []int64{heap}, roomy)[0]
		beside := Solve(context.Background(), rule, []int64{heap, 1e18}, roomy)[0]
		after := Solve(context.Background(), rule, []int64{heap}, roomy)[0]
		if diff := cmp.Diff([]Outcome{alone, alone}, []Outcome{beside, after}); diff != "" {
			t.Fatalf("heap %d under %v, beside and after a huge heap:\n%s", heap, rule, diff)
		}
		return alone
	}
	long := Rule{Moves: []int64{13, 24, 42, 53, 66}}
	cycle := Solve(t.Context(), long, []int64{1e18}, roomy)[0].Cycle
	for heap, want := range map[int64]*Cycle{10: nil, 9e6: nil, 33e6: cycle} {
		if got := alike(t, long, heap).Cycle; !cmp.Equal(got, want) {
			t.Errorf("heap %d: got the cycle %v, want %v", heap, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		rule := drawRule(t, rapid.Int64Range(1, 12))
		rule.Moves = append(rule.Moves, rapid.Int64Range(1000, 6000).Draw(t, "large move"))
		alike(t, rule, rapid.Int64Range(0, 100_000).Draw(t, "heap"))
	})
}

func TestACycleDoesNotDependOnTheMemoryLimit(t *testing.T) {
	rule := Rule{Moves: []int64{1, 2, 6_000_000}}
	forget()
	tight := Solve(t.Context(), rule, []int64{5e7}, leastLimit)
	ample := Solve(t.Context(), rule, []int64{5e7}, roomy)
	if diff := cmp.Diff(tight, ample); diff != "" {
		t.Error(diff)
	}
}

func TestProvenAtIsWhereTheSearchEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSearch(drawRule(t, rapid.Int64Range(1, 70)))
		if err := s.runPast(context.Background(), forever); err != nil {
			t.Fatal(err)
		}
		last := s.end - 64
		if cycle, _ := s.cycle(context.Background()); cycle.provenAt(s.rule.window()) != last {
			t.Fatalf("%v was found at %d, and provenAt says %d", cycle, last, cycle.provenAt(s.rule.window()))
		}
	})
}
