// Package server runs the API and the worker as processes: their flags, their
// start, and their orderly end.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"cairn/internal/api"
	"cairn/internal/jobs/queue"
	"cairn/internal/maintenance"
	"cairn/internal/model"
	"cairn/internal/postgres"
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

// startWait is how long a server waits for a Postgres that is starting at the same time.
const startWait = 15 * time.Second

// process is what both servers stand on. Its queue has yet to start.
type process struct {
	log      *slog.Logger
	store    *store.Store
	queue    *queue.Queue
	registry *prometheus.Registry
}

// open connects and migrates. The caller closes the store.
func (b Backing) open(ctx context.Context, config store.Config) (p *process, err error) {
	p = &process{log: b.Logger(), registry: prometheus.NewRegistry()}
	config.URL = b.DatabaseURL
	if p.store, err = store.Open(ctx, config); err != nil {
		return nil, &program.ExitError{Status: program.Usage, Err: err}
	}
	p.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if err = b.prepare(ctx, p.store, p.log); err == nil {
		p.queue, err = queue.New(ctx, p.store, b.RedisURL, p.log, p.registry)
	}
	if err == nil {
		return p, nil
	}
	p.store.Close()
	if errors.Is(err, queue.ErrBadRedisURL) {
		return nil, &program.ExitError{Status: program.Usage, Err: err}
	}
	return nil, program.Exitf(program.Unreachable, "%w\nTry: cairn doctor", err)
}

// start starts the queue, and this process's part in maintenance.
func (p *process) start(ctx context.Context) (stop func()) {
	return p.queue.Start(ctx, maintenance.New(p.queue).Run)
}

func serveMetrics(from prometheus.Gatherer) http.Handler {
	return promhttp.HandlerFor(from, promhttp.HandlerOpts{DisableCompression: true})
}

// collectSeldom suits the collector to a process that makes much garbage and keeps
// little, within a limit on its memory. GOGC and a lower GOMEMLIMIT in the environment still count.
func collectSeldom(percent int, limit int64) {
	debug.SetMemoryLimit(min(limit, debug.SetMemoryLimit(-1)))
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

func (b Backing) prepare(ctx context.Context, db *store.Store, log *slog.Logger) error {
	_, err := db.Schema(ctx)
	for start := time.Now(); model.CodeOf(err) == model.Unavailable && !postgres.Refused(err) && time.Since(start) < startWait && ctx.Err() == nil; {
		log.Warn("waiting for Postgres", "error", err)
		time.Sleep(time.Second)
		_, err = db.Schema(ctx)
	}
	if err != nil {
		return err
	}
	if b.NoMigrate {
		return db.CheckSchema(ctx)
	}
	return db.Migrate(ctx, func(step string) { log.Warn("upgrading the database", "step", step) })
}

// serve serves HTTP in the background. Its channel gets the reason why that ended.
func (p *process) serve(ctx context.Context, listener net.Listener, handler http.Handler) (*http.Server, <-chan error) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 256 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx }, ConnContext: api.ConnContext,
		ErrorLog: slog.NewLogLogger(p.log.Handler(), slog.LevelWarn),
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	return server, ended
}

// Listen opens a TCP port, or a socket given as unix:PATH.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	network := "tcp"
	if path, isSocket := strings.CutPrefix(address, "unix:"); isSocket {
		network, address = "unix", path
	}
	listener, err := new(net.ListenConfig).Listen(ctx, network, address)
	if err != nil {
		return nil, program.Exitf(program.Failure, "%w\nTry another address with --listen", err)
	}
	return listener, nil
}
