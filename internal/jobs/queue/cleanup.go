package queue

import (
	"context"
	"time"
)

// cleanUp removes deleted batches and unwanted blobs, for a moment at a time.
func (q *Queue) cleanUp(ctx context.Context) {
	err := Step(ctx, func(ctx context.Context) error {
		for _, remove := range []func(context.Context) (bool, error){q.Store.RemoveExpiredBlob, q.Store.RemoveDeleted} {
			for start, more := time.Now(), true; more && time.Since(start) < reconcileEvery/4; {
				var err error
				if more, err = remove(ctx); err != nil {
					return err
				}
			}
		}
		return nil
	})
	q.Report(ctx, "clean up", err)
}
