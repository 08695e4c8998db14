package periods

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"cairn/internal/solver/stones"
)

func TestSetsGoByLargestMoveThenSizeThenDictionary(t *testing.T) {
	for _, f := range []Family{{1, 9, 0}, {4, 9, 0}, {1, 11, 1}, {2, 11, 4}, {7, 7, 7}} {
		var want [][]int
		for set := 1; set < 1<<f.Most; set++ {
			var moves []int
			for move := 1; move <= f.Most; move++ {
				if set>>(move-1)&1 == 1 {
					moves = append(moves, move)
				}
			}
			if slices.Max(moves) >= f.Least && (f.Size == 0 || f.Size == len(moves)) {
				want = append(want, moves)
			}
		}
		order := func(moves []int) []int { return append([]int{slices.Max(moves), len(moves)}, moves...) }
		slices.SortFunc(want, func(a, b []int) int { return slices.Compare(order(a), order(b)) })
		if f.Count().Int64() != int64(len(want)) {
			t.Errorf("%v: counted %v, want %d", f, f.Count(), len(want))
		}
		moves := f.At(0)
		for i := range want {
			if !slices.Equal(moves, want[i]) || !slices.Equal(f.At(int64(i)), want[i]) {
				t.Fatalf("%v: set %d is %v by steps and %v by index, want %v", f, i, moves, f.At(int64(i)), want[i])
			}
			moves = f.Next(moves)
		}
	}
}

// ordinary returns the cycle that the solver of stored games finds.
func ordinary(f *Finder, moves []int) Cycle {
	var long []int64
	for _, move := range moves {
		long = append(long, int64(move))
	}
	if f.Nim {
		return Cycle(*stones.SolveHeaps(context.Background(), long, [][]int64{{1e18}}, 1<<28)[0].Cycle)
	}
	rule := stones.Rule{Moves: long, Misere: f.Misere}
	return Cycle(*stones.Solve(context.Background(), rule, []int64{1e18}, 1<<28)[0].Cycle)
}

func TestEveryPathAgreesWithTheOrdinarySolver(t *testing.T) {
	check := func(t interface{ Fatalf(string, ...any) }, f *Finder, moves []int) {
		want := ordinary(f, moves)
		steps := want.Start + want.Period + int64(slices.Max(moves))
		got := map[string]Cycle{}
		f.MaxSteps = steps
		got["at the limit"], _ = f.Find(context.Background(), moves)
		if !f.Nim {
			got["long"], _ = f.findLong(context.Background(), moves)
			f.runners = plain
			got["plain"], _ = f.Find(context.Background(), moves)
			f.runners = fastest()
		}
		for path, c := range got {
			if c != want {
				t.Fatalf("%v, misere %v, nim %v, %s: got %v, want %v", moves, f.Misere, f.Nim, path, c, want)
			}
		}
		f.MaxSteps = steps - 1
		if c, _ := f.Find(context.Background(), moves); c != (Cycle{}) {
			t.Fatalf("%v: got %v over the limit of %d", moves, c, f.MaxSteps)
		}
	}
	for _, f := range []*Finder{{}, {Misere: true}, {Nim: true}} {
		small := Family{1, 9, 0}
		for i := range small.Count().Int64() {
			check(t, f, small.At(i))
		}
		for _, largest := range []int{63, 64, 65, 127, 128} {
			check(t, f, []int{largest})
			check(t, f, Family{largest, largest, largest}.At(0))
		}
		rapid.Check(t, func(t *rapid.T) {
			most := rapid.SampledFrom([][2]int{{24, 12}, {66, 4}, {128, 3}}).Draw(t, "largest move and size")
			moves := rapid.SliceOfNDistinct(rapid.IntRange(1, most[0]), 1, most[1], rapid.ID).Draw(t, "moves")
			slices.Sort(moves)
			check(t, f, moves)
		})
	}
	check(t, &Finder{}, []int{13, 24, 42, 53, 66})
}

func TestALongSearchIsGivenUpOrCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, f := range []Finder{{MaxSteps: 1000}, {Nim: true, MaxSteps: 1000}} {
		c, err := f.Find(t.Context(), []int{13, 24, 42, 53, 66})
		if diff := cmp.Diff(Cycle{}, c); diff != "" || err != nil {
			t.Error(diff, err)
		}
	}
	f := Finder{MaxSteps: 1e18}
	if _, err := f.Find(ctx, []int{25, 46, 82, 103, 128}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
