package queue

import (
	"context"
	"strconv"
	"time"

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

func newMetrics(registry prometheus.Registerer) *Metrics {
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

// ReportBacklog adds the state of the whole service to this process's metrics.
func (q *Queue) ReportBacklog() { q.Metrics.registry.MustRegister(backlogCollector{q}) }

// backlogCollector reads the state of the whole service at each scrape.
type backlogCollector struct{ *Queue }

var (
	pendingDesc  = describe("cairn_pending_items", "Items that await a result, by size class in MiB.", "class")
	oldestDesc   = describe("cairn_oldest_pending_seconds", "Age of the oldest pending item.")
	workersDesc  = describe("cairn_workers", "Live workers.")
	postgresDesc = describe("cairn_postgres_up", "Whether Postgres answers this process, and takes writes.")
	redisDesc    = describe("cairn_redis_up", "Whether Redis takes this process's writes.")
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

func (c backlogCollector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{pendingDesc, oldestDesc, workersDesc, postgresDesc, redisDesc} {
		out <- desc
	}
}

func (c backlogCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Second)
	defer cancel()
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	upGauge := func(desc *prometheus.Desc, isUp bool) {
		if isUp {
			gauge(desc, 1)
		} else {
			gauge(desc, 0)
		}
	}
	var overview store.Overview
	err := c.Store.Ready(ctx)
	if err == nil {
		overview, err = c.Store.Overview(ctx)
	}
	upGauge(redisDesc, !c.Surroundings().RedisDown)
	upGauge(postgresDesc, err == nil)
	if err != nil {
		return
	}
	pending := map[int]int64{}
	for _, b := range overview.Backlog {
		pending[b.Class] += b.Items
	}
	for _, class := range classes {
		gauge(pendingDesc, float64(pending[class]), strconv.Itoa(class))
	}
	gauge(oldestDesc, overview.OldestSeconds())
	gauge(workersDesc, float64(len(overview.Workers)))
}
