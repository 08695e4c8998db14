package toy

import (
	"strings"
	"syscall"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestAToyGameGoesThroughSubmitWorkHistoryAndExport(t *testing.T) {
	t.Parallel()
	c := knowing(t, h.New(t), 2)
	api := c.API()
	c.Worker()
	file := h.WriteFile(t, "mixed.txt", "Heaps=7\n5\nheaps=many\nheaps=4\n")
	for _, command := range []string{"submit", "solve"} {
		out := api.Cairn(command, file, "--format", "text").Expect(t, 1)
		h.Equal(t, command, out.Stdout, "first\nSK\nERROR\nsecond\n")
		h.Contains(t, out.Stderr, "mixed.txt:3:7: unexpected character 'm'")
	}

	job := api.Post("/v1/jobs?wait=60s", "heaps=7").Expect(200)
	h.Contains(t, job.Body, `"game":"coins"`, `"input":{"heaps":["7"],`, `"cached":true`)
	h.Contains(t, job.Body, `"result":{"answer":"first","winners":[1],"turns":7}`)
	h.Equal(t, "its text", api.Get(job.Header.Get("Location")+"/input").Body, "heaps=7\n")
	stats := api.Get("/v1/stats?game=coins&misere=false").Body
	h.Equal(t, "stats", stats, `{"results":2,"wins":{"1":1,"2":1},"ties":0}`+"\n")
	h.Contains(t, api.Cairn("results", "--game", "coins", "--winner", "2").Expect(t, 0).Stdout, "4 coins", "second")
	csv := api.Get("/v1/results?game=coins&format=csv").Body
	h.Contains(t, csv, ",first_losses,coins,turns\n", ",coins,first,1,", ",7,7\n")
	h.Contains(t, api.Get("/openapi.json").Body, `"turns"`)
}

func TestABuildThatLacksAGameLeavesItAloneAndStillShowsIt(t *testing.T) {
	t.Parallel()
	plain := h.New(t)
	toy := knowing(t, plain, 2)
	api := toy.API()
	plain.Worker()
	batch := api.Submit("", "heaps=3\n5\n")
	h.Eventually(t, "the known game is solved", func() bool { return api.Batch(batch.ID).Counts.Solved == 1 })
	h.Contains(t, model.Text(api.Batch(batch.ID).WaitingFor), "1 game needs a newer worker")
	h.Equal(t, "leases that it has had", plain.Count(`SELECT lease_generation FROM slices WHERE state = 'pending'`), 0)
	toy.Worker()
	api.Verify(batch, []string{"first", "SK"})
	older := plain.API()
	h.Contains(t, older.Get("/v1/results").Body, `"input":{"heaps":["3"],`, `"turns":3`)
	h.Contains(t, older.Cairn("results").Expect(t, 0).Stdout, "coins", "first")
}

func TestAnOlderSolverLeavesAResolveToANewerOne(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	older, newer := knowing(t, c, 1), knowing(t, c, 2)
	older.Worker()
	h.Contains(t, older.API().Post("/v1/jobs?wait=60s", "heaps=3").Body, `"turns":5`, `"solver_version":1`)

	api := newer.API()
	batch := api.Submit("", "heaps=3")
	h.Contains(t, api.Post("/v1/jobs?wait=5s", "heaps=3").Expect(202).Body, `"turns":5`, "needs a newer worker")
	h.Equal(t, "the batch", api.Batch(batch.ID).Counts, model.Counts{Total: 1, Pending: 1})
	newer.Worker()
	api.Verify(batch, []string{"first"})
	h.Contains(t, api.Post("/v1/jobs", "heaps=3").Body, `"turns":3`, `"solver_version":2`)
}

func TestASolverThatPanicsFailsItsGameAlone(t *testing.T) {
	t.Parallel()
	c := knowing(t, h.New(t), 2)
	api, worker := c.API(), c.Worker()
	items := api.Items(api.Finish(api.Submit("", "heaps=12\nheaps=13\nheaps=14\n")).ID)
	h.Equal(t, "outcomes: state", items[0].State, "solved")
	h.Equal(t, "outcomes: code", items[1].Error.Code, "internal")
	h.Equal(t, "outcomes: state", items[2].State, "solved")
	h.Equal(t, "exit status", worker.Stop(syscall.SIGTERM), 0)
	h.Equal(t, "failures logged", strings.Count(worker.Log(), `"level":"WARN","msg":"a game failed"`), 1)
	h.Contains(t, worker.Log(), items[1].Hash, "panic: unlucky")
}

func TestANewerSolverStartsAPendingSweepAgain(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	older := knowing(t, c, 1)
	api := older.API()
	sweep := api.Ask("rules?max_move=12", "")
	// The older solver gets as far as the first 1,000 rows.
	h.Exec(t, c.DatabaseURL, `
		WITH whole AS (DELETE FROM slices RETURNING *)
		INSERT INTO slices (batch_id, first_index, last_index, size, state, class, needs, length, retry_at)
		SELECT DISTINCT batch_id, first, last, last - first + 1, state, class, needs, length, due::timestamptz
		FROM whole, (VALUES (0, 999, NULL), (1000, 4094, 'infinity')) AS part (first, last, due)`)
	worker := older.Worker()
	h.Eventually(t, "those are solved", func() bool { return api.Sweep(sweep.ID).Counts.Solved == 1000 })
	worker.Stop(syscall.SIGTERM)
	h.Exec(t, c.DatabaseURL, `UPDATE slices SET retry_at = NULL`)

	newer := knowing(t, c, 2).Worker("--listen", "127.0.0.1:0")
	h.Equal(t, "counts", api.FinishSweep(sweep).Counts, model.RowCounts{Total: 4095, Solved: 4095})
	h.Equal(t, "rows", strings.Count(api.Rows(sweep.ID), "\n"), 4095)
	metrics := h.At(t, newer.Await(`"worker listening","url":"([^"]+)"`))
	h.Eventually(t, "the newer solver has counted them all", func() bool {
		return strings.Contains(metrics.Get("/metrics").Body, "cairn_sweep_rows_total 4095")
	})
}
