package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"cairn/model"
)

// API is a running API, and a plain HTTP client of it that never retries.
type API struct {
	*Process
	Cluster *Cluster
	URL     string
	Key     string
	t       testing.TB
}

// At returns a client of an API that something else started.
func At(t testing.TB, url string) *API { return &API{URL: url, t: t} }

// As returns a client that sends a key.
func (a *API) As(key string) *API {
	other := *a
	other.Key = key
	return &other
}

// Reply is a whole HTTP response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
	t      testing.TB
}

// Open sends a request with headers given as "Name: value".
func (a *API) Open(method, path string, body io.Reader, headers ...string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(context.Background(), method, a.URL+path, body)
	if err != nil {
		return nil, err
	}
	if a.Key != "" {
		request.Header.Set("Authorization", "Bearer "+a.Key)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
		if name == "Host" {
			request.Host = value
		}
	}
	return http.DefaultClient.Do(request)
}

// Try is Open, with the whole reply read.
func (a *API) Try(method, path string, body io.Reader, headers ...string) (Reply, error) {
	response, err := a.Open(method, path, body, headers...)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return Reply{response.StatusCode, response.Header, string(content), a.t}, err
}

// Begin sends a request in the background. The function that it returns waits for the reply, which must come.
func (a *API) Begin(method, path string, body io.Reader, headers ...string) (await func() Reply) {
	var reply Reply
	var err error
	var sending sync.WaitGroup
	sending.Go(func() { reply, err = a.Try(method, path, body, headers...) })
	return func() Reply {
		a.t.Helper()
		sending.Wait()
		Check(a.t, err)
		return reply
	}
}

// Together starts n requests with [API.Begin]. The function that it returns waits for all of their replies.
func Together(n int, begin func(i int) (await func() Reply)) (awaitAll func() []Reply) {
	var awaits []func() Reply
	for i := range n {
		awaits = append(awaits, begin(i))
	}
	return func() (replies []Reply) {
		for _, await := range awaits {
			replies = append(replies, await())
		}
		return replies
	}
}

// ReadWhile causes a fault once a reply has begun, and returns how reading it ends.
func (a *API) ReadWhile(path string, fault func()) error {
	response, err := a.Open(http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	fault()
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// Do is Try for a request that must get a reply.
func (a *API) Do(method, path, body string, headers ...string) Reply {
	a.t.Helper()
	reply, err := a.Try(method, path, strings.NewReader(body), headers...)
	if err != nil {
		a.t.Fatalf("%s %s: %v", method, path, err)
	}
	return reply
}

// Get is Do with GET.
func (a *API) Get(path string, headers ...string) Reply {
	a.t.Helper()
	return a.Do(http.MethodGet, path, "", headers...)
}

// Post is Do with POST.
func (a *API) Post(path, body string, headers ...string) Reply {
	a.t.Helper()
	return a.Do(http.MethodPost, path, body, headers...)
}

// Expect fails the test unless the reply has a status.
func (r Reply) Expect(status int) Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("status %d, want %d: %.1000s", r.Status, status, r.Body)
	}
	return r
}

// Refused fails the test unless the reply is a problem document with a status and a code.
func (r Reply) Refused(status int, code model.Code) model.Problem {
	r.t.Helper()
	problem := Decode[model.Problem](r, status)
	Equal(r.t, "code", problem.Code, code)
	Equal(r.t, "type", r.Header.Get("Content-Type"), "application/problem+json")
	return problem
}

// Decode returns the JSON of a reply that must have a status.
func Decode[T any](r Reply, status int) (value T) {
	r.t.Helper()
	Check(r.t, json.Unmarshal([]byte(r.Expect(status).Body), &value))
	return value
}

// Lines decodes JSON lines.
func Lines[T any](t testing.TB, text string) (values []T) {
	t.Helper()
	for line := range bytes.Lines([]byte(text)) {
		var value T
		Check(t, json.Unmarshal(line, &value))
		values = append(values, value)
	}
	return values
}

// Submit sends a batch. The query starts with "?", or is empty.
func (a *API) Submit(query, body string, headers ...string) model.Batch {
	a.t.Helper()
	return Decode[model.Batch](a.Post("/v1/batches"+query, body, headers...), http.StatusAccepted)
}

// Batch returns a batch as it is now.
func (a *API) Batch(id string) model.Batch {
	a.t.Helper()
	return Decode[model.Batch](a.Get("/v1/batches/"+id), http.StatusOK)
}

// Finish returns a batch once it has finished.
func (a *API) Finish(b model.Batch) model.Batch {
	a.t.Helper()
	Eventually(a.t, "the batch finishes", func() bool {
		b = Decode[model.Batch](a.Get("/v1/batches/"+b.ID+"?wait=2s"), http.StatusOK)
		return b.Finished()
	})
	return b
}

// Items returns all of a batch's items.
func (a *API) Items(id string) []model.Item {
	a.t.Helper()
	return Lines[model.Item](a.t, a.Get("/v1/batches/"+id+"/items?format=ndjson").Expect(http.StatusOK).Body)
}

// Status returns the state of the service.
func (a *API) Status() model.Status {
	a.t.Helper()
	return Decode[model.Status](a.Get("/v1/status"), http.StatusOK)
}

// Verify waits for a batch, and fails the test unless every item has its right answer and is counted once.
func (a *API) Verify(b model.Batch, answers []string) model.Batch {
	a.t.Helper()
	b = a.Finish(b)
	n := int64(len(answers))
	Equal(a.t, "state", b.State, model.BatchDone)
	Equal(a.t, "counts", b.Counts, model.Counts{Total: n, Solved: n, Cached: b.Counts.Cached})
	items := a.Items(b.ID)
	Equal(a.t, "items", len(items), len(answers))
	for i, item := range items {
		if item.Index != int64(i) || item.Result == nil || item.Result.Answer != answers[i] {
			a.t.Fatalf("item %d: got %+v, want %q", i, item, answers[i])
		}
	}
	return b
}

// Command returns a client command, pointed at the API.
func (a *API) Command(args ...string) *exec.Cmd {
	cmd := a.Cluster.command(a.t, "cairn", args...)
	cmd.Env = append(cmd.Env, "CAIRN_URL="+a.URL, "CAIRN_KEY="+a.Key)
	return cmd
}

// Cairn runs a client command.
func (a *API) Cairn(args ...string) Output { return Run(a.t, a.Command(args...)) }
