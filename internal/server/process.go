// Package server runs the API and the worker as processes: their flags, their
// start, and their orderly end.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"cairn/internal/jobs"
	"cairn/internal/model"
	"cairn/internal/program"
	"cairn/internal/store"
)

// Backing is the flags of both servers.
type Backing struct {
	DatabaseURL string `required:"" placeholder:"URL" help:"Postgres, such as postgres://user:password@host/cairn."`
	RedisURL    string `required:"" placeholder:"URL" help:"Redis: redis://, rediss://, unix:// or redis-sentinel://."`
	NoMigrate   bool   `help:"Do not apply pending migrations at start."`
	program.LogFlags
}

// startPatience is how long a server waits for a Postgres that is starting at the same time.
const startPatience = 15 * time.Second

// process is what both servers stand on.
type process struct {
	log     *slog.Logger
	store   *store.Store
	queue   *jobs.Queue
	metrics http.Handler
	close   func()
}

// start connects, migrates, and runs the queue's background work until close is called.
func (b Backing) start(ctx context.Context, connections int) (*process, error) {
	log := b.Logger()
	db, err := store.Open(ctx, b.DatabaseURL, connections)
	if err != nil {
		return nil, &program.ExitError{Status: program.Usage, Err: err}
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	var queue *jobs.Queue
	if err = b.prepare(ctx, db, log); err == nil {
		queue, err = jobs.NewQueue(ctx, db, b.RedisURL, log, registry)
	}
	if err != nil {
		db.Close()
		if errors.Is(err, jobs.ErrBadRedisURL) {
			return nil, &program.ExitError{Status: program.Usage, Err: err}
		}
		return nil, program.Exitf(program.Unreachable, "%w\nTry: cairn doctor", err)
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		queue.Run(running)
	}()
	return &process{log, db, queue, promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true}), func() {
		stop()
		<-stopped
		db.Close()
	}}, nil
}

func (b Backing) prepare(ctx context.Context, db *store.Store, log *slog.Logger) error {
	err := db.Ping(ctx)
	for start := time.Now(); model.CodeOf(err) == model.Unavailable && !store.Refused(err) && time.Since(start) < startPatience && ctx.Err() == nil; {
		log.Warn("waiting for Postgres", "error", err)
		time.Sleep(time.Second)
		err = db.Ping(ctx)
	}
	if err != nil {
		return err
	}
	if b.NoMigrate {
		return db.CheckSchema(ctx)
	}
	return db.Migrate(ctx)
}

// serve serves HTTP in the background. Its channel gets the reason why that ended.
func (p *process) serve(ctx context.Context, listener net.Listener, handler http.Handler) (*http.Server, <-chan error) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 256 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    slog.NewLogLogger(p.log.Handler(), slog.LevelWarn),
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	return server, ended
}

// Listen opens a TCP port.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, program.Exitf(program.Failure, "%w\nTry another address with --listen", err)
	}
	return listener, nil
}
