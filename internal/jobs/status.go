package jobs

import (
	"context"

	"cairn/internal/queue"
	"cairn/model"
)

// Status returns the workers, what they run, and the backlog. It does not need Redis.
func (s *Service) Status(ctx context.Context) (model.Status, error) {
	overview, err := s.store.Overview(ctx)
	surroundings := s.queue.Surroundings()
	status := model.Status{
		Workers:              []model.Worker{},
		Running:              overview.Running,
		OldestPendingSeconds: overview.OldestSeconds(),
		DiskBytes:            overview.DiskBytes,
		WaitingFor:           queue.Obstacle(overview.Demand, surroundings, s.noun),
		RedisReachable:       !surroundings.RedisDown,
		Webhooks:             append([]model.Receiver{}, overview.Receivers...),
	}
	running := map[string]int{}
	for _, r := range overview.Running {
		running[r.Worker]++
	}
	for _, w := range overview.Workers {
		w.BusySlots = min(running[w.ID], w.Slots) // short or urgent work may run beside them
		status.Workers = append(status.Workers, w.Worker)
	}
	for _, b := range overview.Backlog {
		status.PendingItems += b.Items
	}
	return status, err
}

// Ready returns an error unless Postgres answers, and takes writes.
func (s *Service) Ready(ctx context.Context) error {
	return s.store.Ready(ctx)
}
