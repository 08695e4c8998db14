package server

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"cairn/internal/api"
	"cairn/internal/game"
	"cairn/internal/jobs"
	"cairn/internal/postgres"
	"cairn/internal/program"
	"cairn/internal/store"
	"cairn/internal/sweep"
)

// APILimits is the flags that bound what an API takes.
type APILimits struct {
	MaxCells     int64        `default:"1000000000" help:"Most cells on a board."`
	MaxItems     int64        `default:"10000000" help:"Most items in a batch."`
	MaxRows      int64        `default:"1000000000" help:"Most rows in a sweep, up to 2,000,000,000."`
	MaxBody      program.Size `default:"8GiB" help:"Largest request: as sent, decompressed, and as stored."`
	MaxArchive   program.Size `default:"2GiB" help:"Most that one upload with ?tests=true may put in TMPDIR."`
	MaxUploads   int64        `default:"64" help:"Most request bodies being read at once; one key gets three quarters."`
	MaxDownloads int64        `default:"64" help:"Most exports and large inputs being sent at once; one key gets three quarters."`
	MaxWaits     int64        `default:"1024" help:"Most replies being held by ?wait= at once; one key gets three quarters."`
	Rate         float64      `default:"500" help:"Most requests a second for each key."`
	DrawMemory   program.Size `default:"64MiB" help:"Most memory for drawing one board."`

	QueryTimeout time.Duration `default:"30s" help:"Longest time for a search, a page or stats."`
}

// Validate is called by the flag parser.
func (l APILimits) Validate() error {
	if min(l.MaxCells, l.MaxItems, l.MaxRows, l.MaxUploads, l.MaxDownloads, l.MaxWaits) < 1 || l.Rate <= 0 {
		return errors.New("--rate and each --max- flag must be above zero")
	}
	if l.QueryTimeout <= 0 {
		return errors.New("--query-timeout must be above zero")
	}
	if l.MaxRows > sweep.MaxRowsEver {
		return errors.New("--max-rows can be 2,000,000,000 at most")
	}
	return nil
}

// API is the flags of cairn-api.
type API struct {
	Backing
	Listen string `default:"127.0.0.1:8080" help:"Address to serve on."`
	NoAuth bool   `help:"Serve without API keys. Only on a loopback address."`
	APILimits
	ShutdownDelay time.Duration `default:"1s" help:"How long to keep serving, with /readyz failing, once told to stop."`
	Drain         time.Duration `default:"15s" help:"How long requests under way may then go on."`

	// OwnerOnly has an API without keys serve only its own user and root. It needs Linux.
	OwnerOnly bool `kong:"-"`
	// WorkerSocket, if set, is where a worker serves metrics that count as this API's own.
	WorkerSocket string `kong:"-"`
}

const apiConnections = 16

// Run serves until the context ends.
func (a *API) Run(ctx context.Context) error {
	if a.NoAuth && !api.IsLoopback(a.Listen) {
		return program.Exitf(program.Usage,
			"--no-auth needs a loopback address, and %s is not one\nTry: cairn keys create NAME --role admin", a.Listen)
	}
	listener, err := Listen(ctx, a.Listen)
	if err != nil {
		return err
	}
	return a.Serve(ctx, listener, func() {})
}

// Serve is like Run, on a port that is already open. It calls ready once requests are being answered.
func (a *API) Serve(ctx context.Context, listener net.Listener, ready func()) error {
	defer listener.Close()
	config := store.Config{Config: postgres.Config{Connections: apiConnections}, QueryTimeout: a.QueryTimeout}
	p, err := a.open(ctx, config)
	if err != nil {
		return err
	}
	defer p.store.Close()
	tuneGC(300, int64(program.DefaultMemory()))
	var metrics prometheus.Gatherer = p.registry
	if a.WorkerSocket != "" {
		metrics = withWorker(metrics, a.WorkerSocket)
	}
	handler := api.New(api.Config{
		Service:      jobs.NewService(p.queue, game.All, sweep.All, a.MaxItems),
		Metrics:      serveMetrics(metrics),
		Registry:     p.registry,
		Log:          p.log,
		NoAuth:       a.NoAuth,
		MaxCells:     a.MaxCells,
		MaxRows:      a.MaxRows,
		MaxBody:      int64(a.MaxBody),
		MaxArchive:   int64(a.MaxArchive),
		MaxUploads:   a.MaxUploads,
		MaxDownloads: a.MaxDownloads,
		MaxWaits:     a.MaxWaits,
		Rate:         a.Rate,
		DrawMemory:   int64(a.DrawMemory),
		OwnerOnly:    a.OwnerOnly,
	})
	stop := p.start(ctx, true)
	defer stop()
	requests, cutRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer cutRequests()
	server, ended := p.serve(requests, listener, handler)
	p.log.Info("API ready", "url", "http://"+listener.Addr().String(), "version", program.Version)
	ready()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}

	handler.Drain()
	time.Sleep(a.ShutdownDelay)
	draining, cancel := context.WithTimeout(requests, a.Drain)
	defer cancel()
	if server.Shutdown(draining) != nil {
		p.log.Warn("cutting off the requests that did not finish in time")
		_ = server.Close()                 // its only error is the listener's, which is closed
		time.Sleep(500 * time.Millisecond) // for uploads to mark their batches aborted
	}
	p.log.Info("API stopped")
	return nil
}
