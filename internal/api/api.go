// Package api serves Cairn over HTTP. docs/api.md is its manual.
package api

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/semaphore"

	"cairn/internal/jobs"
	"cairn/internal/web"
	"cairn/model"
)

// Config holds an API's dependencies and its limits.
type Config struct {
	Service  *jobs.Service
	Metrics  http.Handler
	Registry prometheus.Registerer // takes the metrics of requests
	Log      *slog.Logger

	NoAuth       bool    // serve without keys; only safe on a loopback address
	OwnerOnly    bool    // with NoAuth, serve only this process's user and root; it needs Linux
	MaxCells     int64   // on one board
	MaxRows      int64   // in one sweep
	MaxBody      int64   // bytes of one request, after decompression
	MaxArchive   int64   // bytes that one test set may put in temporary files
	MaxUploads   int64   // bodies being read at once
	MaxDownloads int64   // exports and large inputs being sent at once
	MaxWaits     int64   // replies being held by ?wait= at once
	Rate         float64 // requests a second for each key
	DrawMemory   int64   // bytes to draw one picture
}

// API is the HTTP handler.
type API struct {
	Config
	mux  *http.ServeMux
	huma huma.API
	// roles gives each pattern of mux the least role that may use it.
	roles    map[string]model.Role
	keys     *keyring
	requests requestMetrics

	uploads, downloads, waits         *quota
	smallUploads, drawings, mapChecks *semaphore.Weighted

	serving context.Context // ends at Drain
	drain   context.CancelFunc
}

// public is the role of a route that needs no key.
const public model.Role = "public"

// New returns an API.
func New(config Config) *API {
	a := &API{
		Config:       config,
		mux:          http.NewServeMux(),
		roles:        map[string]model.Role{},
		keys:         newKeyring(config.Service, config.Rate),
		requests:     newRequestMetrics(config.Registry),
		uploads:      newQuota(config.MaxUploads, "uploads at once", "--max-uploads"),
		smallUploads: semaphore.NewWeighted(maxSmallUploads),
		downloads:    newQuota(config.MaxDownloads, "downloads at once", "--max-downloads"),
		waits:        newQuota(config.MaxWaits, "waiting requests", "--max-waits"),
		drawings:     semaphore.NewWeighted(maxDrawings),
		mapChecks:    semaphore.NewWeighted(maxMapChecks),
	}
	a.serving, a.drain = context.WithCancel(context.Background())
	a.huma = humago.New(a.mux, humaConfig())
	a.addJobRoutes()
	a.addBatchRoutes()
	a.addResumeRoute()
	a.addSweepRoutes()
	a.addHistoryRoutes()
	a.addServiceRoutes()
	describeGames(a.huma.OpenAPI().Components.Schemas)
	allowNewFields(a.huma.OpenAPI().Components.Schemas)
	for pattern, page := range web.Pages(!config.NoAuth) {
		a.mount(pattern, model.Read, page)
	}
	for pattern, page := range web.PublicPages() {
		a.mount(pattern, public, page)
	}
	return a
}

// Drain makes /readyz fail, and releases the replies that ?wait= holds.
func (a *API) Drain() { a.drain() }
