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

	// Each span is as long as the last one to end suggests for a quarter of a turn, so that none holds the output up for long.
	var length atomic.Int64
	length.Store(q.Grain)
	inOrder, free := make(chan chan *Part, 4*goroutines), make(chan struct{}, goroutines)
	running.Go(func() {
		defer close(inOrder)
		for s := (Span{}); s.To < q.Rows && ctx.Err() == nil; {
			free <- struct{}{}
			span, done := Span{s.To, min(s.To+length.Load(), q.Rows)}, make(chan *Part, 1)
			s = span
			running.Go(func() {
				defer func() { <-free }()
				p, start := &Part{Next: span.From}, time.Now()
				if err := solver.Solve(ctx, p, span.To, func() bool { return false }); err != nil {
					stop(err)
				}
				growth := min(Turn.Seconds()/4/time.Since(start).Seconds(), 4, float64(TurnBytes)/float64(p.Bytes()+1))
				length.Store(max(int64(growth*float64(span.To-span.From))/q.Grain, 1) * q.Grain)
				done <- p
			})
			select {
			case inOrder <- done:
			case <-ctx.Done():
			}
		}
	})
	for done := range inOrder {
		if p := <-done; ctx.Err() != nil {
			break
		} else if err := take(p); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}
