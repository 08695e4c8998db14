package jobs

import (
	"context"
	"time"

	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
)

// Feed returns the items that ended after a cursor. If there are none, it waits for some.
func (s *Service) Feed(
	ctx context.Context,
	after string,
	labels []string,
	limit int,
	wait Wait,
) (model.FeedPage, error) {
	if err := s.awaitNumbering(ctx); err != nil {
		return model.FeedPage{}, err
	}
	step, err := s.store.Feed(ctx, after, labels, limit)
	if wait.For == 0 {
		return step.FeedPage, err
	}
	waiting, end := wait.bound(ctx)
	defer end()
	for err == nil && len(step.Data) == 0 {
		if _, moved := s.feedWatch.Await(waiting, step.LastNumber, s.feedWatch.Mark()); !moved {
			break
		}
		step, err = lookAgain(step, func() (store.FeedStep, error) {
			return s.store.Feed(ctx, step.Next, labels, limit)
		})
	}
	return step.FeedPage, err
}

// awaitNumbering returns once all that has ended by now has its place in the feed, and asks maintenance to hurry.
// It gives up after about four seconds, which is enough for another process to take maintenance over.
// The reader then gets those items at a later step.
func (s *Service) awaitNumbering(ctx context.Context) error {
	lag, err := s.store.FeedLag(ctx, time.Time{})
	for pause := time.Millisecond; err == nil && lag.Behind && pause < 3*time.Second; pause *= 2 {
		s.queue.Changed(queue.Feed)
		queue.Sleep(ctx, pause)
		lag, err = s.store.FeedLag(ctx, lag.Time)
	}
	return err
}

// passedNumbers returns those of some numbers that the feed has gone beyond.
func (s *Service) passedNumbers(ctx context.Context, numbers []int64) (map[int64]struct{}, error) {
	if err := s.awaitNumbering(ctx); err != nil {
		return nil, err
	}
	last, err := s.store.LastFeedNumber(ctx)
	passed := map[int64]struct{}{}
	for _, number := range numbers {
		if last > number {
			passed[number] = struct{}{}
		}
	}
	return passed, err
}
