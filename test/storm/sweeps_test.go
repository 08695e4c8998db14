//go:build faults

package storm

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

// question is a sweep, and what --local makes of it.
type question struct {
	path, body string
	rows, best string // as JSON lines
}

// localQuestions are each long enough to be cut into several slices.
func (s *storm) localQuestions() (questions []question) {
	file := filepath.Join(s.t.TempDir(), "map")
	for _, q := range []question{
		{path: "map?speeds=2,3", body: h.Map("rooms", 200, *seed)},
		{path: "map?players=3&place=1&tries=150&apart=8", body: h.Map("scatter", 50, *seed)},
		{path: "rules?min_move=77&max_move=78&size=4"},
	} {
		h.Check(s.t, os.WriteFile(file, []byte(q.body), 0o600))
		toFlags := strings.NewReplacer("map?", "map "+file+" --", "?", " --", "&", " --", "_", "-")
		args := strings.Fields(toFlags.Replace(q.path))
		args = append(append([]string{"sweep"}, args...), "--local", "--format", "ndjson")
		q.best = h.Run(s.t, h.Command(s.t, "cairn", args...)).Expect(s.t, 0).Stdout
		q.rows = h.Run(s.t, h.Command(s.t, "cairn", append(args, "--all")...)).Expect(s.t, 0).Stdout
		questions = append(questions, q)
	}
	return questions
}

// submitSweep takes one sweep from its question to its deletion, and so the next of its kind is solved anew.
func (s *storm) submitSweep(random *rand.Rand) {
	q := s.questions[random.IntN(len(s.questions))]
	var sweep model.Sweep
	key := fmt.Sprint("Idempotency-Key: ", random.Uint64())
	if !s.insist(random, &sweep, "POST", "/v1/sweeps/"+q.path, q.body, key) {
		return
	}
	path := "/v1/sweeps/" + sweep.ID
	if random.IntN(3) == 0 {
		s.insist(random, &sweep, "GET", path+"?wait=500ms", "")
		s.insist(random, &sweep, "POST", path+"/cancel", "")
	}
	for start := time.Now(); sweep.Counts.Solved < sweep.Counts.Total; {
		s.mayHaveFailed(model.Job{Hash: sweep.Hash, Error: sweep.Error})
		if s.overdue(start, sweep.Counts) {
			return
		}
		method, next := "GET", path+"?wait=2s"
		if sweep.Finished() {
			method, next = "POST", path+"/retry"
		}
		sweep = model.Sweep{}
		s.insist(random, &sweep, method, next, "")
	}
	var best strings.Builder
	for _, row := range sweep.Best {
		h.Check(s.t, json.NewEncoder(&best).Encode(row))
	}
	h.Equal(s.t, "the best of "+q.path, best.String(), q.best)
	for start := time.Now(); !s.overdue(start, "the rows of "+sweep.ID); time.Sleep(50 * time.Millisecond) {
		api := s.clients[random.IntN(len(s.clients))]
		reply, err := api.Try("GET", path+"/rows?format=ndjson", nil)
		if err == nil && reply.Status == 200 {
			h.Equal(s.t, "the rows of "+q.path+" are those of --local", reply.Body == q.rows, true)
			break
		}
	}
	s.swept.Add(1)
	s.done.Store(sweep.ID, true)
	s.ask(s.clients[0], "DELETE", path, "")
}
