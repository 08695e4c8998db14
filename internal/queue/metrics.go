package queue

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"cairn/internal/store"
	"cairn/model"
)

// Kinds of recovery.
const (
	LapsedLease    = "lapsed_lease"
	LapsedUpload   = "lapsed_upload"
	StalledSession = "stalled_session"
)

// Metrics are those of every process.
type Metrics struct {
	promauto.Factory
	registry   prometheus.Registerer
	items      *prometheus.CounterVec
	cacheHits  prometheus.Counter
	recoveries *prometheus.CounterVec
}

func newMetrics(registry prometheus.Registerer, db *store.Store) *Metrics {
	m := &Metrics{Factory: promauto.With(registry), registry: registry}
	m.items = m.NewCounterVec(
		prometheus.CounterOpts{Name: "cairn_items_total", Help: "Items that this process gave an outcome."},
		[]string{"outcome"},
	)
	m.cacheHits = m.NewCounter(
		prometheus.CounterOpts{Name: "cairn_cache_hits_total", Help: "Items whose result was already stored."},
	)
	m.recoveries = m.NewCounterVec(
		prometheus.CounterOpts{Name: "cairn_recoveries_total", Help: "Repairs that this process made."},
		[]string{"kind"},
	)
	for _, outcome := range []model.State{model.Solved, model.Failed, model.Invalid} {
		m.Count(outcome, 0)
	}
	for _, kind := range []string{LapsedLease, LapsedUpload, StalledSession} {
		m.recoveries.WithLabelValues(kind)
	}
	m.reportPool(db)
	return m
}

// Count counts items that this process gave an outcome.
func (m *Metrics) Count(outcome model.State, items int) {
	m.items.WithLabelValues(string(outcome)).Add(float64(items))
}

// CountSolved counts solved items, of which some were cached.
func (m *Metrics) CountSolved(items, cached int) {
	m.Count(model.Solved, items)
	m.cacheHits.Add(float64(cached))
}

// CountRecoveries counts repairs of some kind.
func (m *Metrics) CountRecoveries(kind string, repairs int) {
	m.recoveries.WithLabelValues(kind).Add(float64(repairs))
}

func (m *Metrics) gauge(name, help string, value func() int64) {
	m.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
}

// reportPool adds the use of this process's connections to Postgres.
func (m *Metrics) reportPool(db *store.Store) {
	m.gauge("cairn_pool_connections_in_use", "Connections to Postgres that this process is using.",
		func() int64 { return int64(db.ConnectionsInUse()) })
	m.gauge("cairn_pool_max_connections", "The most connections to Postgres that this process opens.",
		func() int64 { return int64(db.MaxConnections()) })
}
