package e2e

import (
	"regexp"
	"strings"
	"testing"

	h "cairn/test/harness"
)

func TestRequestsAreCountedByRouteAndNoClientCanAddASeries(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	key := c.NewKey("reader", "read")
	stranger := c.GuardedAPI()
	api := stranger.As(key)
	stranger.Get("/v1/batches/invented1").Expect(401)
	api.Get("/v1/batches/invented2").Expect(404)
	api.Get("/v1/batches/invented3").Expect(404)
	api.Get("/invented").Expect(404)
	api.Do("INVENTED", "/v1/status", "").Expect(405)

	const last = `cairn_http_requests_total{route="unmatched",status="405"} 1`
	var metrics string
	h.Eventually(t, "the last request is counted", func() bool {
		metrics = api.Get("/metrics").Expect(200).Body
		return strings.Contains(metrics, last)
	})
	h.Contains(t, metrics,
		`cairn_http_requests_total{route="GET /v1/batches/{id}",status="401"} 1`,
		`cairn_http_requests_total{route="GET /v1/batches/{id}",status="404"} 2`,
		`cairn_http_requests_total{route="unmatched",status="404"} 1`,
		`cairn_http_request_duration_seconds_count{route="GET /v1/batches/{id}"} 3`)
	h.Equal(t, "a client's text is a label", strings.Contains(strings.ToLower(metrics), "invented"), false)
	for _, name := range []string{
		"cairn_disk_bytes", "cairn_postgres_connections", "cairn_postgres_max_connections",
		"cairn_pool_max_connections",
	} {
		h.Equal(t, name+" is above zero", regexp.MustCompile(`\n`+name+` [1-9]`).MatchString(metrics), true)
	}
}
