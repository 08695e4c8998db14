package client_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"cairn/client"
	"cairn/model"
)

// reply is what a scripted service answers. A status of zero loses the reply.
type reply struct {
	status           int
	body, retryAfter string
}

func refusal(status int, code model.Code, retryAfter string) reply {
	return reply{status, fmt.Sprintf(`{"code":%q,"detail":"no"}`, code), retryAfter}
}

// script is a service that gives some replies in order, and then the last one again and again.
type script struct {
	replies  []reply
	requests []string
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	next := s.replies[min(len(s.requests), len(s.replies)-1)]
	s.requests = append(s.requests, r.Method+" "+r.URL.RequestURI())
	if r.Body != nil {
		_ = r.Body.Close()
	}
	if next.status == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	header := http.Header{"Retry-After": {next.retryAfter}}
	return &http.Response{
		StatusCode: next.status,
		Header:     header,
		Body:       io.NopCloser(strings.NewReader(next.body)),
	}, nil
}

func scripted(replies ...reply) (*client.Client, *script) {
	service := &script{replies: replies}
	c := client.New("http://127.0.0.1", "")
	c.Transport = service
	return c, service
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestARetryWaitsAsLongAsItIsAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // whose clock is not real
		start := time.Now()
		date := start.Add(7 * time.Second).UTC().Format(http.TimeFormat)
		c, _ := scripted(refusal(429, model.RateLimited, "3"), reply{503, "<html>", date}, reply{200, "{}", ""})
		_, err := c.Status(t.Context())
		equal(t, "error", err, nil)
		equal(t, "time", time.Since(start), 7*time.Second)
	})
}

func TestACallEndsWithItsPatience(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		c, _ := scripted(reply{})
		_, err := c.Status(t.Context())
		equal(t, "cause", errors.Is(err, io.ErrUnexpectedEOF), true)
		equal(t, "time", time.Since(start).Truncate(2*time.Second), c.FirstPatience)
	})
}

func TestWhatNoRetryWouldMendIsTriedOnce(t *testing.T) {
	for code, refused := range map[model.Code]reply{
		model.RateLimited:  refusal(429, model.RateLimited, "86400"),
		model.QueryTimeout: refusal(503, model.QueryTimeout, ""),
		model.Forbidden:    refusal(403, model.Forbidden, ""),
	} {
		c, service := scripted(refused)
		_, err := c.Status(t.Context())
		equal(t, "code", client.CodeOf(err), code)
		equal(t, "tries", len(service.requests), 1)
	}
}

func TestADeleteWhoseReplyIsLostHasSucceeded(t *testing.T) {
	found, gone := reply{200, "{}", ""}, refusal(404, model.NotFound, "")
	for _, lost := range []reply{{}, {504, "<html>", ""}} {
		c, _ := scripted(found, lost, gone)
		equal(t, "a batch", c.Delete(t.Context(), "id", true), nil)
		c, _ = scripted(found, lost, gone)
		equal(t, "a sweep", c.DeleteSweep(t.Context(), "id"), nil)
		c, _ = scripted(lost, gone)
		equal(t, "a wrong id is not found", client.NotFound(c.Delete(t.Context(), "id", true)), true)
	}
}

func TestAnUploadGetsPastALimitOnRates(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limited := reply{429, "<html>", ""}
		c, service := scripted(reply{}, refusal(404, model.NotFound, ""), limited, reply{202, "{}", ""})
		_, err := c.Submit(t.Context(), client.BatchOptions{}, client.Text("a", "5"))
		equal(t, "error", err, nil)
		equal(t, "the last request", service.requests[3], service.requests[0])
	})
}

func TestAMistypedPathBeginsNoBatch(t *testing.T) {
	c, service := scripted(reply{202, "{}", ""})
	for _, path := range []string{"no such file", "."} {
		_, err := c.Submit(t.Context(), client.BatchOptions{}, client.Text("a", "5"), client.Path(path))
		equal(t, "the error names "+path, strings.Contains(fmt.Sprint(err), path), true)
	}
	equal(t, "requests", len(service.requests), 0)
}

func TestATestSetIsResumedWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, service := scripted(
			reply{},
			reply{200, `{"state":"aborted","counts":{"total":9}}`, ""},
			reply{202, "{}", ""},
		)
		options := client.BatchOptions{ReadOptions: client.ReadOptions{Tests: true, Inputs: []string{"a", "b"}}}
		_, err := c.Submit(t.Context(), options, client.Text("2.zip", ""), client.Text("1.zip", ""))
		equal(t, "error", err, nil)
		_, query, _ := strings.Cut(service.requests[2], "/items?")
		equal(t, "the query", query, "from=0&inputs=a&inputs=b&tests=true")
	})
}

func TestAnUploadThatIsGivenUpNamesItsBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, service := scripted(refusal(503, model.Unavailable, "2"))
		_, err := c.Submit(t.Context(), client.BatchOptions{}, client.Text("a", "5"))
		unfinished, ok := errors.AsType[*client.UploadError](err)
		if !ok {
			t.Fatalf("the error is %v", err)
		}
		equal(t, "the upload", service.requests[0], "POST /v1/batches?id="+unfinished.BatchID)
		equal(t, "code", client.CodeOf(err), model.Unavailable)
	})
}

func TestALimitBoundsTheWholeList(t *testing.T) {
	page := func(entries int) reply {
		return reply{
			200,
			`{"next":"` + strconv.Itoa(entries) + `","data":[{}` + strings.Repeat(",{}", entries-1) + "]}",
			"",
		}
	}
	c, service := scripted(page(1000), page(150), page(50))
	count := 0
	for _, err := range c.Items(t.Context(), "id", client.ItemFilter{Limit: 1200}) {
		equal(t, "error", err, nil)
		count++
	}
	equal(t, "items", count, 1200)
	equal(t, "requests", strings.Join(service.requests, "\n"), "GET /v1/batches/id/items?limit=1000\n"+
		"GET /v1/batches/id/items?cursor=1000&limit=200\nGET /v1/batches/id/items?cursor=150&limit=50")
}

func TestAFilterLeavesOutWhatIsZero(t *testing.T) {
	since := time.Date(2026, 1, 31, 9, 0, 0, 5, time.FixedZone("", 9*3600))
	filter := client.ResultFilter{Tie: new(false), Labels: []string{"a", "b"}, MinCells: 4, Since: since}
	query, _ := url.QueryUnescape(filter.Encode())
	equal(t, "query", query, "label=a&label=b&min_cells=4&since=2026-01-31T09:00:00.000000005+09:00&tie=false")
}

func TestOnlyWhatLeavesTheMachineIsCompressed(t *testing.T) {
	for address, want := range map[string]bool{
		"http://127.0.0.1:8080": false, "http://[::1]:80": false, "http://LocalHost": false,
		"https://cairn.example.com": true, "http://192.0.2.1:8080": true,
	} {
		equal(t, address, client.New(address, "").Compress, want)
	}
}

func TestTheClientBringsInNothingOfTheServers(t *testing.T) {
	allowed := []string{
		"cairn/client", "cairn/model", "github.com/dustin/go-humanize", "github.com/klauspost/compress",
		"golang.org/x/text",
	}
	const format = "{{if not .Standard}}{{.ImportPath}}{{end}}"
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-test", "-f", format, ".").Output()
	equal(t, "error", err, nil)
	for line := range strings.Lines(string(packages)) {
		if !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(line, prefix) }) {
			t.Errorf("the client or its tests import %s", line)
		}
	}
}
