package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"cairn/internal/postgres"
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

	Aborted       *model.Batch     // after the first two of fourHeaps, under its Idempotency-Key
	PendingCustom *model.Batch     // of the input "abc", for the solver of lengthSolver
	Webhooks      []model.Receiver // all paused, so that none is called
	Retention     string           // as cairn retention states it
}

var fourHeaps = newHeapFiles(4)

// lengthSolver returns the flag of a solver that counts its input's bytes. The dumps hold the hash of its file.
func lengthSolver(t *testing.T) string { return "--solver=length=" + h.Script(t, `echo $(wc -c)`) }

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
			checkInput(t, api, hash)
		}
	}
	if r.Retention != "" {
		h.Contains(t, c.Cairn("retention").Expect(t, 0).Stdout, r.Retention)
	}
	if r.Webhooks != nil {
		h.Equal(t, "webhooks", api.Status().Webhooks, r.Webhooks)
	}
	c.Worker(lengthSolver(t))
	api.Verify(r.Pending, []string{"SK", "CY"})
	h.Equal(t, "a repeat under its key", api.Submit("", "101\n102\n", "Idempotency-Key: kept").ID, r.Pending.ID)
	for question, body := range r.Answered {
		h.Equal(t, question+" is cached", api.Ask(question, body).Cached, true)
	}
	if r.PendingSweep != nil {
		h.Equal(t, "the pending sweep's period", *api.FinishSweep(*r.PendingSweep).Best[0].Period, 4)
	}
	if r.PendingCustom != nil {
		api.Verify(*r.PendingCustom, []string{"3"})
	}
	if r.Aborted != nil {
		resumed := h.Decode[model.Batch](postForm(t, api, "/v1/batches", fourHeaps.files, underKey), 202)
		h.Equal(t, "the resumed batch", api.Verify(resumed, fourHeaps.answers).ID, r.Aborted.ID)
	}
	api.Verify(api.Submit("", board+"1 1 1\n1\n1\n"), []string{"6 3", "1"})
}

// checkInput checks that a job's input is still the one that its hash was made from.
func checkInput(t *testing.T, api *h.API, hash string) {
	job := h.Decode[struct{ Input model.CustomInput }](api.Get("/v1/jobs/"+hash), 200)
	hashed := api.Get("/v1/jobs/" + hash + "/input").Body
	if job.Input.Solver != "" {
		hashed = "solver=" + job.Input.Solver + "\n" + hashed
	}
	h.Equal(t, "the input's hash", hashOf(hashed), hash)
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
