package jobs

import (
	"context"
	"fmt"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"cairn/internal/input"
	"cairn/internal/model"
	"cairn/internal/store"
)

// load is pending work, and what there is to do it with.
type load struct {
	backlog   []store.Backlog
	workers   []store.Worker
	redisDown bool
}

func (q *Queue) readLoad(ctx context.Context, batchKey int64) (l load, err error) {
	l.redisDown = q.redisDown.Load()
	if l.workers, err = q.store.Workers(ctx); err == nil {
		l.backlog, err = q.store.Backlog(ctx, batchKey, classes[0])
	}
	return l, err
}

func (l load) oldestSeconds() (oldest float64) {
	for _, b := range l.backlog {
		oldest = max(oldest, b.OldestSeconds)
	}
	return oldest
}

// largest returns the live worker with the most memory; a zero one if there is none.
func largest(workers []store.Worker) (best store.Worker) {
	for _, w := range workers {
		if w.MemoryBytes > best.MemoryBytes {
			best = w
		}
	}
	return best
}

// obstacle says what blocks the work, or returns nil if nothing does.
func (l load) obstacle() *string {
	if len(l.backlog) == 0 {
		return nil
	}
	if l.redisDown {
		return new("Redis is unreachable or full; nothing is lost, and work resumes when it returns")
	}
	best, biggest := largest(l.workers), l.backlog[len(l.backlog)-1]
	if len(l.workers) == 0 && biggest.Class == classes[0] {
		return new("no worker is running")
	}
	var blocked int64
	noun, verb, needs := "board", "need", FormatBytes(workerMemory(biggest.Class))
	for _, b := range l.backlog {
		if b.Class > max(best.LargestClass, classes[0]) {
			if blocked += b.Items; b.Game != input.Expansion {
				noun = "game"
			}
		}
	}
	switch {
	case blocked == 0:
		return nil
	case blocked == 1:
		verb = "needs"
	case blocked > biggest.Items:
		needs = "up to " + needs
	}
	have := "no worker is running"
	if len(l.workers) > 0 {
		have = "the largest has " + FormatBytes(best.MemoryBytes)
	}
	return new(fmt.Sprintf("%s %s %s a worker with %s; %s", humanize.Comma(blocked), english.PluralWord(int(blocked), noun, ""), verb, needs, have))
}

// explain fills in what each batch is waiting for.
func (s *Service) explain(ctx context.Context, batches ...store.Batch) []model.Batch {
	explained := make([]model.Batch, len(batches))
	workers := sync.OnceValues(func() ([]store.Worker, error) { return s.store.Workers(ctx) })
	for i, b := range batches {
		if explained[i] = b.Batch; b.Counts.Pending == 0 {
			continue
		}
		if live, err := workers(); err == nil && b.LargestClass <= largest(live).LargestClass && !s.redisDown.Load() {
			continue
		}
		if l, err := s.readLoad(ctx, b.Key); err != nil {
			explained[i].WaitingFor = new("Postgres is unavailable")
		} else {
			explained[i].WaitingFor = l.obstacle()
		}
	}
	return explained
}

// Status returns the workers and the backlog. It does not need Redis.
func (s *Service) Status(ctx context.Context) (model.Status, error) {
	l, err := s.readLoad(ctx, store.AllBatches)
	status := model.Status{Workers: []model.Worker{}, OldestPendingSeconds: l.oldestSeconds(), WaitingFor: l.obstacle(), RedisReachable: !l.redisDown}
	for _, w := range l.workers {
		status.Workers = append(status.Workers, w.Worker)
	}
	for _, b := range l.backlog {
		status.PendingItems += b.Items
	}
	return status, err
}
