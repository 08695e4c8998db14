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
// A counter that both have is their sum. While the worker is away, its part is missing.
func withWorker(own prometheus.Gatherer, socket string) prometheus.Gatherer {
	client := &http.Client{Timeout: 2 * time.Second, Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		},
	}}
	return prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) {
		families, err := own.Gather()
		theirs, _ := scrape(client)
		for _, family := range theirs {
			i := slices.IndexFunc(families, func(f *dto.MetricFamily) bool { return f.GetName() == family.GetName() })
			switch {
			case !strings.HasPrefix(family.GetName(), "cairn_"): // the runtime's are about each process
			case i < 0:
				families = append(families, family)
			case family.GetType() == dto.MetricType_COUNTER:
				// Both list the same labels, in the same order.
				for j, metric := range family.Metric {
					*families[i].Metric[j].Counter.Value += metric.Counter.GetValue()
				}
			}
		}
		return families, err
	})
}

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
	for decoder := expfmt.NewDecoder(response.Body, expfmt.ResponseFormat(response.Header)); ; {
		family := &dto.MetricFamily{}
		if err := decoder.Decode(family); errors.Is(err, io.EOF) {
			return families, nil
		} else if err != nil {
			return nil, err
		}
		families = append(families, family)
	}
}
