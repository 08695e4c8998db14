package e2e

import (
	"fmt"
	"strings"

	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

func TestALastingSQLErrorFailsThatGameAlone(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	// The sequence counts the refusals, since a rollback does not undo it.
	h.Exec(t, c.DatabaseURL, `CREATE SEQUENCE refusals;
		ALTER TABLE results ADD CONSTRAINT no_ties CHECK (CASE WHEN 4 = ANY(cells) THEN nextval('refusals') < 0 END)`)
	batch := api.Submit("", h.Boards(600, 4, 1)+tied+h.Boards(399, 4, 2))
	worker := c.Worker()
	h.Eventually(t, "the batch says why it waits", func() bool {
		return strings.Contains(model.Text(api.Batch(batch.ID).WaitingFor), "tried again after an error")
	})
	h.Contains(t, model.Text(job(api, tied).WaitingFor), "1 board is being tried again")
	h.Equal(t, "counts", api.Finish(batch).Counts, model.Counts{Total: 1000, Solved: 999, Failed: 1})
	h.Equal(t, "code", job(api, tied).Error.Code, model.Internal)
	if attempts := c.Count(`SELECT last_value FROM refusals`); attempts >= 50 {
		t.Errorf("it took %d attempts", attempts)
	}
	worker.Await(`"level":"WARN","msg":"a game failed".*"hash":"` + hashOf(tied) + `".*no_ties`)

	h.Exec(t, c.DatabaseURL, `ALTER TABLE results DROP CONSTRAINT no_ties`)
	h.Equal(t, "after a retry",
		api.Finish(h.Decode[model.Batch](api.Post("/v1/batches/"+batch.ID+"/retry", ""), 200)).Counts.Solved, 1000)
}

func TestAQuickGameDoesNotWaitForASlowOneOfItsRule(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	batch := api.Submit("", h.SlowGame+strings.Replace(h.SlowGame, "000000000000000000", "", 1))
	h.Eventually(t, "the quick game is solved", func() bool { return api.Batch(batch.ID).Counts.Solved == 1 })
	h.Equal(t, "states", states(api.Items(batch.ID)), []model.State{model.Pending, model.Solved})
}

func TestAnOperatorSeesWhatHoldsTheSlots(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	worker := c.Worker("--concurrency", "2")
	slow := h.SlowGames(3)
	first := api.Submit("?priority=low", slow[0])
	api.Post("/v1/jobs", slow[1]).Expect(202)
	var status model.Status
	h.Eventually(t, "both have run for a while", func() bool {
		status = api.Status()
		return len(status.Running) == 2 && status.Running[1].Seconds > 1
	})
	w := status.Workers[0]
	h.Equal(t, "slots", []int{w.Slots, w.BusySlots}, []int{2, 2})
	h.Equal(t, "reason to wait", status.WaitingFor, nil)
	h.Equal(t, "the disk is used", status.DiskBytes > 1<<20, true)
	type running struct {
		Worker, Batch string
		Items         int
	}
	byHash := map[string]running{}
	for _, r := range status.Running {
		byHash[r.Hash] = running{r.Worker, model.Text(r.Batch), r.Items}
	}
	want := map[string]running{hashOf(slow[0]): {w.ID, first.ID, 1}, hashOf(slow[1]): {w.ID, "", 1}}
	h.Equal(t, "running", byHash, want)

	third := api.Submit("?priority=low", slow[2])
	const reason = "1 game waits for a free slot"
	h.Eventually(t, "the third waits",
		func() bool { return strings.HasPrefix(model.Text(api.Batch(third.ID).WaitingFor), reason) })
	h.Contains(t, model.Text(job(api, slow[2]).WaitingFor), reason)
	h.Contains(t, api.Cairn("status").Expect(t, 0).Stdout, reason, "2 of 2", first.ID, hashOf(slow[1])[:12],
		"(single jobs)", "disk")
	h.Contains(t, c.Cairn("doctor").Expect(t, 0).Stdout, reason)
	worker.Await("a long solve is under way")
	h.Equal(t, "time has been spent on the first", api.Batch(first.ID).SolveSeconds > 1, true)

	done := api.Verify(api.Submit("", h.Boards(3000, 4, 1)), h.Answers(3000, 4, 1))
	h.Equal(t, "time was spent on the boards", done.SolveSeconds > 0, true)
	h.Eventually(t, "the worker has a rate", func() bool { return api.Status().Workers[0].ItemsPerSecond > 0 })
}

func TestASlowSingleJobCanBeCancelled(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker()
	awaitReply := api.Begin("POST", "/v1/jobs?wait=60s", strings.NewReader(h.SlowGame))
	h.Eventually(t, "it runs", func() bool { return len(api.Status().Running) == 1 })
	path := "/v1/jobs/" + hashOf(h.SlowGame) + "/cancel"
	h.Equal(t, "the job", h.Decode[model.Job](api.Post(path, ""), 200).State, model.Cancelled)
	h.Equal(t, "its waiter's answer", h.Decode[model.Job](awaitReply(), 200).State, model.Cancelled)
	h.Eventually(t, "the solve stops", func() bool { return api.Status().Workers[0].ReservedBytes == 0 })

	api.Post("/v1/jobs", h.SlowGame).Expect(202)
	batch := api.Submit("", h.SlowGame)
	h.Contains(t, api.Cairn("cancel", hashOf(h.SlowGame)[:12]).Expect(t, 0).Stdout, "pending")
	h.Equal(t, "the batch keeps its claim",
		[]int64{api.Batch(batch.ID).Counts.Pending, api.Status().PendingItems}, []int64{1, 1})
	api.Post("/v1/jobs/"+hashOf("none")+"/cancel", "").Refused(404, model.NotFound)
}

func TestJobsThatArriveTogetherShareASliceAndKeepTheirOwnFates(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.Proxied(20 * time.Millisecond).API()
	h.Exec(t, c.DatabaseURL, `ALTER TABLE jobs ADD CHECK (hash <> sha256(E'13\n'))`)
	replies := h.Together(40, func(i int) func() h.Reply {
		return api.Begin("POST", "/v1/jobs", strings.NewReader(fmt.Sprint(i%20)))
	})()
	for i, reply := range replies {
		h.Equal(t, fmt.Sprint("status of heap ", i%20), reply.Status, map[bool]int{true: 500, false: 202}[i%20 == 13])
	}
	for heap := 100; c.Count(`SELECT max(size) FROM slices`) == 1; heap += 40 {
		h.Together(40, func(i int) func() h.Reply {
			return api.Begin("POST", "/v1/jobs", strings.NewReader(fmt.Sprint(heap+i)))
		})()
	}

	shared := c.Count(`SELECT min((input ->> 'stones')::int)
		FROM jobs j JOIN item_rows ON job_id = j.id JOIN slices s ON s.id = slice_id WHERE size > 1`)
	api.Post(fmt.Sprintf("/v1/jobs/%s/cancel", hashOf(fmt.Sprintln(shared))), "").Expect(200)
	c.Worker()
	h.Eventually(t, "the others are solved", func() bool { return api.Status().PendingItems == 0 })
	h.Equal(t, "the cancelled one", job(api, fmt.Sprintln(shared)).State, model.Cancelled)
	h.Equal(t, "jobs with no result",
		c.Count(`SELECT count(*) FROM jobs WHERE id NOT IN (SELECT job_id FROM result_rows)`), 1)
	h.Equal(t, "items beyond the slices' sizes",
		c.Count(`SELECT (SELECT count(*) FROM item_rows) - sum(size) FROM slices`), 0)
}

func TestAWorkerAnswersNoTextThatItCannotVouchFor(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	batch := api.Submit("", "5\n6\n7\n")
	h.Exec(t, c.DatabaseURL, `
		UPDATE jobs SET game = 'chess' WHERE hash = sha256(E'5\n');
		UPDATE jobs SET tail = E'6,000\n' WHERE hash = sha256(E'6\n')`)
	c.Worker()
	h.Eventually(t, "the unknown game waits", func() bool {
		return strings.HasPrefix(model.Text(api.Batch(batch.ID).WaitingFor), "1 game needs a newer worker")
	})
	h.Equal(t, "states", states(api.Items(batch.ID)), []model.State{model.Pending, model.Failed, model.Solved})
	h.Equal(t, "results", c.Count(`SELECT count(*) FROM result_rows`), 1)
}

func TestWorkAndWaitsGoOnWithoutHints(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	c.RedisDo("ACL", "SETUSER", "default", "-publish", "-brpop")
	api := c.API()
	c.Worker()
	api.Post("/v1/jobs?wait=60s", board).Expect(200)
	h.Equal(t, "state", api.Submit("?wait=60s", h.Boards(20_000, 4, 1)).State, model.BatchDone)
}
