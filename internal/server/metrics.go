package server

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
)

// withWorker adds to a process's metrics those that a worker serves on a socket.
// A counter that both have is their sum. While the worker is down, its part is missing.
func withWorker(own prometheus.Gatherer, socket string) prometheus.Gatherer {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	transport := &http.Transport{DisableKeepAlives: true, DialContext: dial}
	client := &http.Client{Timeout: 2 * time.Second, Transport: transport}
	return prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) {
		theirs, _ := scrape(client)
		return merge(own, theirs)
	})
}

// merge returns a process's metrics together with those of Cairn's own that another process has.
// [prometheus.Gatherers] joins, checks and sorts them. It would refuse a series that both have, so those are
// summed first.
func merge(own prometheus.Gatherer, theirs []*dto.MetricFamily) ([]*dto.MetricFamily, error) {
	ours, err := own.Gather()
	if err != nil {
		return nil, err
	}
	var onlyTheirs []*dto.MetricFamily
	for _, family := range theirs {
		if !strings.HasPrefix(family.GetName(), "cairn_") {
			continue // the runtime's metrics describe one process
		}
		i := slices.IndexFunc(ours, func(f *dto.MetricFamily) bool { return f.GetName() == family.GetName() })
		if i < 0 {
			onlyTheirs = append(onlyTheirs, family)
		} else if family.GetType() == dto.MetricType_COUNTER {
			addCounters(ours[i], family)
		}
	}
	return prometheus.Gatherers{gathered(ours), gathered(onlyTheirs)}.Gather()
}

// addCounters adds each counter of a family to the one in sum that has the same labels.
func addCounters(sum, family *dto.MetricFamily) {
	samePair := func(a, b *dto.LabelPair) bool { return a.GetName() == b.GetName() && a.GetValue() == b.GetValue() }
	for _, metric := range family.Metric {
		sameLabels := func(m *dto.Metric) bool { return slices.EqualFunc(m.Label, metric.Label, samePair) }
		if i := slices.IndexFunc(sum.Metric, sameLabels); i >= 0 {
			*sum.Metric[i].Counter.Value += metric.Counter.GetValue()
		} else {
			sum.Metric = append(sum.Metric, metric)
		}
	}
}

// gathered is a [prometheus.Gatherer] of metrics that have been read already.
type gathered []*dto.MetricFamily

func (g gathered) Gather() ([]*dto.MetricFamily, error) { return g, nil }

func scrape(client *http.Client) (families []*dto.MetricFamily, err error) {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, "http://worker/metrics", nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", string(expfmt.NewFormat(expfmt.TypeProtoDelim)))
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	decoder := expfmt.NewDecoder(response.Body, expfmt.ResponseFormat(response.Header))
	for {
		family := &dto.MetricFamily{}
		err := decoder.Decode(family)
		if errors.Is(err, io.EOF) {
			return families, nil
		}
		if err != nil {
			return nil, err
		}
		families = append(families, family)
	}
}
