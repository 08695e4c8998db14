package jobs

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
	// taskRetries cover a short loss of Postgres. After them the reconciler takes over.
	taskRetries = 3
	// taskTimeout only disarms asynq's own; a worker times each solve itself.
	taskTimeout = 365 * 24 * time.Hour
)

// nudge has a batch's window refilled soon. It never waits, least of all for Redis.
func (q *Queue) nudge(batchKey int64) {
	q.mu.Lock()
	q.dirty[batchKey] = true
	q.mu.Unlock()
	select {
	case q.nudged <- struct{}{}:
	default:
	}
}

// dispatch refills the windows of nudged batches. What it misses, the reconciler finds.
func (q *Queue) dispatch(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-q.nudged:
		}
		q.mu.Lock()
		batches := slices.Collect(maps.Keys(q.dirty))
		clear(q.dirty)
		q.mu.Unlock()
		if len(batches) > 0 && !q.redisDown.Load() {
			q.report(ctx, "enqueue", step(ctx, func(ctx context.Context) error {
				_, err := q.offer(ctx, batches)
				return err
			}))
		}
	}
}

// offer makes sure that the batches' windows are in Redis. It returns how many tasks were missing.
func (q *Queue) offer(ctx context.Context, batches []int64) (added int, err error) {
	tickets, err := q.store.Offer(ctx, batches, classes, requeueAfter)
	if err != nil {
		return 0, err
	}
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
		asynq.Queue(q.name(t.Class, t.Priority)), asynq.TaskID(taskID(t)), asynq.MaxRetry(taskRetries), asynq.Timeout(taskTimeout))
	return err
}

// replaceIfStuck leaves a task that is waiting its turn alone. Any other has
// lost its worker before the slice was leased, and asynq would take minutes to notice.
func (q *Queue) replaceIfStuck(ctx context.Context, client *asynq.Client, t store.Ticket) error {
	info, err := asynq.NewInspectorFromRedisClient(q.redis).GetTaskInfo(q.name(t.Class, t.Priority), taskID(t))
	if err == nil && info.State == asynq.TaskStatePending {
		return nil
	}
	if current, err := q.store.Reissue(ctx, &t); err != nil || !current {
		return err
	}
	q.metrics.recoveries.WithLabelValues(stuckTask).Inc()
	if err := q.enqueue(ctx, client, t); !errors.Is(err, asynq.ErrTaskIDConflict) {
		return err
	}
	return nil
}
