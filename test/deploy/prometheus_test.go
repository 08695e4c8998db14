//go:build deploy

package deploy

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	h "cairn/test/harness"
)

func TestPrometheusFilesParse(t *testing.T) {
	tool(t, nil, "promtool", "check", "rules", "prometheus/alerts.yaml").Expect(t, 0)
	tool(t, nil, "promtool", "test", "rules", "prometheus/alerts_test.yaml").Expect(t, 0)
	tool(t, nil, "promtool", "check", "config", "--syntax-only", "prometheus/prometheus.yaml",
		"prometheus/kubernetes.yaml").Expect(t, 0)
}

// startPrometheus runs the shipped files in a real Prometheus, with only their addresses and delays changed.
func startPrometheus(t *testing.T, api *h.API, key, workerPort string) *h.API {
	files := filesUnder(t, "deploy/prometheus")
	rules := regexp.MustCompile(`for: \w+`).ReplaceAllString(files["deploy/prometheus/alerts.yaml"], "for: 0s")
	config := strings.NewReplacer(
		"15s", "1s",
		"alerts.yaml", h.WriteFile(t, "alerts.yaml", rules),
		"/etc/prometheus/cairn.key", h.WriteFile(t, "key", key),
		"127.0.0.1:8080", strings.TrimPrefix(api.URL, "http://"),
		"127.0.0.1:9201", "127.0.0.1:"+workerPort,
	).Replace(files["deploy/prometheus/prometheus.yaml"])
	port := h.FreePort(t)
	h.StartServer(t, port, "prometheus", "--config.file", h.WriteFile(t, "prometheus.yaml", config),
		"--storage.tsdb.path", t.TempDir(), "--web.listen-address", "127.0.0.1:"+port)
	return h.At(t, "http://127.0.0.1:"+port)
}

func TestEveryQueryOfTheDashboardFindsData(t *testing.T) {
	c := h.New(t)
	c.Receiver("site", nil)
	key := c.NewKey("prometheus", "submit")
	workerPort := h.FreePort(t)
	api := c.GuardedAPI().As(key)
	c.Worker("--listen", "127.0.0.1:"+workerPort)
	prometheus := startPrometheus(t, api, key, workerPort)

	var dashboard struct {
		Panels []struct {
			Title   string
			Targets []struct{ Expr string }
		}
	}
	const path = "deploy/grafana/cairn.json"
	h.Check(t, json.Unmarshal([]byte(filesUnder(t, path)[path]), &dashboard))
	h.Equal(t, "it has panels", len(dashboard.Panels) > 0, true)
	heap := 0
	for _, panel := range dashboard.Panels {
		h.Equal(t, panel.Title+" has queries", len(panel.Targets) > 0, true)
		for _, target := range panel.Targets {
			query := url.QueryEscape(strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"))
			h.Eventually(t, target.Expr+" gives a number", func() bool {
				heap++ // a percentile is NaN unless there is new work between two scrapes
				api.Post("/v1/jobs?wait=60s", fmt.Sprintln(heap)).Expect(200)
				reply := prometheus.Get("/api/v1/query?query=" + query).Expect(200).Body
				return len(matches(`"value":\[[\d.]+,"(\d)`, reply)) > 0
			})
		}
	}
}

func TestEveryAlertFires(t *testing.T) {
	c := h.NewIsolated(t)
	var gone atomic.Bool
	c.Receiver("site", func(_ int, w http.ResponseWriter, _ *http.Request) {
		if gone.Load() {
			w.WriteHeader(http.StatusGone)
		} else {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	key := c.NewKey("prometheus", "submit")
	workerPort := h.FreePort(t)
	api := c.GuardedAPI().As(key)
	worker := c.Worker("--listen", "127.0.0.1:"+workerPort, "--concurrency", "1")
	prometheus := startPrometheus(t, api, key, workerPort)
	firing := func() []string { return matches(`"alertname":"(\w+)"`, prometheus.Get("/api/v1/alerts").Body) }
	unseen := matches(`alert: (\w+)`, filesUnder(t, "deploy/prometheus")["deploy/prometheus/alerts.yaml"])
	fires := func(name string) {
		t.Helper()
		h.Eventually(t, name+" fires", func() bool { return slices.Contains(firing(), name) })
		unseen = slices.DeleteFunc(unseen, func(other string) bool { return other == name })
	}
	h.Eventually(t, "both are scraped, and all is quiet", func() bool {
		return strings.Contains(prometheus.Get("/api/v1/query?query=sum(up)").Body, `,"2"]`) && len(firing()) == 0
	})

	var tooLarge strings.Builder
	for i := range 110 {
		fmt.Fprintf(&tooLarge, "%d moves=1,2,300000000000000\n", int64(1e17)+int64(i))
	}
	api.Submit("", tooLarge.String())
	fires("CairnJobsFailing")

	fires("CairnWebhookFailing")
	gone.Store(true)
	api.Submit("", "x")
	fires("CairnWebhookPaused")
	h.Exec(t, c.DatabaseURL, `UPDATE webhooks SET dropped_events = 1`)
	fires("CairnWebhookLosingEvents")

	worker.Kill()
	doomed := c.Worker("--concurrency", "12")
	for _, game := range h.SlowGames(12) {
		api.Post("/v1/jobs", game).Expect(202)
	}
	h.Eventually(t, "all twelve run",
		func() bool { return c.Count(`SELECT count(*) FROM slices WHERE lease_until IS NOT NULL`) == 12 })
	doomed.Kill()
	fires("CairnWorkersDying")
	fires("CairnNoWorker")
	h.Exec(t, c.DatabaseURL, `UPDATE slices SET changed_at = now() - interval '1 hour'`)
	fires("CairnBacklogOld")
	c.Redis.Stop()
	fires("CairnRedisDown")

	c.Postgres.Stop()
	fires("CairnPostgresDown")
	h.Eventually(t, "the key has outlived its trust",
		func() bool { return strings.Contains(api.Get("/v1/status").Body, "unavailable") })
	h.Contains(t, api.Get("/metrics").Expect(200).Body, "cairn_postgres_up 0")
	api.As("cairn_unknown").Get("/metrics").Expect(503)
	api.Kill()
	fires("CairnAPIDown")
	h.Equal(t, "alerts that never fired", unseen, nil)
}
