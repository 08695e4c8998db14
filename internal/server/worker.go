package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"time"

	"cairn/internal/custom"
	"cairn/internal/game"
	"cairn/internal/jobs"
	"cairn/internal/postgres"
	"cairn/internal/program"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/internal/sweep"
	"cairn/model"
)

// WorkerLimits is the flags that size a worker, and give it its own solvers.
type WorkerLimits struct {
	Memory      program.Size  `placeholder:"SIZE" help:"Cap on the whole worker process (default: 90% of the cgroup limit, or half the RAM)."`
	Concurrency int           `placeholder:"N" help:"Solves of one size class and length at once; shorter or more urgent work runs beside them (default: one for each core)."`
	JobTimeout  time.Duration `default:"10m" help:"Longest time for one solve."`

	Solver custom.Offers `placeholder:"NAME=PATH[:MEMORY]" help:"Offer a program of your own as a solver. MEMORY caps one run (default: 64MiB). Repeatable."`
}

// Validate is called by the flag parser.
func (l WorkerLimits) Validate() error {
	switch {
	case l.Memory != 0 && l.Memory < queue.MinMemory:
		return fmt.Errorf("--memory must be at least %s", model.FormatBytes(queue.MinMemory))
	case l.Concurrency < 0:
		return errors.New("--concurrency must be at least 1")
	case l.JobTimeout <= 0:
		return errors.New("--job-timeout must be above zero")
	}
	return validateOffers(l.Solver)
}

// Worker is the flags of cairn-worker.
type Worker struct {
	Backing
	WorkerLimits
	Listen string        `placeholder:"ADDR" help:"Address for /healthz, /readyz and /metrics (default: none)."`
	Drain  time.Duration `default:"10s" help:"How long solves may go on once told to stop, before they are handed back."`
}

// Run works until the context ends. It sets the memory limit of the whole process.
func (w *Worker) Run(ctx context.Context) error {
	config := queue.WorkerConfig{
		ID:          queue.NewWorkerID(),
		Version:     program.Version,
		Memory:      int64(w.Memory),
		Concurrency: w.Concurrency,
		Drain:       w.Drain,
	}
	if config.Memory == 0 {
		config.Memory = max(int64(program.DefaultMemory()), queue.MinMemory)
	}
	if config.Concurrency == 0 {
		config.Concurrency = runtime.GOMAXPROCS(0)
	}
	if os.Getenv("GOMAXPROCS") == "" {
		cores := runtime.GOMAXPROCS(0)
		// Keep two threads spare. With a solve on every thread, each reply from Postgres would have to wait
		// until one of them is preempted.
		runtime.GOMAXPROCS(max(cores, min(config.Concurrency, cores)+2))
	}
	tuneGC(400, queue.GoMemoryLimit(config.Memory))
	// One connection for each slot, and a few to keep short work, claims and heartbeats from waiting for them.
	p, err := w.open(ctx, store.Config{Config: postgres.Config{Connections: config.Concurrency + 4, Worker: config.ID}})
	if err != nil {
		return err
	}
	defer p.store.Close()
	programs, removeCopies, err := p.offerSolvers(ctx, w.Solver, config.Memory)
	if err != nil {
		return err
	}
	defer removeCopies()
	worker := queue.NewWorker(
		ctx,
		p.queue,
		config,
		jobs.NewGameKind(p.queue, game.All, w.JobTimeout, programs...),
		jobs.NewSweepKind(p.queue, sweep.All, w.JobTimeout),
	)
	stop := p.start(ctx, false)
	defer stop()
	if w.Listen != "" {
		listener, err := Listen(ctx, w.Listen)
		if err != nil {
			return err
		}
		server, _ := p.serve(context.WithoutCancel(ctx), listener, p.workerRoutes(ctx))
		defer server.Close()
		p.log.Info("worker listening", "url", "http://"+listener.Addr().String())
	}
	worker.Run()
	return nil
}

func (p *process) workerRoutes(running context.Context) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", serveMetrics(p.registry))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
		defer cancel()
		if running.Err() != nil || p.store.Ready(ctx) != nil {
			http.Error(w, "stopping, or Postgres takes no writes", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ready")
	})
	return mux
}
