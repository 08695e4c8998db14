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
	"golang.org/x/time/rate"

	"cairn/internal/api"
	"cairn/internal/maintenance"
	"cairn/internal/postgres"
	"cairn/internal/program"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
)

// Backing is the flags of both servers.
type Backing struct {
	DatabaseURL string `required:"" placeholder:"URL" help:"Postgres, such as postgres://user:password@host/cairn."`
	RedisURL    string `required:"" placeholder:"URL" help:"Redis: redis://, rediss://, unix:// or redis-sentinel://."`
	Pooled      bool   `help:"The database URL leads to a pooler in transaction mode. The server then does not migrate."`
	NoMigrate   bool   `help:"Do not apply pending migrations at start."`
	program.LogFlags
}

// startWait is how long a server waits for a Postgres that is starting at the same time.
const startWait = 15 * time.Second

// leastStartTries is how many times a starting server tries Postgres, even if the tries outlast startWait.
const leastStartTries = 3

// process holds what both servers need. Its queue runs only once start is called.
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
	config.Pooled = b.Pooled
	config.Deadline = max(config.QueryTimeout, store.DefaultQueryTimeout) + 5*time.Second
	config.OnShortage = warnOfShortage(p.log)
	if p.store, err = store.Open(ctx, config); err != nil {
		return nil, &program.ExitError{Status: program.Usage, Err: err}
	}
	p.registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	err = p.awaitPostgres(ctx, func() error { return b.prepare(ctx, p) })
	if err == nil {
		return p, nil
	}
	p.store.Close()
	if errors.Is(err, queue.ErrBadRedisURL) || errors.Is(err, postgres.ErrPooler) {
		return nil, &program.ExitError{Status: program.Usage, Err: err}
	}
	return nil, program.Exitf(program.Unreachable, "%w\nTry: cairn doctor", err)
}

// start starts the queue, and this process's part in maintenance.
func (p *process) start(ctx context.Context, isAPI bool) (stop func()) {
	return p.queue.Start(ctx, maintenance.New(p.queue, isAPI).Run)
}

// warnOfShortage returns a function that logs, now and then, that connections have run out.
func warnOfShortage(log *slog.Logger) func(error) {
	sometimes := rate.Sometimes{Interval: time.Minute}
	return func(err error) {
		sometimes.Do(func() {
			log.Warn("waiting for a connection, since Postgres has none left; cairn doctor says how to mend that",
				"error", err)
		})
	}
}

func serveMetrics(from prometheus.Gatherer) http.Handler {
	return promhttp.HandlerFor(from, promhttp.HandlerOpts{DisableCompression: true})
}

// tuneGC has the garbage collector run seldom, within a limit on memory. That suits a process which makes much garbage
// and keeps little. GOGC, or a lower GOMEMLIMIT, in the environment takes precedence.
func tuneGC(percent int, limit int64) {
	debug.SetMemoryLimit(min(limit, debug.SetMemoryLimit(-1)))
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// awaitPostgres tries a step again while Postgres is starting, and for as long as it has no connection left.
func (p *process) awaitPostgres(ctx context.Context, step func() error) error {
	warn := warnOfShortage(p.log)
	start := time.Now()
	for tries := 1; ; tries++ {
		err := step()
		// One try on a connection that has gone silent can use up all of the wait, though Postgres is well.
		isPatient := time.Since(start) < startWait || tries < leastStartTries
		switch {
		case postgres.OutOfConnections(err):
			warn(err)
			start = time.Now() // the cure may take a restart of Postgres
		case model.CodeOf(err) == model.Unavailable && !postgres.Refused(err) && isPatient:
			p.log.Warn("waiting for Postgres", "error", err)
		default:
			return err
		}
		if !queue.Sleep(ctx, time.Second) {
			return err
		}
	}
}

// prepare migrates or checks the schema, and opens the queue.
func (b Backing) prepare(ctx context.Context, p *process) (err error) {
	if err := p.store.CheckPooler(ctx); err != nil {
		return err
	}
	if b.NoMigrate {
		err = p.store.CheckSchema(ctx)
	} else {
		err = p.store.Migrate(ctx, func(step string) { p.log.Warn("upgrading the database", "step", step) })
	}
	if err != nil {
		return err
	}
	p.queue, err = queue.New(ctx, p.store, b.RedisURL, p.log, p.registry)
	return err
}

// serve serves HTTP in the background. Its channel gets the reason why that ended.
func (p *process) serve(ctx context.Context, listener net.Listener, handler http.Handler) (*http.Server, <-chan error) {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    256 << 10,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ConnContext:       api.ConnContext,
		ErrorLog:          slog.NewLogLogger(p.log.Handler(), slog.LevelWarn),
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
