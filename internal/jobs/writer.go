package jobs

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"cairn/internal/game"
	"cairn/internal/store"
	"cairn/model"
)

// One transaction stores a chunk: as many entries as come within chunkDelay, up to these bounds.
// Large chunks spread the cost of a commit. The first is smaller, since no work starts before it is stored,
// and since each of its jobs is looked up.
const (
	firstItems = 2 * game.SliceGames
	chunkItems = 4 * game.SliceGames
	chunkBytes = 2 * game.SliceBytes
	chunkDelay = 100 * time.Millisecond
)

// writer commits an upload's entries while the next ones are being read.
type writer struct {
	ctx      context.Context
	entries  chan entry
	unstored *semaphore.Weighted // bounds the bytes that are read but not committed
	done     chan struct{}
}

// startWriter starts a writer, which reports its failure to fail.
func (s *Service) startWriter(ctx context.Context, fail context.CancelCauseFunc, upload store.Upload) *writer {
	w := &writer{ctx, make(chan entry, chunkItems), semaphore.NewWeighted(3 * chunkBytes), make(chan struct{})}
	go func() {
		defer close(w.done)
		index := upload.Items
		most := firstItems
		allNew := true // so far; most uploads are new throughout, or not at all
		for first := range w.entries {
			chunk, bytes := w.gather(first, most)
			added, err := s.store.AddItems(ctx, upload, store.Chunk{
				FirstIndex: index,
				Items:      plan(chunk),
				Versions:   s.versions,
				ExpectNew:  allNew && index >= upload.Items+firstItems,
			})
			if err != nil {
				fail(err)
				return
			}
			s.queue.Enqueue(added.Pending...)
			s.queue.Metrics.CountSolved(added.Cached, added.Cached)
			s.queue.Metrics.Count(model.Invalid, added.Invalid)
			index += int64(len(chunk))
			most = chunkItems
			allNew = allNew && !added.AnyStored
			w.unstored.Release(bytes)
		}
	}()
	return w
}

// held is what an entry counts against the bounds on bytes. A name can be longer than its game.
func (e entry) held() int64 { return e.bytes() + int64(len(e.Name)) }

func (w *writer) add(e entry) error {
	if w.unstored.Acquire(w.ctx, e.held()) == nil {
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

func (w *writer) gather(first entry, most int) (chunk []entry, bytes int64) {
	chunk = append(make([]entry, 0, len(w.entries)+1), first)
	bytes = first.held()
	for deadline := time.After(chunkDelay); len(chunk) < most && bytes < chunkBytes; {
		select {
		case e, open := <-w.entries:
			if !open {
				return chunk, bytes
			}
			chunk = append(chunk, e)
			bytes += e.held()
		case <-deadline:
			return chunk, bytes
		}
	}
	return chunk, bytes
}
