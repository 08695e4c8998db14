package queue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/hibiken/asynq"

	"cairn/internal/store"
)

const (
	taskType = "solve-slice"
	// taskRetries keep asynq from archiving the task of a worker that has died. No task fails otherwise.
	taskRetries = 3
	// taskTimeout only disarms asynq's own; a worker times each solve itself.
	taskTimeout = 365 * 24 * time.Hour
)

// Submitted has slices that were just stored start at once where a worker has room,
// and otherwise ahead of older work in a quick lane. Whoever stored them may be waiting.
func (q *Queue) Submitted(tickets []store.Ticket) {
	if len(tickets) > 0 {
		q.outgoing.send(hint{Submitted: tickets})
	}
	for _, ticket := range tickets {
		q.refillLater(ticket.Window())
	}
}

// Refill has the slices of some windows put into Redis soon. It never waits, least of all for Redis.
func (q *Queue) Refill(windows ...store.Window) { q.refills.send(windows...) }

// refillLater is Refill for slices that were hinted. Most are solved by then, and never need a task.
func (q *Queue) refillLater(windows ...store.Window) { q.laterRefills.send(windows...) }

const refillDelay = 25 * time.Millisecond

func (q *Queue) dispatchLater(ctx context.Context) {
	for q.laterRefills.wait(ctx) && Sleep(ctx, refillDelay) {
		q.Refill(q.laterRefills.take()...)
	}
}

// dispatch refills windows. What it misses, RestoreTasks finds.
func (q *Queue) dispatch(ctx context.Context) {
	for q.refills.wait(ctx) {
		distinct := map[store.Window]bool{}
		for _, window := range q.refills.take() {
			distinct[window] = true
		}
		if len(distinct) > 0 && !q.Surroundings().RedisDown {
			q.Report(ctx, "enqueue", Step(ctx, func(ctx context.Context) error {
				_, err := q.offer(ctx, slices.Collect(maps.Keys(distinct)))
				return err
			}))
		}
	}
}

// RestoreTasks makes sure that every window is in Redis.
func (q *Queue) RestoreTasks(ctx context.Context) error {
	windows, err := q.Store.Windows(ctx)
	// While most of a full round was missing, Redis has lost more.
	for added := store.MaxTickets; err == nil && len(windows) > 0 && added > store.MaxTickets/2; {
		added, err = q.offer(ctx, windows)
		q.Metrics.CountRecoveries(missingTask, added)
	}
	return err
}

// offer makes sure that some windows are in Redis. It returns how many tasks were missing.
func (q *Queue) offer(ctx context.Context, windows []store.Window) (added int, err error) {
	tickets, err := q.Store.Offer(ctx, windows, requeueAfter)
	if err != nil || len(tickets) == 0 {
		return 0, err
	}
	defer q.outgoing.send(hint{Offered: tickets[:min(len(tickets), maxRumours)]})
	// A client registers each queue only once, and a flush forgets that; so take a new one.
	client := asynq.NewClientFromRedisClient(q.redis)
	for _, ticket := range tickets {
		err := q.enqueue(ctx, client, ticket)
		if errors.Is(err, asynq.ErrTaskIDConflict) {
			err = q.replaceIfStuck(ctx, client, ticket)
		} else {
			added++
		}
		if err != nil {
			return added, err
		}
	}
	return added, nil
}

// taskID differs for each generation, so that no finished, stuck or restored task can block a new one.
func taskID(t store.Ticket) string { return fmt.Sprintf("%d.%d", t.SliceID, t.Generation) }

func (q *Queue) enqueue(ctx context.Context, client *asynq.Client, t store.Ticket) error {
	_, err := client.EnqueueContext(ctx, asynq.NewTask(taskType, strconv.AppendInt(nil, t.SliceID, 10)),
		asynq.Queue(q.name(t.Track, t.Priority)), asynq.TaskID(taskID(t)), asynq.MaxRetry(taskRetries), asynq.Timeout(taskTimeout))
	return err
}

// replaceIfStuck leaves a task that is waiting its turn alone. Any other is with a
// worker that has died or has no room, and asynq would take minutes to notice the first.
func (q *Queue) replaceIfStuck(ctx context.Context, client *asynq.Client, t store.Ticket) error {
	info, err := asynq.NewInspectorFromRedisClient(q.redis).GetTaskInfo(q.name(t.Track, t.Priority), taskID(t))
	if err == nil && info.State == asynq.TaskStatePending {
		return nil
	}
	if current, err := q.Store.Reissue(ctx, &t); err != nil || !current {
		return err
	}
	q.Metrics.CountRecoveries(stuckTask, 1)
	if err := q.enqueue(ctx, client, t); !errors.Is(err, asynq.ErrTaskIDConflict) {
		return err
	}
	return nil
}
