//go:build faults

// Package storm throws seeded random faults at a running service, while
// clients submit overlapping work and check every item of it.
//
// The seed fixes the faults and the games, though not how they fall together in time.
package storm

import (
	"flag"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	h "cairn/test/harness"
)

var (
	faultCount = flag.Int("faults", 60, "how many faults to cause")
	pooled     = flag.Bool("pooled", false, "reach Postgres through PgBouncer, in transaction mode")
	seed       = flag.Uint64("seed", 1, "the seed of the faults and the games")
)

func TestMain(m *testing.M) { h.Main(m) }

// storm is a service under faults.
type storm struct {
	t       *testing.T
	cluster *h.Cluster
	proxied h.Proxied
	apis    [2]*h.API
	clients [2]*h.API // of the APIs' addresses, whichever process is there
	workers [3]*h.Process
	solver  string // the path of the program that the workers offer

	live     sync.Map // the ids of the batches under way
	done     sync.Map // and of those that were checked
	follower follower
	calm     atomic.Bool
	thawing  sync.WaitGroup
	checked  atomic.Int64 // items

	questions []question
	swept     atomic.Int64 // sweeps that were checked
}

func TestStorm(t *testing.T) {
	s := &storm{t: t, cluster: h.NewIsolated(t)}
	s.solver = h.Script(t, ownSolver)
	s.follower.solved = map[string]map[int64]int{}
	s.questions = s.localQuestions()
	receiver := s.cluster.Receiver("storm", nil)
	s.proxied = s.cluster.Proxied(0)
	if *pooled { // the faults of the proxy then strike between the pooler and Postgres
		s.proxied.IsPooled = true
		s.proxied.DatabaseURL = s.cluster.Pooler(s.proxied.DatabaseURL, "pool_mode = transaction")
	}
	for i := range s.apis {
		s.apis[i] = s.proxied.API()
		s.clients[i] = h.At(t, s.apis[i].URL)
	}
	for i := range s.workers {
		s.workers[i] = s.startWorker()
	}
	var clients, following sync.WaitGroup
	var over atomic.Bool
	following.Go(func() {
		for random := rand.New(rand.NewPCG(*seed, 9)); !over.Load() && !t.Failed(); {
			s.follow(random)
		}
	})
	for i, client := range []func(*rand.Rand){
		s.submitBatch, s.submitBatch, s.submitBatch, s.submitJob, s.submitSweep, s.submitToSolver,
	} {
		clients.Go(func() {
			for random := rand.New(rand.NewPCG(*seed, uint64(i+1))); !s.calm.Load() && !t.Failed(); {
				client(random)
			}
		})
	}

	random := rand.New(rand.NewPCG(*seed, 0))
	caused := map[string]int{}
	for i := 0; i < *faultCount && !t.Failed(); i++ {
		time.Sleep(time.Duration(random.Int64N(int64(600 * time.Millisecond))))
		f := pick(random)
		caused[f.name]++
		f.cause(s, random)
	}
	during := s.checked.Load()
	s.thawing.Wait()
	s.calm.Store(true)
	clients.Wait()
	over.Store(true)
	following.Wait()
	s.checkEventsAndTotals(receiver)

	t.Logf("seed %d: %v; %d items checked, %d of them before the calm; %d sweeps checked", *seed, caused,
		s.checked.Load(), during, s.swept.Load())
	h.Equal(t, "items were checked in the storm", during > 0, true)
	for what, query := range map[string]string{
		"jobs with two results": `SELECT count(*) - count(DISTINCT job_id) FROM result_rows`,
		"items with no slice":   `SELECT count(*) FROM items WHERE slice_id NOT IN (SELECT id FROM slices)`,
		"items with no job": `SELECT count(*) FROM item_rows i WHERE NOT EXISTS (SELECT FROM jobs WHERE id = i.job_id)
			AND (SELECT id = 0 OR public_id IS NOT NULL FROM batches WHERE id = batch_id)`,
		"results with no job": `SELECT count(*) FROM result_rows r
			WHERE NOT EXISTS (SELECT FROM jobs WHERE id = r.job_id)`,
		"slices of the wrong size": `SELECT count(*) FROM slices
			LEFT JOIN (SELECT slice_id, count(*) FROM item_rows GROUP BY 1) i ON slice_id = id
			WHERE count IS DISTINCT FROM size
			AND needs NOT LIKE 'sweeps/%'`,
		"sweeps whose rows are not each stored once": `SELECT count(*) FROM batches b WHERE sweep_id IS NOT NULL AND
			(SELECT sum(size) FROM slices WHERE batch_id = b.id AND state = 'solved')
			<> (SELECT sum(size) FROM sweep_rows WHERE question_id = b.question_id)`,
		"solved items without a result": `SELECT count(*) FROM item_rows i
			WHERE state = 'solved' AND job_id NOT IN (SELECT job_id FROM result_rows)
			AND (SELECT id = 0 OR public_id IS NOT NULL FROM batches WHERE id = i.batch_id)`,
	} {
		h.Equal(t, what, s.cluster.Count(query), 0)
	}
}

func (s *storm) startWorker() *h.Process {
	return s.proxied.Worker("--concurrency", "2", "--drain", "200ms", "--solver", "storm="+s.solver+":28MiB")
}
