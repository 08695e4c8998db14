package queue

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"cairn/internal/store"
	"cairn/model"
)

// WorkerConfig sizes a worker.
type WorkerConfig struct {
	ID          string // from NewWorkerID; the store must have it too
	Version     string
	Memory      int64         // caps the whole process; at least MinMemory
	Concurrency int           // slots for each class and length
	Drain       time.Duration // how long running solves may go on after a stop, before they are handed back
}

// NewWorkerID returns a name for this process that no other has had.
func NewWorkerID() string {
	host, _ := os.Hostname() // the id is unique without it
	return fmt.Sprintf("%s-%d-%s", host, os.Getpid(), strings.ToLower(rand.Text()[:4]))
}

// Worker is the solving side of the queue.
type Worker struct {
	*Queue
	config   WorkerConfig
	log      *slog.Logger
	classes  []int
	kinds    map[string]Kind // by skill
	skills   []string
	slots    *slots
	activity *activity

	awake          chan struct{}                // holds a token while a look for work is due
	linesWereEmpty atomic.Bool                  // its latest claim left no slice waiting
	listening      atomic.Pointer[[]store.Line] // for whose hints it now waits

	taking      context.Context // ends when the worker is told to stop
	solving     context.Context // ends when it has drained for long enough
	stopSolving context.CancelFunc
}

// NewWorker returns a worker that takes work until the context ends.
func NewWorker(ctx context.Context, q *Queue, config WorkerConfig, kinds ...Kind) *Worker {
	w := &Worker{
		Queue: q, config: config, log: q.Log.With("worker", config.ID), classes: classesWithin(config.Memory),
		kinds: map[string]Kind{}, slots: newSlots(config.Memory, config.Concurrency), activity: newActivity(),
		awake: make(chan struct{}, 1), taking: ctx,
	}
	w.solving, w.stopSolving = context.WithCancel(context.WithoutCancel(ctx))
	for _, kind := range kinds {
		for _, skill := range kind.Skills() {
			w.kinds[skill] = kind
			w.skills = append(w.skills, skill)
		}
	}
	q.Metrics.gauge("cairn_memory_cap_bytes", "The worker's memory cap.", func() int64 { return config.Memory })
	q.Metrics.gauge("cairn_memory_reserved_bytes", "Memory set aside for the solves under way.", w.slots.reserved)
	return w
}

// Run works until the worker's context ends. Then it stops in this order: take
// no more work; let running solves drain; hand back those that remain; sign off.
func (w *Worker) Run() {
	defer w.stopSolving()
	context.AfterFunc(w.taking, func() { time.AfterFunc(w.config.Drain, w.stopSolving) })
	w.heartbeat(w.taking)
	stopHeartbeat := Every(w.solving, renewEvery, w.heartbeat)
	// Neither of these holds any work, so a stop need not wait for them.
	go w.serveTasks()
	go w.awaitHints()
	w.log.Info("worker ready",
		"memory", model.FormatBytes(w.config.Memory), "concurrency", w.config.Concurrency, "classes_mib", w.classes)

	w.claimSlices()
	stopHeartbeat()
	w.Report(w.taking, "sign off", Regardless(w.taking, func(ctx context.Context) error {
		return w.Store.RemoveWorker(ctx, w.config.ID)
	}))
	w.log.Info("worker stopped")
}

func (w *Worker) describe() store.Worker {
	return store.Worker{
		Skills: w.skills, LargestClass: slices.Max(w.classes), BlockedLines: w.slots.blocked(),
		Worker: model.Worker{
			ID: w.config.ID, Version: w.config.Version, MemoryBytes: w.config.Memory, ReservedBytes: w.slots.reserved(),
			Concurrency: w.config.Concurrency, ItemsPerSecond: w.activity.rate(),
		},
	}
}
