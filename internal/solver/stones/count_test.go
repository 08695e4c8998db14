package stones

import (
	"context"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func drawRange(t *rapid.T, heap *rapid.Generator[int64]) Range {
	a, b := heap.Draw(t, "an end"), heap.Draw(t, "an end")
	return Range{min(a, b), max(a, b)}
}

func firstLosses(r Range, wins func(int64) bool) []int64 {
	losses := []int64{}
	for heap := r.From; heap <= r.To && len(losses) < MaxListed; heap++ {
		if !wins(heap) {
			losses = append(losses, heap)
		}
	}
	return losses
}

func lossesIn(wins []bool) int64 {
	return int64(len(slices.DeleteFunc(slices.Clone(wins), func(won bool) bool { return won })))
}

func TestCountsAgreeWithTheRulesWhateverIsSolvedBeside(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rule := drawRule(t, anyMove)
		ranges := []Range{drawRange(t, anyHeap), drawRange(t, anyHeap), drawRange(t, anyHeap)}
		wins := reference(rule, reach)
		for i, got := range CountLosses(context.Background(), rule, ranges, roomy) {
			r := ranges[i]
			clear(memo.tables)
			want := Count{
				lossesIn(wins[r.From : r.To+1]),
				firstLosses(r, func(heap int64) bool { return wins[heap] }),
				CountLosses(context.Background(), rule, ranges[i:i+1], roomy)[0].Ending,
			}
			if diff := cmp.Diff(want, got); diff != "" || got.Err != nil {
				t.Fatal(diff, got.Err)
			}
		}
	})
}

func TestHugeRangesFollowTheCycle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		small := drawRule(t, rapid.Int64Range(1, 12))
		scale := rapid.SampledFrom([]int64{1, 1, 1, 500, 200_000}).Draw(t, "scale")
		wins := reference(small, 5000)
		c := referenceCycle(wins)
		rule := Rule{slices.Clone(small.Moves), small.Misere}
		for i := range rule.Moves {
			rule.Moves[i] *= scale
		}
		winsAt := func(heap int64) bool { return wins[c.fold(heap/scale, 0)] }
		below := func(heap int64) int64 {
			folded := c.fold(heap/scale, 0)
			skippedPeriods := (heap/scale - folded) / c.Period
			losses := scale * (lossesIn(wins[:folded]) + skippedPeriods*lossesIn(wins[c.Start:c.Start+c.Period]))
			if !winsAt(heap) {
				losses += heap % scale
			}
			return losses
		}
		r := drawRange(t, rapid.OneOf(rapid.Int64Range(0, 100), rapid.Int64Range(1e15, 1e18)))
		r.To = max(r.To, 1e15)
		want := Count{
			below(r.To+1) - below(r.From),
			firstLosses(r, winsAt),
			Ending{Cycle: &Cycle{c.Start * scale, c.Period * scale}},
		}
		if diff := cmp.Diff(want, CountLosses(context.Background(), rule, []Range{r}, roomy)[0]); diff != "" {
			t.Fatal(diff)
		}
	})
}
