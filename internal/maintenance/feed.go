package maintenance

import (
	"context"
	"time"
)

// numberFeed gives the slices that have ended their places in the feed: at once if a reader waits for that.
func (m *Maintainer) numberFeed(ctx context.Context) {
	for {
		m.forAMoment(ctx, "add to the feed", m.Store.NumberEndings)
		select {
		case <-m.feedIsRead:
		case <-time.After(interval):
		case <-ctx.Done():
			return
		}
	}
}

func (m *Maintainer) wakeFeed([]int64) {
	select {
	case m.feedIsRead <- struct{}{}:
	default:
	}
}
