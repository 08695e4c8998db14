package jobs

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/hibiken/asynq"
	"github.com/prometheus/client_golang/prometheus"

	"cairn/internal/model"
	"cairn/internal/store"
)

// WorkerConfig sizes a worker.
type WorkerConfig struct {
	Version     string
	Memory      int64         // caps the whole process; at least MinMemory
	Concurrency int           // slices at once, over all classes
	JobTimeout  time.Duration // for one solve
	Drain       time.Duration // how long running solves may go on after a stop, before they are handed back
}

// Worker is the solving side of the queue.
type Worker struct {
	*Queue
	config    WorkerConfig
	id        string
	log       *slog.Logger
	classes   []int
	admission *admission
	solveTime *prometheus.HistogramVec

	// Each attempt holds a read lock, so taking the write lock waits for them all.
	attempts sync.RWMutex
}

// NewWorker returns a worker on a queue, which the caller runs for longer than the worker.
func NewWorker(q *Queue, config WorkerConfig) *Worker {
	host, _ := os.Hostname() // the id is unique without it
	id := fmt.Sprintf("%s-%d-%s", host, os.Getpid(), strings.ToLower(rand.Text()[:4]))
	w := &Worker{
		Queue: q, config: config, id: id, log: q.log.With("worker", id),
		classes: classesWithin(config.Memory), admission: newAdmission(config.Memory, config.Concurrency),
	}
	w.solveTime = q.metrics.NewHistogramVec(prometheus.HistogramOpts{
		Name: "cairn_solve_seconds", Help: "Time to read and solve a board, or the heaps of one rule.", Buckets: prometheus.ExponentialBuckets(1e-5, 10, 9),
	}, []string{"game"})
	q.metrics.gauge("cairn_memory_cap_bytes", "The worker's memory cap.", func() int64 { return config.Memory })
	q.metrics.gauge("cairn_memory_reserved_bytes", "Memory set aside for the solves under way.", w.admission.reserved.Load)
	return w
}

// Run solves slices until the context ends. Then it stops in this order: take
// no more tasks; let running solves drain; hand back those that remain; and only
// then shut asynq down, which would not wait for them.
func (w *Worker) Run(ctx context.Context) error {
	solving, handBack := context.WithCancel(context.WithoutCancel(ctx))
	defer handBack()
	var servers []*asynq.Server
	for _, class := range w.classes {
		server := w.newServer(class)
		if err := server.Start(handler{w, class, ctx, solving}); err != nil {
			return fmt.Errorf("start the server of class %d: %w", class, err)
		}
		servers = append(servers, server)
	}
	w.heartbeat(ctx)
	stopHeartbeat := every(solving, heartbeatEvery, w.heartbeat)
	w.log.Info("worker ready", "memory", FormatBytes(w.config.Memory), "concurrency", w.config.Concurrency, "classes_mib", w.classes)
	<-ctx.Done()

	defer time.AfterFunc(w.config.Drain, handBack).Stop()
	eachServer(servers, (*asynq.Server).Stop)
	w.attempts.Lock() // for good: a late task finds it taken, and leaves
	stopHeartbeat()
	w.report(ctx, "sign off", lastWord(ctx, func(ctx context.Context) error { return w.store.RemoveWorker(ctx, w.id) }))
	eachServer(servers, (*asynq.Server).Shutdown)
	w.log.Info("worker stopped")
	return nil
}

// eachServer calls all servers at once, and does not wait long for those that a dead Redis holds up.
func eachServer(servers []*asynq.Server, call func(*asynq.Server)) {
	done := make(chan struct{}, len(servers))
	for _, server := range servers {
		go func() {
			call(server)
			done <- struct{}{}
		}()
	}
	deadline := time.After(2 * redisTimeout)
	for range servers {
		select {
		case <-done:
		case <-deadline:
			return
		}
	}
}

// newServer returns the asynq server of one class. asynq dequeues before a
// handler can look at memory, so each class needs its own bound on concurrency.
func (w *Worker) newServer(class int) *asynq.Server {
	poll := 250 * time.Millisecond
	if class == classes[0] {
		poll = 25 * time.Millisecond // sets the latency of a small job on an idle service
	}
	return asynq.NewServerFromRedisClient(w.redis, asynq.Config{
		Concurrency:       w.admission.capacity(class),
		Queues:            map[string]int{w.name(class, model.High): 9, w.name(class, model.Normal): 3, w.name(class, model.Low): 1},
		TaskCheckInterval: poll,
		RetryDelayFunc:    func(int, error, *asynq.Task) time.Duration { return time.Second },
		ShutdownTimeout:   time.Second,
		Logger:            asynqLogger{w.log},
		LogLevel:          asynq.WarnLevel,
	})
}

func (w *Worker) heartbeat(ctx context.Context) {
	err := step(ctx, func(ctx context.Context) error {
		return w.store.Heartbeat(ctx, store.Worker{LargestClass: w.classes[len(w.classes)-1], Worker: model.Worker{
			ID: w.id, Version: w.config.Version, MemoryBytes: w.config.Memory, ReservedBytes: w.admission.reserved.Load(), Concurrency: w.config.Concurrency,
		}})
	})
	if model.CodeOf(err) != model.Unavailable { // the reconciler reports that
		w.report(ctx, "send a heartbeat", err)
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
