package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"cairn/internal/postgres"
	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
	h "cairn/test/harness"
)

var record = flag.Bool("record", false, "add the current schema's dump to testdata/releases")

// release is what a release's API served from its dump.
type release struct {
	Key     string // valid in the dump alone
	Replies map[string]any
	Pending model.Batch // whose answers are "SK" and "CY"

	Answered     map[string]string // sweeps' questions, and their maps
	PendingSweep *model.Sweep      // of the one rule 1,2,3
}

func TestReleasedDataOpensWhole(t *testing.T) {
	t.Parallel()
	current := fmt.Sprintf("testdata/releases/schema-%d", postgres.LatestSchema())
	if *record {
		recordRelease(t, current)
	}
	dumps := h.Must(filepath.Glob("testdata/releases/*.sql"))(t)
	h.Equal(t, "there are dumps", len(dumps) > 0, true)
	for _, dump := range dumps {
		name := strings.TrimSuffix(filepath.Base(dump), ".sql")
		checkRelease(t, restored(t, name), name)
	}
}

// checkRelease starts Cairn on the data of a release.
// It must serve what the release served, and finish what the release left pending.
func checkRelease(t *testing.T, c *h.Cluster, name string) {
	var r release
	h.Check(t, json.Unmarshal([]byte(read("testdata/releases", name+".json")), &r))
	api := c.GuardedAPI().As(r.Key)
	for path, want := range r.Replies {
		got := h.Decode[any](api.Get(path), 200)
		if !holds(got, want) {
			t.Errorf("%s: %s: got %v, want %v", name, path, got, want)
		}
		if hash, isJob := strings.CutPrefix(path, "/v1/jobs/"); isJob {
			h.Equal(t, "the input's hash", hashOf(api.Get(path+"/input").Body), hash)
		}
	}
	c.Worker()
	api.Verify(r.Pending, []string{"SK", "CY"})
	h.Equal(t, "a repeat under its key", api.Submit("", "101\n102\n", "Idempotency-Key: kept").ID, r.Pending.ID)
	for question, body := range r.Answered {
		h.Equal(t, question+" is cached", api.Ask(question, body).Cached, true)
	}
	if r.PendingSweep != nil {
		h.Equal(t, "the pending sweep's period", *api.FinishSweep(*r.PendingSweep).Best[0].Period, 4)
	}
	api.Verify(api.Submit("", board+"1 1 1\n1\n1\n"), []string{"6 3", "1"})
}

// holds reports whether JSON has all that was wanted. It may have gained fields.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, ok := got.(map[string]any)
		for name, value := range want {
			ok = ok && holds(fields[name], value)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		ok = ok && len(list) == len(want)
		for i := range want {
			ok = ok && holds(list[i], want[i])
		}
		return ok
	}
	return got == want
}

// recordRelease fills a database with a little of everything, and saves it.
func recordRelease(t *testing.T, name string) {
	c := h.New(t)
	r := release{Key: c.NewKey("fixture", "submit"), Replies: map[string]any{}}
	api := c.API()
	worker := c.Worker("--job-timeout", "1s")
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
	worker.Stop(syscall.SIGTERM)
	api.Post("/v1/batches/"+api.Submit("", "77").ID+"/cancel", "")
	r.Pending = api.Submit("", "101\n102\n", "Idempotency-Key: kept")
	r.PendingSweep = new(api.Ask("rules?min_move=3&max_move=3&size=3", ""))

	paths := strings.Fields(`/v1/batches /v1/results /v1/stats /v1/results?moves=1,3,4 /v1/results?tie=true&players=2
		/v1/results?label=a /v1/stats?group_by=day /v1/stats?group_by=moves /v1/items?name=1.in /v1/feed /v1/sweeps`)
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
	for _, path := range paths {
		r.Replies[path] = h.Decode[any](api.Get(path), 200)
	}
	dump := h.Dump(t, c.DatabaseURL, "--inserts")
	h.Check(t, os.MkdirAll(filepath.Dir(name), 0o750))
	h.Check(t, os.WriteFile(name+".sql", []byte(dump), 0o600))
	h.Check(t, os.WriteFile(name+".json", h.Must(json.MarshalIndent(r, "", " "))(t), 0o600))
}
