package stones

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
)

// MaxListed is the most losing heaps, or winning takes, that an outcome lists.
const MaxListed = 100

// Range is the heaps from one to another, both included.
type Range struct{ From, To int64 }

// Count is the losing heaps of a range.
type Count struct {
	Losses int64
	First  []int64
	Ending
}

// CountLosses is [Solve] for ranges of heaps.
func CountLosses(ctx context.Context, rule Rule, ranges []Range, limit int64) []Count {
	c := rangeQuery{rule, ranges, make([]Count, len(ranges))}
	for i, ending := range solveTogether(ctx, c, rule, len(ranges), limit) {
		c.counts[i].Ending = ending
	}
	return c.counts
}

// rangeQuery is the [query] that counts the losing heaps of ranges.
type rangeQuery struct {
	rule   Rule
	ranges []Range
	counts []Count
}

func (c rangeQuery) largest(game int) int64             { return c.ranges[game].To }
func (rangeQuery) efforts() []effort                    { return efforts }
func (rangeQuery) sequenceBytes(legal Rule) int64       { return 8 * ringWords(legal) }
func (rangeQuery) provenAt(c Cycle, window int64) int64 { return c.provenAt(window) }

func (c rangeQuery) newTable(ctx context.Context, small Rule, horizon int64) (*table, error) {
	return newTable(ctx, c.rule, small, horizon)
}

func (rangeQuery) search(ctx context.Context, legal Rule, heap int64) (*Cycle, error) {
	s := newSearch(legal)
	if err := s.runPast(ctx, heap); err != nil || s.period == 0 {
		return nil, err
	}
	cycle, err := s.cycle(ctx)
	return &cycle, err
}

func (c rangeQuery) lookUp(ctx context.Context, t *table, games []int) error {
	return c.count(&t.Cycle, games, func(from int64) (uint64, error) {
		if from%(1<<20) == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		return t.word(from), nil
	})
}

func (c rangeQuery) walk(ctx context.Context, legal Rule, cycle *Cycle, games []int) error {
	s := newSequence(legal)
	return c.count(cycle, games, func(from int64) (uint64, error) {
		err := s.advancePast(ctx, from)
		return s.word(from), err
	})
}

// mark is a heap, and once it has been passed, the number of losing heaps below it.
type mark struct {
	heap, below int64
	starts      *listing // if the heap is the first of a range
}

// listing gathers the first losses of a range. Its Range is folded, and adding shift gives the real heaps.
type listing struct {
	Range
	shift int64
	into  *Count
}

// count reads the sequence once, word by word. The losses of a range are those between its folded ends,
// plus those of the whole periods that folding left out.
func (c rangeQuery) count(cycle *Cycle, games []int, word func(from int64) (uint64, error)) error {
	if cycle == nil || c.largest(games[len(games)-1]) < cycle.Start+cycle.Period {
		cycle = &Cycle{Period: forever} // which folds nothing
	}
	marks := make([]mark, 0, 2*len(games)+2)
	for _, game := range games {
		r := c.ranges[game]
		shift := r.From - cycle.fold(r.From, 0)
		c.counts[game].First = []int64{}
		list := &listing{Range{r.From - shift, r.To - shift}, shift, &c.counts[game]}
		marks = append(marks, mark{heap: r.From - shift, starts: list}, mark{heap: cycle.fold(r.To+1, 0)})
	}
	var perPeriod int64
	if cycle.Period != forever {
		marks = append(marks, mark{heap: cycle.Start}, mark{heap: cycle.Start + cycle.Period})
	}
	if err := passMarks(marks, word); err != nil {
		return err
	}
	if period := marks[2*len(games):]; len(period) > 0 {
		perPeriod = period[1].below - period[0].below
	}
	for i, game := range games {
		r := c.ranges[game]
		from := marks[2*i]
		end := marks[2*i+1]
		skippedPeriods := (r.To + 1 - r.From - (end.heap - from.heap)) / cycle.Period
		c.counts[game].Losses = end.below - from.below + skippedPeriods*perPeriod
	}
	return nil
}

// passMarks reads words until every mark has its count, and every listing is complete.
func passMarks(marks []mark, word func(from int64) (uint64, error)) error {
	ahead := make([]*mark, len(marks))
	for i := range marks {
		ahead[i] = &marks[i]
	}
	slices.SortFunc(ahead, func(a, b *mark) int { return cmp.Compare(a.heap, b.heap) })
	var open []*listing
	var below int64 // the losses before the word
	for from := int64(0); len(ahead) > 0 || len(open) > 0; from += 64 {
		losses, err := word(from)
		if err != nil {
			return err
		}
		for ; len(ahead) > 0 && ahead[0].heap < from+64; ahead = ahead[1:] {
			m := ahead[0]
			m.below = below + int64(bits.OnesCount64(losses&lowBits(m.heap-from)))
			if m.starts != nil {
				open = append(open, m.starts)
			}
		}
		below += int64(bits.OnesCount64(losses))
		if len(open) > 0 && losses != 0 || from%(1<<12) == 0 {
			open = slices.DeleteFunc(open, func(l *listing) bool { return l.take(from, losses) })
		}
	}
	return nil
}

// take lists the losses of a word, and reports whether the listing is then complete.
func (l *listing) take(from int64, losses uint64) bool {
	for ; losses != 0 && len(l.into.First) < MaxListed; losses &= losses - 1 {
		if heap := from + int64(bits.TrailingZeros64(losses)); heap >= l.From && heap <= l.To {
			l.into.First = append(l.into.First, heap+l.shift)
		}
	}
	return len(l.into.First) == MaxListed || l.To < from+64
}
