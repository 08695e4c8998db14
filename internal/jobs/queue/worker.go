package queue

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"cairn/internal/model"
	"cairn/internal/store"
)

// WorkerConfig sizes a worker.
type WorkerConfig struct {
	ID          string // from NewWorkerID; the store must have it too
	Version     string
	Memory      int64         // caps the whole process; at least MinMemory
	Concurrency int           // slots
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
	config  WorkerConfig
	log     *slog.Logger
	classes []int
	kinds   map[string]Kind // by skill
	skills  []string
	room    *room
	pulse   *pulse

	taking   context.Context // ends when the worker is told to stop
	solving  context.Context // ends when it has drained for long enough
	handBack context.CancelFunc
}

// NewWorker returns a worker that takes work until the context ends, on a queue that has yet to start.
func NewWorker(ctx context.Context, q *Queue, config WorkerConfig, kinds ...Kind) *Worker {
	w := &Worker{
		Queue: q, config: config, log: q.Log.With("worker", config.ID), classes: classesWithin(config.Memory),
		kinds: map[string]Kind{}, room: newRoom(config.Memory, config.Concurrency), pulse: newPulse(), taking: ctx,
	}
	w.solving, w.handBack = context.WithCancel(context.WithoutCancel(ctx))
	for _, kind := range kinds {
		for _, skill := range kind.Skills() {
			w.kinds[skill], w.skills = kind, append(w.skills, skill)
		}
	}
	w.room.startHinted = func(s *seat, rumours []rumour) { go w.followRumours(s, rumours) }
	q.listeners = append(q.listeners, w.hear)
	q.Metrics.gauge("cairn_memory_cap_bytes", "The worker's memory cap.", func() int64 { return config.Memory })
	q.Metrics.gauge("cairn_memory_reserved_bytes", "Memory set aside for the solves under way.", w.room.reserved)
	return w
}

// hear notes the hinted slices that this worker could take.
func (w *Worker) hear(h hint) {
	var rumours []rumour
	for i, ticket := range slices.Concat(h.Submitted, h.Offered) {
		if w.kinds[ticket.Skill] != nil && slices.Contains(w.classes, ticket.Class) {
			rumours = append(rumours, rumour{ticket, i < len(h.Submitted), time.Now()})
		}
	}
	if len(rumours) > 0 {
		w.room.hear(rumours)
	}
}

// Run works until the worker's context ends. Then it stops in this order: take
// no more work; let running solves drain; hand back those that remain; sign off.
func (w *Worker) Run() error {
	defer w.handBack()
	w.heartbeat(w.taking)
	stopHeartbeat := Every(w.solving, renewEvery, w.heartbeat)
	stopped, err := w.takeTasks(func() {
		w.log.Info("worker ready", "memory", model.FormatBytes(w.config.Memory), "concurrency", w.config.Concurrency, "classes_mib", w.classes)
	})

	defer time.AfterFunc(w.config.Drain, w.handBack).Stop()
	w.room.close()
	stopHeartbeat()
	w.Report(w.taking, "sign off", Regardless(w.taking, func(ctx context.Context) error { return w.Store.RemoveWorker(ctx, w.config.ID) }))
	stopped()
	w.log.Info("worker stopped")
	return err
}

func (w *Worker) describe() store.Worker {
	return store.Worker{Skills: w.skills, LargestClass: slices.Max(w.classes), OpenClass: w.room.openClass(), Worker: model.Worker{
		ID: w.config.ID, Version: w.config.Version, MemoryBytes: w.config.Memory, ReservedBytes: w.room.reserved(),
		Concurrency: w.config.Concurrency, ItemsPerSecond: w.pulse.rate(),
	}}
}
