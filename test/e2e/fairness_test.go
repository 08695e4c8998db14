package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// slowGame returns the i-th of many games that are slow, and that share their rule.
func slowGame(i int) string {
	return fmt.Sprintf("%d moves=997,2503,4001,4998,7501\n", int64(1e18)-int64(i))
}

// untried counts the games that have yet to show how long they take. Two slots try ten of them in a second.
func untried(c *h.Cluster) int64 {
	return c.Count(`SELECT coalesce(sum(size), 0) FROM slices WHERE state = 'pending' AND length = 'unknown'`)
}

func TestShortWorkPassesSlowGamesWhereverItStands(t *testing.T) {
	t.Parallel()
	for seed, memory := range []string{"40MiB", "256MiB", "256MiB"} {
		c := h.New(t)
		api := c.API()
		random := rand.New(rand.NewPCG(uint64(seed), 29))
		priority := func() string { return "?priority=" + []string{"high", "normal", "low"}[random.IntN(3)] }
		var heap, boards model.Batch
		var sweep model.Sweep
		submissions := []func(){
			func() { heap = api.Submit(priority(), "1") },
			func() { boards = api.Submit(priority(), h.Boards(3000, 4, 1)) },
			func() { sweep = api.Ask("rules"+priority()+"&max_move=3", "") },
			func() { api.Post("/v1/jobs", board).Expect(202) },
		}
		for i := range 200 {
			submissions = append(submissions,
				func() { api.Submit(priority(), slowGame(i)) },
				func() { api.Post("/v1/jobs", slowGame(200+i)).Expect(202) })
		}
		for _, i := range random.Perm(len(submissions)) {
			submissions[i]()
		}

		worker := c.Worker("--concurrency", "2", "--memory", memory)
		api.Verify(heap, []string{"SK"})
		api.Verify(boards, h.Answers(3000, 4, 1))
		h.Equal(t, "rows", api.FinishSweep(sweep).Counts.Solved, 7)
		api.Get("/v1/jobs/" + hashOf(board) + "?wait=60s").Expect(200)
		const triedBefore = `SELECT count(*) FROM slices WHERE state = 'pending' AND length = 'long'
			AND changed_at < (SELECT max(changed_at) FROM slices WHERE length = 'short')`
		if tried := c.Count(triedBefore); tried > 100 {
			t.Errorf("seed %d: %d of 400 slow games had their try before the short work was done", seed, tried)
		}
		worker.Kill()
	}
}

func TestANewGameOfUnknownLengthNeedNotWaitForAllOlderOnes(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	for i := range 200 {
		api.Submit("", slowGame(i))
	}
	quick := api.Submit("", "1000000000000000000 moves=100")
	c.Worker("--concurrency", "2")
	api.Verify(quick, []string{"CY"})
	if left := untried(c); left < 100 {
		t.Errorf("only %d slow games were still to be tried", left)
	}
}

func awaitLongSolves(t *testing.T, api *h.API, count int) {
	t.Helper()
	h.Eventually(t, fmt.Sprint(count, " long solves run"), func() bool {
		running := api.Status().Running
		return len(running) == count && running[count-1].Seconds > 1
	})
}

func TestLongSolvesKeepOutNeitherShortNorMoreUrgentWork(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--concurrency", "2")
	for i := range 3 {
		api.Submit("?priority=low", slowGame(i))
	}
	awaitLongSolves(t, api, 2)
	h.Equal(t, "a short sweep", api.FinishSweep(api.Ask("rules?max_move=3&priority=low", "")).Counts.Solved, 7)
	api.Verify(api.Submit("?priority=low", h.Boards(1, 3000, 1)), h.Answers(1, 3000, 1))

	api.Submit("?priority=normal", slowGame(3))
	awaitLongSolves(t, api, 3)
	h.Contains(t, model.Text(api.Status().WaitingFor), "1 game waits for a free slot")
	urgent := api.Ask("rules?max_move=26&priority=high", "")
	h.Eventually(t, "a long, urgent sweep gets on", func() bool { return api.Sweep(urgent.ID).Counts.Solved > 0 })
}

func TestSmallWorkDoesNotStarveLargeWorkOfMemory(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	// Under this cap, the board needs the memory of all slots. Each of these is tried, and then given up.
	c.Worker("--concurrency", "4", "--memory", "64MiB", "--job-timeout", "900ms")
	small := api.Submit("", strings.Join(h.SlowGames(400), ""))
	h.Eventually(t, "the small games run", func() bool { return len(api.Status().Running) > 2 })
	large := fmt.Sprintf("1 1000000 1\n1\n1%s\n", strings.Repeat("#", 999_999))
	api.Verify(api.Submit("", large), []string{"1"})
	if left := api.Batch(small.ID).Counts.Pending; left < 100 {
		t.Errorf("the board waited until only %d small games were left", left)
	}
}

func TestASweepThatIsAskedManyTimesAtOnceIsSolvedOnce(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--concurrency", "2")
	c.Worker("--concurrency", "2")
	const rows = 1<<17 - 1
	replies := h.Together(20, func(int) func() h.Reply {
		return api.Begin("POST", "/v1/sweeps/rules?max_move=17", nil)
	})()
	var cached int
	var sweeps []model.Sweep
	for _, reply := range replies {
		sweep := api.FinishSweep(h.Decode[model.Sweep](reply, 202))
		sweeps = append(sweeps, sweep)
		h.Equal(t, "counts", sweep.Counts, model.RowCounts{Total: rows, Solved: rows})
		h.Equal(t, "the best rows", fmt.Sprint(sweep.Best[0].Index), fmt.Sprint(sweeps[0].Best[0].Index))
		h.Contains(t, api.Get("/v1/sweeps/"+sweep.ID+"/rows?cursor=131070").Expect(200).Body, `"index":131070`)
		if sweep.Cached {
			cached++
		}
	}
	h.Equal(t, "cached", cached, 19)
	h.Equal(t, "stored rows", c.Count(`SELECT sum(size) FROM sweep_rows`), rows)
	h.Eventually(t, "one question is left", func() bool { return c.Count(`SELECT count(*) FROM sweep_questions`) == 1 })
}

func TestALaterSweepHurriesTheFirstAndRunsItselfIfThatIsCancelled(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--concurrency", "1")
	api.Submit("", h.SlowGame)
	awaitLongSolves(t, api, 1)
	first := api.Ask("rules?max_move=28&priority=low", "")
	later := api.Ask("rules?max_move=28&priority=high", "")
	h.Eventually(t, "the first gets on", func() bool { return api.Sweep(first.ID).Counts.Solved > 0 })
	later = api.Sweep(later.ID)
	h.Equal(t, "rows of the later one", later.Counts.Solved, 0)
	h.Contains(t, model.Text(later.WaitingFor), "rows wait for an earlier request of the same")
	api.Post("/v1/sweeps/"+first.ID+"/cancel", "").Expect(200)
	h.Eventually(t, "the later one gets on", func() bool { return api.Sweep(later.ID).Counts.Solved > 0 })
}

func TestOneSlowGameInManyBatchesTakesOneSlot(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	var batches []model.Batch
	for i := range 8 {
		batches = append(batches, api.Submit("", fmt.Sprintln(i)+h.SlowGame))
	}
	c.Worker("--concurrency", "2")
	c.Worker("--concurrency", "2")
	awaitLongSolves(t, api, 1)
	h.Contains(t, model.Text(api.Status().WaitingFor), "7 games wait for an earlier request of the same")

	first := *api.Status().Running[0].Batch
	api.Post("/v1/batches/"+first+"/cancel", "").Expect(200)
	awaitLongSolves(t, api, 1)
	next := *api.Status().Running[0].Batch
	isNext := func(b model.Batch) bool { return b.ID == next && next != first }
	h.Equal(t, "another batch runs it", slices.ContainsFunc(batches, isNext), true)
}
