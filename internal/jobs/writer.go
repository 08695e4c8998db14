package jobs

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"cairn/internal/store"
)

// A slice is large enough to spread the cost of a task and two commits thin,
// and small enough to share out evenly and to fit the smallest class.
const (
	sliceItems = 1000
	sliceTime  = 50 * time.Millisecond
	sliceBytes = 1 * mebibyte
)

// One transaction stores a chunk: as many entries as come within chunkDelay, up to these bounds.
const (
	chunkItems = 2 * sliceItems
	chunkBytes = 2 * mebibyte
	chunkDelay = 100 * time.Millisecond
)

// writer commits an upload's entries while the next ones are being read.
type writer struct {
	ctx     context.Context
	entries chan entry
	room    *semaphore.Weighted // bytes read but not committed
	done    chan struct{}
}

func (e entry) bytes() int64 {
	if e.Job == nil {
		return 0
	}
	return int64(len(e.Job.Input) + len(e.Job.Text.Tail))
}

// startWriter starts a writer, which reports its failure to fail.
func (s *Service) startWriter(ctx context.Context, fail context.CancelCauseFunc, batchKey int64) *writer {
	w := &writer{ctx, make(chan entry, chunkItems), semaphore.NewWeighted(3 * chunkBytes), make(chan struct{})}
	go func() {
		defer close(w.done)
		var index int64
		allNew := true // so far; most uploads are new throughout, or not at all
		for first := range w.entries {
			chunk, bytes := w.gather(first)
			added, err := s.store.AddItems(ctx, batchKey, index, assignLots(chunk), allNew && index >= chunkItems)
			if err != nil {
				fail(err)
				return
			}
			if s.metrics.countAdded(added); added.Pending > 0 {
				s.nudge(batchKey)
			}
			index, allNew = index+int64(len(chunk)), allNew && !added.Known
			w.room.Release(bytes)
		}
	}()
	return w
}

func (w *writer) add(e entry) error {
	if w.room.Acquire(w.ctx, e.bytes()) == nil {
		select {
		case w.entries <- e:
			return nil
		case <-w.ctx.Done():
		}
	}
	return context.Cause(w.ctx)
}

// finish waits until every entry is committed, or the writer has failed.
func (w *writer) finish() {
	close(w.entries)
	<-w.done
}

func (w *writer) gather(first entry) (chunk []entry, bytes int64) {
	chunk, bytes = append(make([]entry, 0, len(w.entries)+1), first), first.bytes()
	for deadline := time.After(chunkDelay); len(chunk) < chunkItems && bytes < chunkBytes; {
		select {
		case e, open := <-w.entries:
			if !open {
				return chunk, bytes
			}
			chunk, bytes = append(chunk, e), bytes+e.bytes()
		case <-deadline:
			return chunk, bytes
		}
	}
	return chunk, bytes
}

// assignLots groups a chunk's entries into slices to be. Repeats of a job join its first.
func assignLots(chunk []entry) []store.NewItem {
	type lot struct {
		number, items int
		time          time.Duration
		bytes         int64
	}
	items := make([]store.NewItem, len(chunk))
	open, lotOf := map[int]*lot{}, make(map[store.Hash]int, len(chunk))
	for i, e := range chunk {
		if items[i] = e.NewItem; e.Job == nil {
			continue
		}
		number, repeat := lotOf[e.Job.Hash]
		if !repeat {
			l := open[e.Class]
			if l == nil || l.items == sliceItems || l.time+e.cost > sliceTime || l.bytes+e.bytes() > sliceBytes {
				l = &lot{number: i}
				open[e.Class] = l
			}
			l.items, l.time, l.bytes = l.items+1, l.time+e.cost, l.bytes+e.bytes()
			number, lotOf[e.Job.Hash] = l.number, l.number
		}
		items[i].Lot = number
	}
	return items
}
