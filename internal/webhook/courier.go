package webhook

import (
	"context"
	"slices"
	"sync"
	"time"

	"cairn/internal/queue"
	"cairn/internal/store"
)

const (
	// callsAtOnce is for each receiver. So a slow one holds up no other.
	callsAtOnce = 4
	lookEvery   = 500 * time.Millisecond
	// A call whose process has died is made again after claimTerm.
	claimTerm = callTimeout + 5*time.Second
	// countEvery is the step in which a receiver's time of failing is counted.
	countEvery = 10 * time.Second
)

// Deliver empties the outbox until the context ends. Maintenance runs it, in one process at a time.
func Deliver(ctx context.Context, q *queue.Queue) {
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { countFailingTime(ctx, q) })
	var busy []int64 // a receiver's id for each call under way
	ended := make(chan int64)
	tick := time.NewTicker(lookEvery)
	defer tick.Stop()
	for {
		select {
		case id := <-ended:
			i := slices.Index(busy, id)
			busy = slices.Delete(busy, i, i+1)
		case <-tick.C:
		case <-ctx.Done():
			return
		}
		var due []store.Delivery
		q.Report(ctx, "look for events", queue.Step(ctx, func(ctx context.Context) (err error) {
			due, err = q.Store.ClaimDeliveries(ctx, callsAtOnce, busy, claimTerm)
			return err
		}))
		for _, d := range due {
			busy = append(busy, d.Receiver.ID)
			running.Go(func() {
				deliver(ctx, q, d)
				select {
				case ended <- d.Receiver.ID:
				case <-ctx.Done():
				}
			})
		}
	}
}

// deliver makes one call, and records how it went. If that fails, the claim runs out, and the call is made again.
func deliver(ctx context.Context, q *queue.Queue, d store.Delivery) {
	var record func(context.Context) error
	switch err := Call(ctx, d.Receiver, d.Event); {
	case err == nil:
		record = func(ctx context.Context) error { return q.Store.CompleteDelivery(ctx, d) }
	case ctx.Err() != nil: // this process is stopping, which is no fault of the receiver's
		record = func(ctx context.Context) error { return q.Store.ReleaseDelivery(ctx, d) }
	default:
		failed := afterFailure(d, err)
		message := "a webhook's call failed, and will be made again"
		if failed.Pause != "" {
			message = "paused a webhook, whose events are kept until cairn webhooks resume"
		}
		q.Log.WarnContext(ctx, message, "webhook", d.Name, "event", d.Event.ID, "error", failed.Error)
		record = func(ctx context.Context) error { return q.Store.FailDelivery(ctx, d, failed) }
	}
	q.Report(ctx, "record a webhook's call", queue.Regardless(ctx, record))
}

// countFailingTime counts in steps, where it could compare two times, so that time when Cairn was off is left out.
func countFailingTime(ctx context.Context, q *queue.Queue) {
	count := func(ctx context.Context) error { return q.Store.AddFailingTime(ctx, countEvery) }
	for queue.Sleep(ctx, countEvery) {
		q.Report(ctx, "count the time for which webhooks have failed", queue.Step(ctx, count))
	}
}
