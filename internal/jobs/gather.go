package jobs

import (
	"context"
	"sync"
	"time"

	"cairn/internal/store"
	"cairn/model"
)

// gatherer lets the single jobs that arrive during one commit share the next commit, and a slice.
// A job that arrives alone is committed at once.
type gatherer struct {
	commit func(context.Context, []entry) (map[store.Hash]store.JobStatus, error)
	turn   chan struct{} // holds a token during a commit

	mu   sync.Mutex
	open *gathering
}

// gathering is the entries of one commit, which the request that came first makes for all.
type gathering struct {
	entries []entry
	done    chan struct{}
	jobs    map[store.Hash]store.JobStatus
	err     error
}

// turnWait is how long a commit waits for the one before it, which a lock may be holding up.
const turnWait = 50 * time.Millisecond

// add returns an entry's job once it is committed.
func (g *gatherer) add(ctx context.Context, e entry) (store.JobStatus, error) {
	g.mu.Lock()
	first := g.open == nil
	if first {
		g.open = &gathering{done: make(chan struct{})}
	}
	mine := g.open
	mine.entries = append(mine.entries, e)
	g.mu.Unlock()
	if first {
		g.lead(context.WithoutCancel(ctx), mine)
	}
	<-mine.done
	jobs, err := mine.jobs, mine.err
	if err != nil && model.CodeOf(err) != model.Unavailable && len(mine.entries) > 1 {
		jobs, err = g.commit(ctx, []entry{e}) // the fault may be another's
	}
	return jobs[e.Job.Hash], err
}

func (g *gatherer) lead(ctx context.Context, mine *gathering) {
	defer close(mine.done)
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-time.After(turnWait):
	}
	g.mu.Lock()
	g.open = nil
	g.mu.Unlock()
	mine.jobs, mine.err = g.commit(ctx, mine.entries)
}
