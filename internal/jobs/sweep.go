package jobs

import (
	"context"
	"time"

	"cairn/internal/model"
)

// sweep removes deleted batches and unwanted blobs, for a moment at a time.
func (q *Queue) sweep(ctx context.Context) {
	err := step(ctx, func(ctx context.Context) error {
		for _, remove := range []func(context.Context) (bool, error){q.store.SweepBlob, q.store.SweepBatch} {
			for start, more := time.Now(), true; more && time.Since(start) < reconcileEvery/4; {
				var err error
				if more, err = remove(ctx); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if model.CodeOf(err) != model.Unavailable { // the reconciler reports that
		q.report(ctx, "sweep", err)
	}
}
