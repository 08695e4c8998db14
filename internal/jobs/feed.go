package jobs

import (
	"context"

	"cairn/internal/jobs/queue"
	"cairn/internal/model"
	"cairn/internal/store"
)

// feedTopic is that of the waits for the feed to pass a number. It has no hints, only the watch's poll.
const feedTopic queue.Topic = "feed"

// Feed returns the items that ended after a cursor. If there are none, it waits for some.
func (s *Service) Feed(ctx context.Context, after string, labels []string, limit int, wait Wait) (model.FeedPage, error) {
	step, err := s.Store.Feed(ctx, after, labels, limit)
	if wait.For == 0 {
		return step.FeedPage, err
	}
	waiting, end := wait.bound(ctx)
	defer end()
	for err == nil && len(step.Data) == 0 {
		if _, moved := s.feedWatch.Await(waiting, step.LastNumber, s.feedWatch.Mark()); !moved {
			break
		}
		step, err = lookAgain(step, func() (store.FeedStep, error) { return s.Store.Feed(ctx, step.Next, labels, limit) })
	}
	return step.FeedPage, err
}

func (s *Service) passedNumbers(ctx context.Context, numbers []int64) (map[int64]struct{}, error) {
	last, err := s.Store.LastFeedNumber(ctx)
	passed := map[int64]struct{}{}
	for _, number := range numbers {
		if last > number {
			passed[number] = struct{}{}
		}
	}
	return passed, err
}
