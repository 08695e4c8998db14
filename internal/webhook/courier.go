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

	firstRetry   = 3 * time.Second
	longestRetry = time.Hour
	giveUpAfter  = 72 * time.Hour
)

// retryDelay returns how long after a failed attempt the next is due, or zero if there is to be none.
func retryDelay(d store.Delivery) time.Duration {
	if d.Age > giveUpAfter {
		return 0
	}
	return min(firstRetry<<min(d.Attempts-1, 20), longestRetry)
}

// Deliver empties the outbox until the context ends. Maintenance runs it, in one process at a time.
func Deliver(ctx context.Context, q *queue.Queue) {
	var calls sync.WaitGroup
	defer calls.Wait()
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
			calls.Go(func() {
				deliver(ctx, q, d)
				select {
				case ended <- d.Receiver.ID:
				case <-ctx.Done():
				}
			})
		}
	}
}

func deliver(ctx context.Context, q *queue.Queue, d store.Delivery) {
	var failure string
	var delay time.Duration
	switch err := Call(ctx, d.Receiver, d.Event); {
	case err == nil:
	case ctx.Err() != nil:
		delay = time.Millisecond // this process is stopping, which is no fault of the receiver's
	default:
		failure = err.Error()
		delay = retryDelay(d)
		message := "a webhook's call failed, and will be made again"
		if delay == 0 {
			message = "gave up an event that its webhook has refused for three days"
		}
		q.Log.WarnContext(ctx, message, "webhook", d.Name, "event", d.Event.ID, "error", failure)
	}
	// If this fails, the claim runs out, and the call is made again.
	record := func(ctx context.Context) error { return q.Store.EndDelivery(ctx, d, failure, delay) }
	q.Report(ctx, "record a webhook's call", queue.Regardless(ctx, record))
}
