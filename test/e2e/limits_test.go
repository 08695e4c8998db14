package e2e

import (
	"strings"
	"testing"

	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
	h "cairn/test/harness"
)

func TestWorkTooLargeForEveryWorkerWaitsForALargerOne(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--memory", "40MiB")
	wide := shapes.New("open", 1, 1_000_000, 1)
	batch := api.Submit("", string(wide.Text())+board)
	h.Eventually(t, "the small board is solved", func() bool { return api.Batch(batch.ID).Counts.Solved == 1 })
	const reason = "1 board needs a worker with 64 MiB; the largest has 40 MiB"
	h.Equal(t, "reason", model.Text(api.Batch(batch.ID).WaitingFor), reason)
	h.Contains(t, api.Cairn("status").Expect(t, 0).Stdout, reason, "1 item pending")
	c.Worker("--memory", "64MiB")
	api.Verify(batch, []string{h.Answer(wide), "6 3"})
}

func TestAGameThatOutgrowsItsClassMovesUp(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--memory", "40MiB")
	fractal := shapes.New("fractal", 2048, 2048, 1) // nine castles, and then a frontier as large as the board
	boards := api.Submit("", string(fractal.Text()))
	heaps := api.Submit("", "5\n60000001 moves=1,2,60000000\n1e18 moves=1,2,300000000000000\n")
	h.Eventually(t, "both have moved up", func() bool {
		return strings.HasPrefix(model.Text(api.Status().WaitingFor), "2 games need a worker with 64 MiB")
	})
	c.Worker()
	api.Verify(boards, []string{h.Answer(fractal)})
	items := api.Items(api.Finish(heaps).ID)
	h.Equal(t, "states", states(items), []model.State{model.Solved, model.Solved, model.Failed})
	h.Equal(t, "answer", items[1].Result.Answer, "CY")
	h.Equal(t, "code", items[2].Error.Code, "memory_limit")
}

func TestATimeoutFailsThatJobAlone(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--job-timeout", "1500ms")
	quick := strings.Replace(h.SlowGame, "000000000000000000", "", 1)
	batch := api.Finish(api.Submit("", "5\n"+h.SlowGame+quick+"6 misere\n"))
	h.Equal(t, "states",
		states(api.Items(batch.ID)), []model.State{model.Solved, model.Failed, model.Solved, model.Solved})
	h.Equal(t, "the batch", batch.State, model.BatchDone)
	failed := job(api, h.SlowGame)
	h.Equal(t, "the job: state", failed.State, "failed")
	h.Equal(t, "the job: code", failed.Error.Code, "time_limit")
	h.Equal(t, "submitted again", h.Decode[model.Job](api.Post("/v1/jobs", h.SlowGame), 202).Error == nil, true)
	h.Equal(t, "retried",
		h.Decode[model.Batch](api.Post("/v1/batches/"+batch.ID+"/retry", ""), 200).Counts,
		model.Counts{Total: 4, Pending: 1, Solved: 3})
}

func TestCancelStopsASolveUnderWay(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--concurrency", "1")
	slow := api.Submit("", h.SlowGame+"5\n")
	h.Eventually(t, "the quick game is solved, and the slow one runs", func() bool {
		return api.Batch(slow.ID).Counts.Solved == 1 && api.Status().Workers[0].ReservedBytes > 0
	})
	h.Contains(t, api.Cairn("cancel", slow.ID).Expect(t, 0).Stdout, "cancelled: 1 of 2 solved, 1 cancelled")
	api.Verify(api.Submit("", board), []string{"6 3"})
}
