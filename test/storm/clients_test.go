//go:build faults

package storm

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

// block is some games and their answers. Batches are made of a few blocks each, so that they overlap.
type block struct {
	text    string
	answers []string
}

var blocks = sync.OnceValue(func() (all []block) {
	for i := range uint64(60) {
		n, side := 400, 12
		if i%20 == 0 {
			n, side = 1, 1200 // stored in pieces
		}
		all = append(all, block{h.Boards(n, side, *seed<<8+i), h.Answers(n, side, *seed<<8+i)})
	}
	return all
})

// ask makes one request. Whatever the fault, the reply must not be a 500, which would mean a bug in Cairn.
func (s *storm) ask(api *h.API, method, path, body string, headers ...string) h.Reply {
	reply, _ := api.Try(method, path, strings.NewReader(body), headers...) // a broken one has the status zero
	if reply.Status == 500 {
		s.t.Errorf("%s %s: %s", method, path, reply.Body)
	}
	return reply
}

// insist repeats a request until it succeeds, and decodes its reply. It reports false if the test has failed.
func (s *storm) insist(random *rand.Rand, into any, method, path, body string, headers ...string) bool {
	for start := time.Now(); !s.t.Failed(); time.Sleep(50 * time.Millisecond) {
		reply := s.ask(s.clients[random.IntN(len(s.clients))], method, path, body, headers...)
		if reply.Status/100 == 2 && json.Unmarshal([]byte(reply.Body), into) == nil {
			return true
		}
		if reply.Status == 404 || time.Since(start) > 3*time.Minute {
			s.t.Errorf("%s %s: status %d: %.500s", method, path, reply.Status, reply.Body)
		}
	}
	return false
}

// overdue fails the test if some work has stood for longer than any fault could explain.
func (s *storm) overdue(start time.Time, work any) bool {
	if time.Since(start) > 4*time.Minute {
		s.t.Errorf("this is stuck: %+v", work)
	}
	return s.t.Failed()
}

// submitBatch sees a batch of boards through.
func (s *storm) submitBatch(random *rand.Rand) {
	var chosen []block
	for range 1 + random.IntN(8) {
		chosen = append(chosen, blocks()[random.IntN(len(blocks()))])
	}
	s.seeThrough(random, "", chosen...)
}

// ownSolver answers a number with its successor. One number in fifty outlasts its first try.
const ownSolver = `read n; [ $((n % 50)) -ne 0 ] || sleep 0.3; echo $((n + 1))`

// submitToSolver sees a batch of custom games through. Such batches overlap too.
func (s *storm) submitToSolver(random *rand.Rand) {
	var text strings.Builder
	var answers []string
	first := random.IntN(3000)
	for i := range 1 + random.IntN(200) {
		fmt.Fprintln(&text, first+i)
		answers = append(answers, fmt.Sprint(first+i+1))
	}
	s.seeThrough(random, "solver=storm&lines=true&", block{text.String(), answers})
}

// seeThrough takes one batch from its upload to its deletion. A parameter can be appended to its options as they are.
func (s *storm) seeThrough(random *rand.Rand, options string, blocks ...block) {
	u := upload{name: fmt.Sprint(random.Uint64()), options: options, blocks: blocks}
	u.priority = []string{"high", "normal", "low"}[random.IntN(3)]
	var answers []string
	for _, b := range blocks {
		answers = append(answers, b.answers...)
	}
	var batch model.Batch
	if !s.send(random, u, &batch) {
		return
	}
	path := "/v1/batches/" + batch.ID
	s.live.Store(batch.ID, true)
	for start := time.Now(); batch.State != model.BatchDone || batch.Counts.Failed > 0; {
		if c := batch.Counts; c.Total != int64(len(answers)) {
			s.t.Errorf("%d items were accepted, and the counts are %+v", len(answers), c)
		}
		if s.overdue(start, batch) {
			return
		}
		if !batch.Finished() {
			s.insist(random, &batch, "GET", path+"?wait=2s", "")
			continue
		}
		var failed model.Page[model.Item]
		s.insist(random, &failed, "GET", path+"/items?state=failed", "")
		for _, item := range failed.Data {
			s.mayHaveFailed(item.Job)
		}
		s.insist(random, &batch, "POST", path+"/retry", "")
	}
	s.live.Delete(batch.ID)
	s.check(random, batch, answers)
	s.awaitFeed(batch)
	s.done.Store(batch.ID, true)
	s.ask(s.clients[0], "DELETE", fmt.Sprint(path, "?results=", random.IntN(2) == 0), "")
}

// mayHaveFailed allows the one failure that faults can cause, and that a retry mends.
func (s *storm) mayHaveFailed(job model.Job) {
	if job.Error != nil && job.Error.Code != model.WorkerLost {
		s.t.Errorf("job %s failed: %v", job.Hash, job.Error)
	}
}

func (s *storm) check(random *rand.Rand, batch model.Batch, answers []string) {
	h.Equal(s.t, "solved", batch.Counts.Solved, int64(len(answers)))
	for next := 0; next < len(answers) && !s.t.Failed(); {
		var page model.Page[model.Item]
		s.insist(random, &page, "GET", fmt.Sprintf("/v1/batches/%s/items?limit=1000&from=%d", batch.ID, next), "")
		for _, item := range page.Data {
			if item.Index != int64(next) || item.Result == nil || item.Result.Answer != answers[next] {
				s.t.Errorf("item %d of %s: got %+v, want %q", next, batch.ID, item, answers[next])
				return
			}
			next++
		}
		h.Equal(s.t, "more items follow", page.Next != nil, next < len(answers))
	}
	s.checked.Add(int64(len(answers)))
}

// submitJob takes one single job to its answer. Some of them prove to be long, and move up a class.
func (s *storm) submitJob(random *rand.Rand) {
	heap := 4*random.Int64N(1e12) + 1
	text := fmt.Sprint(heap)
	answer := "SK"
	if random.IntN(20) == 0 {
		// Under the moves 1, 2 and a multiple of three, the heap one past that move is lost.
		move := 3 * (20_000_000 + random.Int64N(20_000_000))
		text, answer = fmt.Sprintf("%d moves=1,2,%d", move+1, move), "CY"
	}
	var job model.Job
	for start := time.Now(); job.State != model.Solved; {
		s.mayHaveFailed(job)
		if s.overdue(start, job) {
			return
		}
		if job.State == model.Pending {
			s.insist(random, &job, "GET", "/v1/jobs/"+job.Hash+"?wait=2s", "")
		} else {
			job = model.Job{}
			s.insist(random, &job, "POST", "/v1/jobs", text)
		}
	}
	h.Equal(s.t, text, job.Result.Answer, answer)
	s.checked.Add(1)
	time.Sleep(20 * time.Millisecond)
}
