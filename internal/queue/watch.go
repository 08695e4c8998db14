package queue

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"
)

// watchEvery is the poll that stands in for lost changes.
const watchEvery = 250 * time.Millisecond

// Watch serves all of a process's waiters on one topic, with one query at a time.
// Unlike LISTEN, it takes no lock at each commit, and needs no repair after Postgres restarts.
type Watch[V any] struct {
	queue *Queue
	// look returns a value for each of the ids that need no more waiting.
	look    func(context.Context, []int64) (map[int64]V, error)
	changed *mailbox[int64]

	mu      sync.Mutex
	waiters map[int64][]chan V
	heard   Mark
}

// Mark is a moment in a watch's stream of changes.
type Mark int64

// NewWatch returns a watch that runs with the queue.
func NewWatch[V any](q *Queue, topic Topic, look func(context.Context, []int64) (map[int64]V, error)) *Watch[V] {
	w := &Watch[V]{queue: q, look: look, changed: newMailbox[int64](), waiters: map[int64][]chan V{}}
	subscribe := func(ctx context.Context) { q.Subscribe(ctx, topic, w.hear) }
	q.loops = append(q.loops, subscribe, w.run)
	return w
}

func (w *Watch[V]) hear(ids []int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, id := range ids {
		w.heard++
		if w.waiters[id] != nil {
			w.changed.send(id)
		}
	}
}

// Mark is taken before the look that finds a thing unfinished, so that no change between that and Await is missed.
func (w *Watch[V]) Mark() Mark {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.heard
}

// Await returns the value of an id once it has one, or false if the context ends first.
func (w *Watch[V]) Await(ctx context.Context, id int64, since Mark) (value V, finished bool) {
	answer := make(chan V, 1)
	w.mu.Lock()
	w.waiters[id] = append(w.waiters[id], answer)
	if w.heard != since {
		w.changed.send(id)
	}
	w.mu.Unlock()
	defer w.leave(id, answer)
	select {
	case value = <-answer:
		return value, true
	case <-ctx.Done():
		return value, false
	}
}

func (w *Watch[V]) leave(id int64, answer chan V) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiters[id] = slices.DeleteFunc(w.waiters[id], func(c chan V) bool { return c == answer })
	if len(w.waiters[id]) == 0 {
		delete(w.waiters, id)
	}
}

func (w *Watch[V]) run(ctx context.Context) {
	poll := time.NewTicker(watchEvery)
	defer poll.Stop()
	for {
		select {
		case <-w.changed.filled:
			w.answer(ctx, w.waitersOf(slices.Values(w.changed.take())))
		case <-poll.C:
			w.answer(ctx, w.waitersOf(maps.Keys(w.waiters)))
		case <-ctx.Done():
			return
		}
	}
}

// waitersOf returns those who wait now. Whoever comes later may know of more than the next look sees.
func (w *Watch[V]) waitersOf(ids iter.Seq[int64]) map[int64][]chan V {
	w.mu.Lock()
	defer w.mu.Unlock()
	found := map[int64][]chan V{}
	for id := range ids {
		if w.waiters[id] != nil {
			found[id] = slices.Clone(w.waiters[id])
		}
	}
	return found
}

func (w *Watch[V]) answer(ctx context.Context, waiters map[int64][]chan V) {
	if len(waiters) == 0 {
		return
	}
	w.queue.Report(ctx, "look for finished work", Step(ctx, func(ctx context.Context) error {
		values, err := w.look(ctx, slices.Collect(maps.Keys(waiters)))
		for id, value := range values {
			for _, answer := range waiters[id] {
				select {
				case answer <- value:
				default: // it has had one, and has yet to leave
				}
			}
		}
		return err
	}))
}
