package queue

import (
	"context"
	"time"
)

// keepUp does what follows from the commits of any process, each duty for a moment at a time.
func (q *Queue) keepUp(ctx context.Context) {
	for _, duty := range []struct {
		name string
		step func(context.Context) (more bool, err error)
	}{
		{"add to the feed", q.Store.NumberEndings},
		{"announce the end of a batch", q.Store.AnnounceEndings},
		{"add to the history's sums", q.Store.FoldChanges},
		{"merge the history's sums", q.Store.MergeSums},
		{"remove a blob", q.Store.RemoveExpiredBlob},
		{"remove a deleted batch", q.Store.RemoveDeleted},
		{"shelve items", q.Store.Shelve},
		{"remove a deleted sweep's rows", q.Store.RemoveUnaskedRows},
	} {
		q.Report(ctx, duty.name, Step(ctx, func(ctx context.Context) (err error) {
			for start, more := time.Now(), true; more && err == nil && time.Since(start) < reconcileEvery/4; {
				more, err = duty.step(ctx)
			}
			return err
		}))
	}
}
