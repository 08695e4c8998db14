//go:build faults

package storm

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

// follower is what a reader of the feed has seen: how often each item of each batch was solved.
type follower struct {
	mu     sync.Mutex
	solved map[string]map[int64]int
	after  string
}

// follow takes one step of the feed.
func (s *storm) follow(random *rand.Rand) {
	var step model.FeedPage
	if !s.insist(random, &step, "GET", "/v1/feed?limit=1000&wait=1s&after="+s.follower.after, "") {
		return
	}
	s.follower.mu.Lock()
	defer s.follower.mu.Unlock()
	s.follower.after = step.Next
	for _, item := range step.Data {
		if s.follower.solved[item.Batch] == nil {
			s.follower.solved[item.Batch] = map[int64]int{}
		}
		if times := s.follower.solved[item.Batch]; item.State == model.Solved {
			times[item.Index]++
			if times[item.Index] > 1 {
				s.t.Errorf("the feed has item %d of %s solved twice", item.Index, item.Batch)
			}
		}
	}
}

// awaitFeed waits until the follower has seen every item of a batch solved.
func (s *storm) awaitFeed(batch model.Batch) {
	for start := time.Now(); !s.overdue(start, "the feed of "+batch.ID); time.Sleep(20 * time.Millisecond) {
		s.follower.mu.Lock()
		seen := int64(len(s.follower.solved[batch.ID]))
		s.follower.mu.Unlock()
		if seen == batch.Counts.Total {
			return
		}
	}
}

// checkEventsAndTotals checks that the webhook heard of each finished batch, and that the stats match the results.
func (s *storm) checkEventsAndTotals(receiver *h.Receiver) {
	for id := range s.done.Range {
		h.Eventually(s.t, "the webhook has heard that "+id.(string)+" is done", func() bool {
			return slices.ContainsFunc(receiver.Calls(), func(call h.Call) bool {
				return call.Data.ID == id && call.Data.Counts.Solved == call.Data.Counts.Total
			})
		})
	}
	h.Eventually(s.t, "the stats equal a plain count", func() bool {
		var stats model.Stats
		s.insist(rand.New(rand.NewPCG(0, 0)), &stats, "GET", "/v1/stats", "")
		return stats.Results == s.cluster.Count(`SELECT count(*) FROM result_rows`)
	})
}
