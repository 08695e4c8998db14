package api

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// requestMetrics count and time the requests. ServeHTTP knows each one's status already, even of a reply that is
// cut off, so they need none of promhttp's wrappers around the response.
type requestMetrics struct {
	total   *prometheus.CounterVec
	seconds *prometheus.HistogramVec
}

func newRequestMetrics(registry prometheus.Registerer) requestMetrics {
	factory := promauto.With(registry)
	return requestMetrics{
		total: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "cairn_http_requests_total",
			Help: "Requests that this API has answered.",
		}, []string{"route", "status"}),
		seconds: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "cairn_http_request_duration_seconds",
			Help:    "Time from a request's headers to the end of its reply.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300},
		}, []string{"route"}),
	}
}

// countRequest labels a request only with one of the API's own patterns, so that no client can add a series.
func (a *API) countRequest(pattern string, status int, took time.Duration) {
	if _, isRoute := a.roles[pattern]; !isRoute {
		pattern = "unmatched"
	}
	a.requests.total.WithLabelValues(pattern, strconv.Itoa(status)).Inc()
	a.requests.seconds.WithLabelValues(pattern).Observe(took.Seconds())
}
