package sweep

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// Span is the rows from one index up to, but not including, another.
type Span struct{ From, To int64 }

// A turn is one stretch of solving, which ends at about this time or this size. It is long enough that its commits
// cost little, and short enough that other work soon gets the slot.
const (
	Turn      = 500 * time.Millisecond
	TurnBytes = 3 << 20
)

// Cut divides a span into at most so many equal parts, each of whole grains.
func (s Span) Cut(most, grain int64) (parts []Span) {
	grains := (s.To - s.From + grain - 1) / grain
	size := (grains + most - 1) / most * grain
	for ; s.From < s.To; s.From += size {
		parts = append(parts, Span{s.From, min(s.From+size, s.To)})
	}
	return parts
}

// FirstSpans cuts a question so that many workers can start at once. They cut the spans further as they go.
// The last ones are short, so that no worker is left to finish alone.
func (q *Question) FirstSpans() []Span {
	const most, tail = 61, 4
	turns := float64(q.Rows) * q.RowTime.Seconds() / Turn.Seconds()
	spans := Span{0, q.Rows}.Cut(int64(min(2*turns+1, most)), q.Grain)
	if last := len(spans) - 1; last > 0 {
		return append(spans[:last], spans[last].Cut(tail, q.Grain)...)
	}
	return spans
}

// TakeTurn solves the start of a span, and returns what is left. That comes in two halves if it will take two turns
// or more. A panic comes back as an error.
func TakeTurn(ctx context.Context, solver Solver, s Span) (p *Part, rest []Span, err error) {
	p = &Part{Next: s.From}
	defer func() {
		if cause := recover(); cause != nil {
			p = &Part{Next: s.From}
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		done, left := p.Next-s.From, s.To-p.Next
		turnsLeft := max(left/max(done, 1), 1)
		rest = Span{p.Next, s.To}.Cut(min(turnsLeft, 2), solver.Grain())
	}()
	start := time.Now()
	err = solver.Solve(ctx, p, s.To, func() bool {
		took := time.Since(start)
		nearlyDone := s.To-p.Next < (p.Next-s.From)/2
		return took > Turn && !nearlyDone || took > 2*Turn || p.Bytes() >= TurnBytes
	})
	return p, nil, err
}
