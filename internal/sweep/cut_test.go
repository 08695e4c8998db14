package sweep

import (
	"context"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// counter gives each row its own index, and stops or panics at some.
type counter struct{ stopAt, panicAt int64 }

var errStopped = errors.New("stopped")

func (counter) Grain() int64 { return 10 }

func (c counter) Solve(_ context.Context, p *Part, to int64, enough func() bool) error {
	for p.Next < to && (p.Next%10 != 0 || !enough()) {
		switch p.Next + 1 {
		case c.stopAt + 1:
			return errStopped
		case c.panicAt + 1:
			panic("no")
		}
		p.Add(p.Next)
	}
	return nil
}

func TestATurnLeavesTheRestInWholeGrains(t *testing.T) {
	for name, c := range map[string]struct {
		counter
		next int64
		rest []Span
	}{
		"all":          {counter{-1, -1}, 205, nil},
		"a little":     {counter{120, -1}, 120, []Span{{120, 170}, {170, 205}}},
		"most":         {counter{150, -1}, 150, []Span{{150, 205}}},
		"with a panic": {counter{-1, 150}, 100, []Span{{100, 160}, {160, 205}}},
	} {
		p, rest, err := TakeTurn(t.Context(), c.counter, Span{100, 205})
		if p.Next != c.next || !cmp.Equal(rest, c.rest) || (err == nil) != (c.next == 205) {
			t.Errorf("%s: got up to %d, and then %v, %v", name, p.Next, rest, err)
		}
	}
}

func TestATurnHoldsFewRowsOfAHugeSpan(t *testing.T) {
	p, rest, _ := TakeTurn(t.Context(), counter{-1, -1}, Span{0, 1e9})
	if p.Bytes() > TurnBytes+2*chunkBytes || len(rest) != 2 || rest[0].From != p.Next || rest[1].To != 1e9 {
		t.Errorf("got %d bytes, and then %v", p.Bytes(), rest)
	}
}

func TestRunPassesEveryRowOnInOrder(t *testing.T) {
	var next int64
	take := func(p *Part) error {
		for _, c := range p.Chunks {
			for range c.Rows {
				if got := c.Next(); got != next {
					t.Fatalf("got row %d in the place of %d", got, next)
				}
				next++
			}
		}
		return nil
	}
	q := &Question{Rows: 100_005, Grain: 10}
	if err := Run(t.Context(), q, counter{-1, -1}, 3, take); err != nil || next != q.Rows {
		t.Errorf("got %d rows, and %v", next, err)
	}
	next = 0
	if err := Run(t.Context(), q, counter{5000, -1}, 3, take); !errors.Is(err, errStopped) || next > 5000 {
		t.Errorf("got %d rows despite an error", next)
	}
}
