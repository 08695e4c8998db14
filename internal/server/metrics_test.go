package server

import (
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	h "cairn/test/harness"
)

func TestMergedCountersAreSummedByTheirLabels(t *testing.T) {
	count := func(registry prometheus.Registerer, name string, values map[string]float64) {
		counter := promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: name}, []string{"outcome"})
		for outcome, value := range values {
			counter.WithLabelValues(outcome).Add(value)
		}
	}
	own := prometheus.NewRegistry()
	count(own, "cairn_both", map[string]float64{"solved": 1})
	count(own, "go_both", map[string]float64{"solved": 2})
	worker := prometheus.NewRegistry()
	count(worker, "cairn_both", map[string]float64{"failed": 10, "solved": 20})
	count(worker, "cairn_worker", map[string]float64{"solved": 30})
	count(worker, "go_both", map[string]float64{"solved": 40})

	got := map[string]float64{}
	for _, family := range h.Must(merge(own, h.Must(worker.Gather())(t)))(t) {
		for _, metric := range family.Metric {
			got[family.GetName()+" "+metric.Label[0].GetValue()] = metric.Counter.GetValue()
		}
	}
	h.Equal(t, "counters", got, map[string]float64{
		"cairn_both failed": 10, "cairn_both solved": 21, "cairn_worker solved": 30, "go_both solved": 2,
	})
}
