package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
	h "cairn/test/harness"
)

// recordRelease fills a database with a little of everything, and saves it with what the API serves from it.
func recordRelease(t *testing.T, name string) {
	c := h.New(t)
	r := release{Key: c.NewKey("fixture", "submit")}
	api := c.GuardedAPI().As(r.Key)
	r.addSettings(t, api)
	r.addFinishedWork(t, api)
	r.addUnfinishedWork(t, api)
	r.Webhooks = []model.Receiver{awaitReceiver(t, api, model.ReceiverPaused, 2)}
	r.Replies = map[string]any{}
	for _, path := range pathsOfEverything(api) {
		r.Replies[path] = h.Decode[any](api.Get(path), 200)
	}
	dump := h.Dump(t, c.DatabaseURL, "--inserts")
	h.Check(t, os.MkdirAll(filepath.Dir(name), 0o750))
	h.Check(t, os.WriteFile(name+".sql", []byte(dump), 0o600))
	h.Check(t, os.WriteFile(name+".json", h.Must(json.MarshalIndent(r, "", " "))(t), 0o600))
}

// addSettings adds a receiver that its first event pauses, and a retention that is too long to remove anything.
func (r *release) addSettings(t *testing.T, api *h.API) {
	gone := func(_ int, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) }
	api.Cluster.Receiver("site", gone, "--label", "a")
	api.Cluster.Cairn("retention", "36500d", "--except-label", "b").Expect(t, 0)
	r.Retention = "retention is 36500d, except for what has the label b"
}

func (r *release) addFinishedWork(t *testing.T, api *h.API) {
	worker := api.Cluster.Worker("--job-timeout", "1s", lengthSolver(t))
	body, header := form(t,
		"시험/1.in", "Input\n"+board+broken+tied,
		"large.in", string(shapes.New("snake", 1100, 1000, 1).Text()),
		"heaps", "1e12 moves=1,3,4\n4 misere\nheaps=3,5,7 moves=any\n1..1e9 moves=1,2\n"+h.SlowGame,
	)
	api.Finish(api.Submit("?name=everything&priority=high&label=a&label=b", body, header))
	r.Answered = map[string]string{
		"rules?max_move=6&max_steps=15":   "",
		"rules?max_move=4&sequence=nim":   "",
		"map?label=a":                     h.Map("rooms", 8, 1),
		"map?players=3&tries=3&any_order": h.Map("open", 8, 1),
	}
	for question, body := range r.Answered {
		api.FinishSweep(api.Ask(question, body))
	}
	api.Submit("", board)
	api.Post("/v1/jobs?wait=60s", "9").Expect(200)
	api.Finish(api.Submit("?solver=length", "\x00\xff\r\n"))
	worker.Stop(syscall.SIGTERM)
}

func (r *release) addUnfinishedWork(t *testing.T, api *h.API) {
	api.Post("/v1/batches/"+api.Submit("", "77").ID+"/cancel", "").Expect(200)
	r.Aborted = new(abortedWith(t, api, "/v1/batches", fourHeaps.files[:4], underKey))
	r.Pending = api.Submit("", "101\n102\n", "Idempotency-Key: kept")
	r.PendingCustom = new(api.Submit("?solver=length", "abc"))
	r.PendingSweep = new(api.Ask("rules?min_move=3&max_move=3&size=3", ""))
}

// pathsOfEverything returns requests that between them read all that a service has stored.
func pathsOfEverything(api *h.API) []string {
	paths := strings.Fields(`/v1/batches /v1/results /v1/stats /v1/results?moves=1,3,4 /v1/results?tie=true&players=2
		/v1/results?label=a /v1/stats?group_by=day /v1/stats?group_by=moves /v1/items?name=1.in /v1/feed /v1/sweeps
		/v1/solvers /v1/results?solver=length /v1/batches?submitted_by=fixture /v1/batches?name=every*`)
	for _, s := range h.Decode[model.Page[model.Sweep]](api.Get("/v1/sweeps"), 200).Data {
		paths = append(paths, "/v1/sweeps/"+s.ID+"/rows")
	}
	for _, batch := range h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data {
		paths = append(paths, "/v1/batches/"+batch.ID+"/items", "/v1/batches/"+batch.ID+"/stats",
			"/v1/stats?batch="+batch.ID)
		for _, item := range api.Items(batch.ID) {
			if item.Hash != "" {
				paths = append(paths, "/v1/jobs/"+item.Hash)
			}
		}
	}
	return paths
}
