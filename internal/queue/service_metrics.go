package queue

import (
	"context"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"cairn/internal/store"
	"cairn/model"
)

// ReportBacklog adds the state of the whole service to this process's metrics.
func (q *Queue) ReportBacklog() { q.Metrics.registry.MustRegister(serviceCollector{q}) }

// serviceCollector reads the state of the whole service at each scrape.
type serviceCollector struct{ *Queue }

var (
	pendingDesc  = describe("cairn_pending_items", "Items that await a result, by size class in MiB.", "class")
	oldestDesc   = describe("cairn_oldest_pending_seconds", "Age of the oldest pending item.")
	workersDesc  = describe("cairn_workers", "Live workers.")
	postgresDesc = describe("cairn_postgres_up", "Whether Postgres answers this process, and takes writes.")
	redisDesc    = describe("cairn_redis_up", "Whether Redis takes this process's writes.")
	diskDesc     = describe("cairn_disk_bytes", "The size of the database.")

	connectionsDesc    = describe("cairn_postgres_connections", "Connections that count against Postgres's limit.")
	maxConnectionsDesc = describe("cairn_postgres_max_connections", "Postgres's nearest limit on connections.")

	failingDesc = describe("cairn_webhook_failing", "Whether a webhook's calls fail, and are retried.", "webhook")
	pausedDesc  = describe("cairn_webhook_paused", "Whether a webhook is paused.", "webhook")
	eventsDesc  = describe("cairn_webhook_backlog_events", "Events that a webhook has yet to take.", "webhook")
	droppedDesc = describe("cairn_webhook_dropped_events_total", "Events that a paused webhook has lost.", "webhook")
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

func (c serviceCollector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		pendingDesc, oldestDesc, workersDesc, postgresDesc, redisDesc, diskDesc, connectionsDesc, maxConnectionsDesc,
		failingDesc, pausedDesc, eventsDesc, droppedDesc,
	} {
		out <- desc
	}
}

func (c serviceCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Second)
	defer cancel()
	var overview store.Overview
	err := c.Store.Ready(ctx)
	if err == nil {
		overview, err = c.Store.Overview(ctx)
	}
	out <- truthGauge(redisDesc, !c.Surroundings().RedisDown)
	out <- truthGauge(postgresDesc, err == nil)
	if err != nil {
		return
	}
	pending := map[int]int64{}
	for _, b := range overview.Backlog {
		pending[b.Class] += b.Items
	}
	for _, class := range classes {
		out <- gauge(pendingDesc, float64(pending[class]), strconv.Itoa(class))
	}
	out <- gauge(oldestDesc, overview.OldestSeconds())
	out <- gauge(workersDesc, float64(len(overview.Workers)))
	out <- gauge(diskDesc, float64(overview.DiskBytes))
	for _, r := range overview.Receivers {
		out <- truthGauge(failingDesc, r.State == model.ReceiverFailing, r.Name)
		out <- truthGauge(pausedDesc, r.State == model.ReceiverPaused, r.Name)
		out <- gauge(eventsDesc, float64(r.Backlog), r.Name)
		out <- prometheus.MustNewConstMetric(droppedDesc, prometheus.CounterValue, float64(r.DroppedEvents), r.Name)
	}
	if used, allowed, err := c.Store.ServerConnections(ctx); err == nil {
		out <- gauge(connectionsDesc, float64(used))
		out <- gauge(maxConnectionsDesc, float64(allowed))
	}
}

func gauge(desc *prometheus.Desc, value float64, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
}

// truthGauge is 1 or 0.
func truthGauge(desc *prometheus.Desc, isTrue bool, labels ...string) prometheus.Metric {
	if isTrue {
		return gauge(desc, 1, labels...)
	}
	return gauge(desc, 0, labels...)
}
