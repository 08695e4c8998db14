//go:build deploy

package deploy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	h "cairn/test/harness"
)

func TestPrometheusFilesParse(t *testing.T) {
	tool(t, nil, "promtool", "check", "rules", "prometheus/alerts.yaml").Expect(t, 0)
	tool(t, nil, "promtool", "test", "rules", "prometheus/alerts_test.yaml").Expect(t, 0)
	tool(t, nil, "promtool", "check", "config", "--syntax-only", "prometheus/prometheus.yaml",
		"prometheus/kubernetes.yaml").Expect(t, 0)
}

// TestEveryAlertFires runs the shipped files in a real Prometheus, with only their addresses and delays changed.
func TestEveryAlertFires(t *testing.T) {
	c := h.NewIsolated(t)
	key := c.NewKey("prometheus", "submit")
	workerPort, port := h.FreePort(t), h.FreePort(t)
	api := c.GuardedAPI().As(key)
	worker := c.Worker("--listen", "127.0.0.1:"+workerPort, "--concurrency", "1")
	files := filesUnder(t, "deploy/prometheus")
	rules := regexp.MustCompile(`for: \w+`).ReplaceAllString(files["deploy/prometheus/alerts.yaml"], "for: 0s")
	config := strings.NewReplacer(
		"15s", "1s",
		"alerts.yaml", h.WriteFile(t, "alerts.yaml", rules),
		"/etc/prometheus/cairn.key", h.WriteFile(t, "key", key),
		"127.0.0.1:8080", strings.TrimPrefix(api.URL, "http://"),
		"127.0.0.1:9201", "127.0.0.1:"+workerPort,
	).Replace(files["deploy/prometheus/prometheus.yaml"])
	h.StartServer(t, port, "prometheus", "--config.file", h.WriteFile(t, "prometheus.yaml", config),
		"--storage.tsdb.path", t.TempDir(), "--web.listen-address", "127.0.0.1:"+port)
	prometheus := h.At(t, "http://127.0.0.1:"+port)
	firing := func() []string { return matches(`"alertname":"(\w+)"`, prometheus.Get("/api/v1/alerts").Body) }
	unseen := matches(`alert: (\w+)`, rules)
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
