package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"time"

	"github.com/hibiken/asynq"

	"cairn/internal/store"
)

// A task tells a worker that a class has slices to claim. Each class has an asynq queue,
// and all its tasks have one id, so that at most one waits there.
const (
	taskType = "claim-slices"
	taskID   = "claim"
)

const (
	// asynq never blocks on Redis, but polls each queue. Hints start most work, so the polls can be slow.
	taskPoll = time.Second
	// taskPause lets the needs of a busy moment share one task.
	taskPause = taskPoll / 4
)

func (q *Queue) queueOf(class int) string {
	return fmt.Sprintf("cairn-%s-%dMiB", *q.deployment.Load(), class)
}

// sendTasks sees to it that a task waits for each class of some needs.
func (q *Queue) sendTasks(ctx context.Context, needs []store.Need) {
	classes := map[int]bool{}
	for _, need := range needs {
		classes[need.Class] = true
	}
	// A client registers each queue only once, and a flush forgets that; so take a new one.
	client := asynq.NewClientFromRedisClient(q.redis)
	for class := range classes {
		// If its worker dies, the task must be tried again. An archived one would keep the id.
		task := asynq.NewTask(taskType, nil, asynq.TaskID(taskID), asynq.MaxRetry(math.MaxInt32))
		_, err := client.EnqueueContext(ctx, task, asynq.Queue(q.queueOf(class)))
		if !errors.Is(err, asynq.ErrTaskIDConflict) {
			q.Report(ctx, "enqueue a task", err)
		}
	}
	Sleep(ctx, taskPause)
}

// serveTasks runs an asynq server until the worker is told to stop, and anew if the deployment gets another id.
func (w *Worker) serveTasks() {
	handler := asynq.HandlerFunc(func(context.Context, *asynq.Task) error {
		w.wake()
		return nil
	})
	for w.taking.Err() == nil {
		deployment := w.deployment.Load()
		server := w.newServer()
		w.Report(w.taking, "start asynq's server", server.Start(handler))
		for Sleep(w.taking, taskPoll) && deployment == w.deployment.Load() {
			continue
		}
		server.Shutdown()
	}
}

func (w *Worker) newServer() *asynq.Server {
	queues := map[string]int{}
	for _, class := range w.classes {
		queues[w.queueOf(class)] = 1
	}
	return asynq.NewServerFromRedisClient(w.redis, asynq.Config{
		Queues:            queues,
		Concurrency:       1,
		TaskCheckInterval: taskPoll,
		RetryDelayFunc:    func(int, error, *asynq.Task) time.Duration { return 0 },
		Logger:            asynqLogger{w.log},
		LogLevel:          asynq.WarnLevel,
		// Postgres does the retrying, and no task is kept.
		DelayedTaskCheckInterval: time.Minute,
		JanitorInterval:          time.Hour,
	})
}

// asynqLogger demotes asynq's complaints, which repeat for as long as Redis is away. The queue reports an outage once.
type asynqLogger struct{ log *slog.Logger }

func (l asynqLogger) Debug(args ...any) { l.log.Debug("asynq: " + fmt.Sprint(args...)) }
func (l asynqLogger) Info(args ...any)  { l.Debug(args...) }
func (l asynqLogger) Warn(args ...any)  { l.Debug(args...) }
func (l asynqLogger) Error(args ...any) { l.Debug(args...) }
func (l asynqLogger) Fatal(args ...any) { l.log.Error("asynq: " + fmt.Sprint(args...)) }
