package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"sync"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"cairn/internal/model"
	"cairn/internal/store"
)

// weights are the priorities' shares of the tasks.
var weights = map[model.Priority]int{model.High: 9, model.Normal: 3, model.Low: 1}

// asynq never blocks on Redis, but polls each queue. Hints start the work, so the polls can be slow.
const (
	shortPoll = 750 * time.Millisecond
	longPoll  = 3 * time.Second
)

// takeTasks runs asynq's servers until the worker is told to stop, and anew if the
// deployment gets another id. stopped gives them a moment to put back the tasks that they hold.
func (w *Worker) takeTasks(ready func()) (stopped func(), err error) {
	// The servers may outlive the queue by a poll, and asynq panics if its client is closed under it.
	client, err := openRedis(w.redisURL)
	if err != nil {
		return func() {}, err
	}
	var stopping sync.WaitGroup
	for ready = sync.OnceFunc(ready); err == nil && w.taking.Err() == nil; {
		deployment := w.deployment.Load()
		var servers []*asynq.Server
		for _, track := range w.tracks() {
			servers = append(servers, w.newServer(client, track))
			err = errors.Join(err, servers[len(servers)-1].Start(w.handler(track)))
		}
		for ready(); err == nil && deployment == w.deployment.Load() && Sleep(w.taking, reconcileEvery); {
			continue
		}
		for _, server := range servers {
			stopping.Go(server.Shutdown)
		}
	}
	done := make(chan struct{})
	go func() {
		stopping.Wait()
		_ = client.Close() // nothing is left to use it
		close(done)
	}()
	// A server that takes longer is asleep between polls, and holds nothing; or Redis is away.
	deadline := time.After(300 * time.Millisecond)
	return func() {
		select {
		case <-done:
		case <-deadline:
		}
	}, err
}

// tracks returns one for each server. asynq dequeues before a handler can look for room, so
// work that waits for different room needs different servers, or it would use up the other's handlers.
func (w *Worker) tracks() []store.Track {
	tracks := []store.Track{{Class: SmallestClass, Overstayed: true}}
	for _, class := range w.classes {
		tracks = append(tracks, store.Track{Class: class})
	}
	return tracks
}

func (w *Worker) newServer(client *redis.Client, track store.Track) *asynq.Server {
	// One task more than can run is kept waiting, so that hinted work does not pass a backlog.
	config := asynq.Config{
		Concurrency: w.room.capacity(track.Class) + 1, TaskCheckInterval: longPoll, Queues: map[string]int{},
		ShutdownTimeout: 50 * time.Millisecond, Logger: asynqLogger{w.log}, LogLevel: asynq.WarnLevel,
		DelayedTaskCheckInterval: time.Minute, JanitorInterval: time.Hour, // Postgres does the retrying, and no task is kept
	}
	if demandOf(track).short {
		config.Concurrency, config.TaskCheckInterval = config.Concurrency+1, shortPoll
	}
	for priority, weight := range weights {
		config.Queues[w.name(track, priority)] = weight
	}
	return asynq.NewServerFromRedisClient(client, config)
}

// handler works on the slice that a task names, if that is still to be had. A
// task never fails: the slice's row says what comes next.
//
// The work does not heed the task's context, which ends when Redis is flushed.
func (w *Worker) handler(track store.Track) asynq.HandlerFunc {
	return func(task context.Context, t *asynq.Task) error {
		sliceID, err := strconv.ParseInt(string(t.Payload()), 10, 64)
		if err != nil {
			return asynq.RevokeTask
		}
		if !w.awaitRoomAndWork(sliceID, demandOf(track)) && w.taking.Err() != nil {
			<-task.Done() // by then asynq has put the task back, for another worker
		}
		return nil
	}
}

// asynqLogger demotes asynq's complaints, which repeat from every server for as
// long as Redis is away. The queue reports an outage once.
type asynqLogger struct{ log *slog.Logger }

func (l asynqLogger) Debug(args ...any) { l.log.Debug("asynq: " + fmt.Sprint(args...)) }
func (l asynqLogger) Info(args ...any)  { l.Debug(args...) }
func (l asynqLogger) Warn(args ...any)  { l.Debug(args...) }
func (l asynqLogger) Error(args ...any) { l.Debug(args...) }
func (l asynqLogger) Fatal(args ...any) { l.log.Error("asynq: " + fmt.Sprint(args...)) }
