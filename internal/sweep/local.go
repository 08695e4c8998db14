package sweep

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Run solves a whole question on some goroutines, and passes the parts on in order.
func Run(ctx context.Context, q *Question, solver Solver, goroutines int, take func(*Part) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop(nil)

	var length atomic.Int64 // of the next span, as the last one to end suggests
	length.Store(q.Grain)
	inOrder := make(chan chan *Part, 4*goroutines)
	semaphore := make(chan struct{}, goroutines)
	running.Go(func() {
		defer close(inOrder)
		for next := int64(0); next < q.Rows && ctx.Err() == nil; {
			semaphore <- struct{}{}
			span := Span{next, min(next+length.Load(), q.Rows)}
			next = span.To
			done := make(chan *Part, 1)
			running.Go(func() {
				defer func() { <-semaphore }()
				p := &Part{Next: span.From}
				start := time.Now()
				if err := solver.Solve(ctx, p, span.To, func() bool { return false }); err != nil {
					stop(err)
				}
				length.Store(nextLength(span, time.Since(start), p.Bytes(), q.Grain))
				done <- p
			})
			select {
			case inOrder <- done:
			case <-ctx.Done():
			}
		}
	})
	for done := range inOrder {
		p := <-done
		if ctx.Err() != nil {
			break
		}
		if err := take(p); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// nextLength judges from a solved span how many rows take a quarter of a turn, so that no span holds up the output
// for long. It grows a span at most fourfold, and keeps its rows within TurnBytes.
func nextLength(solved Span, took time.Duration, bytes, grain int64) int64 {
	growth := min(Turn.Seconds()/4/took.Seconds(), 4, float64(TurnBytes)/float64(bytes+1))
	rows := int64(growth * float64(solved.To-solved.From))
	return max(rows/grain, 1) * grain
}
