package e2e

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// shellSolver returns the flag of a solver named sh, whose inputs are shell scripts. So each can end in its own way.
func shellSolver(t *testing.T) string { return "--solver=sh=" + h.Script(t, "exec sh") }

// solveWith returns the finished job of one input.
func solveWith(api *h.API, solver, input string, headers ...string) model.Submitted {
	return h.Decode[model.Submitted](api.Post("/v1/jobs?wait=60s&solver="+solver, input, headers...), 200)
}

func TestOwnSolverGetsTheBytesAsTheyWereSent(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	unknown := api.Post("/v1/jobs?solver=sum", "1").Refused(422, model.InvalidParameter)
	h.Contains(t, unknown.Detail, "--solver NAME=PATH")
	c.Worker("--solver", "sum="+h.Script(t, "cksum"))
	misspelt := api.Post("/v1/jobs?solver=sun", "1").Refused(422, model.InvalidParameter)
	h.Contains(t, misspelt.Detail, "known ones are sum")
	for _, query := range []string{"solver=", "solver=Sum", "lines=true", "solver=sum&lines", "solver=sum&moves=1,2"} {
		api.Post("/v1/batches?"+query, "1").Refused(422, model.InvalidParameter)
	}

	piece := make([]byte, 1<<20-len("solver=sum\n"))
	h.Must(rand.NewChaCha8([32]byte{}).Read(piece))(t)
	inputs := []string{
		"", board, "\x00\xff\r\n", gzipped(t, board), `"5"`, "\x1f\x8b broken",
		// What follows a full piece may look like one of the store's own marks.
		string(piece), string(piece) + "\x01\x02", string(piece) + "\x28\xb5\x2f\xfd",
	}
	for _, input := range inputs {
		job := solveWith(api, "sum", input, "Content-Type: application/json")
		cksum := exec.CommandContext(t.Context(), "cksum")
		cksum.Stdin = strings.NewReader(input)
		h.Equal(t, "answer", job.Result.Answer+"\n", h.Run(t, cksum).Stdout)
		h.Equal(t, "hash", job.Hash, hashOf("solver=sum\n"+input))
		h.Equal(t, "input", api.Get("/v1/jobs/"+job.Hash+"/input").Expect(200).Body == input, true)
		api.Get("/v1/jobs/"+job.Hash+"/board.png").Refused(404, model.NotFound)
	}
	h.Contains(t, api.Get("/v1/jobs/"+hashOf("solver=sum\n")).Body,
		`"game":"custom"`, `"input":{"solver":"sum","bytes":0}`, `"result":{"answer":"4294967295 0","winners":[]}`)
	h.Equal(t, "cached", solveWith(api, "sum", gzipped(t, board), "Content-Encoding: gzip").Cached, true)

	body, header := form(t, "a.txt", "x\r\n\ny", "empty.txt", "", "b.txt", "x\n")
	items := api.Items(api.Finish(api.Submit("?solver=sum&lines=true", body, header)).ID)
	var found []string
	for _, item := range items {
		found = append(found, *item.Name, item.Hash)
	}
	x, y := hashOf("solver=sum\nx\n"), hashOf("solver=sum\ny\n")
	h.Equal(t, "lines", found, []string{"a.txt", x, "a.txt#2", y, "b.txt", x})
	joined := api.Submit("?solver=sum&lines=true", "xy", "Content-Type: application/x-www-form-urlencoded")
	h.Contains(t, joined.Warnings[0].Message, "--data-binary")
}

func TestOwnSolverFailsOneInputAtATime(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux limits a program's memory while it runs")
	}
	c := h.New(t)
	api := c.API()
	c.Worker(shellSolver(t) + ":16MiB")
	mended := filepath.Join(t.TempDir(), "mended")
	cases := []struct {
		input string
		code  model.Code
		text  string
	}{
		{`printf 'a\n\nb\n\n'`, "", "a\n\nb\n"},
		{`true`, "", ""},
		{`ls -A; env | grep -c CAIRN_; touch litter`, "", "0"},
		{`ls -A; touch litter`, "", ""},
		{`echo 1; seq 9999 >&2; exit 3`, model.SolverError, "status 3: "},
		{`kill -KILL $$`, model.SolverError, "signal 9"},
		{`printf '\377'`, model.SolverError, "not UTF-8"},
		{`printf 'a\0'`, model.SolverError, "NUL"},
		{`yes`, model.SolverError, "limit of 1 MiB"},
		{`head -c 40000000 /dev/zero | tr '\0' x | (held=$(cat); sleep 600)`, model.MemoryLimit, "16 MiB"},
		{`cat ` + mended, model.SolverError, "status 1: cat"},
	}
	var lines strings.Builder
	for _, each := range cases {
		lines.WriteString(each.input + "\n")
	}
	batch := api.Finish(api.Submit("?solver=sh&lines=true", lines.String()))
	for i, item := range api.Items(batch.ID) {
		switch want := cases[i]; {
		case want.code == "" && item.Result != nil:
			h.Equal(t, want.input, item.Result.Answer, want.text)
		case want.code != "" && item.Error != nil:
			h.Equal(t, want.input, item.Error.Code, want.code)
			h.Contains(t, item.Error.Message, want.text)
		default:
			t.Errorf("%s: got %+v, %v", want.input, item.Result, item.Error)
		}
	}
	h.Check(t, os.WriteFile(mended, []byte("fine\n"), 0o600))
	api.Post("/v1/batches/"+batch.ID+"/retry", "").Expect(200)
	h.Equal(t, "solved by the retry", api.Finish(batch).Counts.Solved, batch.Counts.Solved+1)
}

func TestOwnSolverThatHangsHoldsUpNoOtherInput(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	worker := c.Worker(shellSolver(t), "--concurrency", "2", "--memory", "1GiB", "--drain", "10ms")
	batch := api.Submit("?solver=sh&lines=true", "exec sleep 600\necho 1\necho 2\n")
	h.Eventually(t, "the others are solved", func() bool { return api.Batch(batch.ID).Counts.Solved == 2 })
	worker.Stop(syscall.SIGTERM)
	c.Worker(shellSolver(t), "--job-timeout", "500ms")
	h.Equal(t, "code", api.Items(api.Finish(batch).ID)[0].Error.Code, model.TimeLimit)
}

func TestOwnSolverIsOneFileUnderOneName(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker()
	path := h.Script(t, "echo old")
	worker := c.Worker("--solver", "own="+path+":20MiB")
	h.Check(t, os.WriteFile(path, []byte("#!/bin/sh\necho new\n"), 0o700))
	h.Equal(t, "answer", solveWith(api, "own", "1").Result.Answer, "old")
	refusal := h.Run(t, c.Command("cairn-worker", "--solver", "own="+path)).Expect(t, 2)
	h.Contains(t, refusal.Stderr, "take a new name")

	solvers := func() model.Solver { return h.Decode[model.Page[model.Solver]](api.Get("/v1/solvers"), 200).Data[0] }
	h.Equal(t, "hash", solvers().SHA256, hashOf("#!/bin/sh\necho old\n"))
	h.Equal(t, "workers", len(solvers().Workers), 1)
	worker.Stop(syscall.SIGTERM)
	h.Equal(t, "workers", len(solvers().Workers), 0)
	batch := api.Submit("?solver=own", "2")
	h.Contains(t, model.Text(batch.WaitingFor), "1 input needs a worker with the solver own")

	c.Worker("--solver", "own="+h.Script(t, "echo old")+":1GiB")
	api.Verify(batch, []string{"old"})
	h.Equal(t, "memory", solvers().MemoryBytes, 20<<20)
}

func TestOwnSolverEndsWithACancelAndWithItsWorker(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("this needs /proc")
	}
	c := h.New(t)
	api := c.API()
	flag := shellSolver(t)
	for name, end := range map[string]func(*h.Process, model.Batch){
		"cancel": func(_ *h.Process, b model.Batch) { api.Post("/v1/batches/"+b.ID+"/cancel", "").Expect(200) },
		"stop":   func(worker *h.Process, _ model.Batch) { worker.Stop(syscall.SIGTERM) },
		"kill":   func(worker *h.Process, _ model.Batch) { worker.Kill() },
	} {
		worker := c.Worker(flag, "--drain", "10ms")
		pidFile := filepath.Join(t.TempDir(), "pid")
		script := "sleep 1; sleep 600 & echo $! > " + pidFile + "; wait"
		if name == "kill" { // Only the program itself dies with its worker.
			script = "sleep 1; echo $$ > " + pidFile + "; exec sleep 600"
		}
		batch := api.Submit("?solver=sh", script)
		h.Eventually(t, "the program runs", func() bool { return strings.HasSuffix(read(pidFile), "\n") })
		end(worker, batch)
		h.Eventually(t, "the program has ended after a "+name, func() bool {
			stat := read("/proc", strings.TrimSpace(read(pidFile)), "stat")
			return stat == "missing" || strings.Contains(stat, ") Z ")
		})
		h.Equal(t, "failed", api.Batch(batch.ID).Counts.Failed, 0)
		api.Post("/v1/batches/"+batch.ID+"/cancel", "").Expect(200)
		worker.Kill()
	}
}

func TestOwnSolverThatIsSlowIsSeldomStartedTwice(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	starts := filepath.Join(t.TempDir(), "starts")
	c.Worker("--solver=slow="+h.Script(t, "echo >> "+starts+"; sleep 0.3; cat")+":16MiB", "--concurrency", "4")
	var answers []string
	for i := range 30 {
		answers = append(answers, fmt.Sprint(i))
	}
	api.Verify(api.Submit("?solver=slow&lines=true", strings.Join(answers, "\n")), answers)
	if count := len(read(starts)); count >= 2*len(answers)-5 {
		t.Errorf("%d inputs took %d starts", len(answers), count)
	}
}

func TestOwnSolverInTheHistory(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker(shellSolver(t), "--solver", "cat="+h.Script(t, "cat"))
	api.Post("/v1/jobs?wait=60s", board).Expect(200)
	api.Verify(api.Submit("?solver=cat&lines=true&label=own", "=1+1\nb\n"), []string{"=1+1", "b"})
	var inputs, answers []string
	for _, letter := range "xyz" {
		inputs = append(inputs, fmt.Sprintf(`head -c 1048576 /dev/zero | tr '\0' %c; echo`, letter))
		answers = append(answers, strings.Repeat(string(letter), 1<<20))
	}
	large := api.Verify(api.Submit("?solver=sh&lines=true", strings.Join(inputs, "\n")), answers)
	for _, path := range []string{"/v1/batches/" + large.ID + "/items", "/v1/results", "/v1/items"} {
		page := h.Decode[model.Page[model.Job]](api.Get(path), 200)
		h.Equal(t, "large answers on a page of "+path, len(page.Data), 1)
		h.Equal(t, "more follow", page.Next != nil, true)
	}
	for query, want := range map[string]int64{
		"game=custom": 5, "solver=cat": 2, "solver=sh": 3, "solver=none": 0, "solver=cat&label=own": 2,
		"solver=sh&label=own": 0, "game=custom&tie=true": 0, "game=custom&winner=1": 0,
	} {
		stats := h.Decode[model.Stats](api.Get("/v1/stats?"+query), 200)
		h.Equal(t, "stats of "+query, stats.Totals, model.Totals{Results: want})
		results := h.Lines[model.Job](t, api.Get("/v1/results?format=ndjson&"+query).Body)
		h.Equal(t, "results of "+query, int64(len(results)), want)
	}
	h.Contains(t, api.Get("/v1/results?solver=cat&format=csv").Body, ",solver,bytes\n", ",custom,'=1+1,", ",cat,5\n")
	h.Equal(t, "rows of the view", c.Count(
		`SELECT count(*) FROM cairn_results WHERE input ->> 'solver' = 'cat' AND answer = 'b' AND winners = '{}'`), 1)
	api.Do("DELETE", "/v1/batches/"+large.ID+"?results=true", "").Expect(204)
	h.Eventually(t, "the results have gone", func() bool {
		return h.Decode[model.Stats](api.Get("/v1/stats?game=custom"), 200).Results == 2
	})
}

func TestOwnSolverUploadGoesOnAfterABreak(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--solver", "cat="+h.Script(t, "cat"))
	const query, key = "?solver=cat&lines=true", "Idempotency-Key: once"
	body, pipe := io.Pipe()
	var sending sync.WaitGroup
	sending.Go(func() { _, _ = api.Try("POST", "/v1/batches"+query, body, key) }) // It is about to be broken.
	h.Must(pipe.Write([]byte("one\ntwo\nthr")))(t)
	var first model.Batch
	h.Eventually(t, "the whole lines are stored", func() bool {
		if batches := h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data; len(batches) > 0 {
			first = batches[0]
		}
		return first.Counts.Total == 2
	})
	pipe.CloseWithError(io.ErrUnexpectedEOF)
	sending.Wait()
	h.Eventually(t, "the upload is aborted", func() bool { return api.Batch(first.ID).State == model.BatchAborted })

	again := api.Submit(query, gzipped(t, "one\ntwo\nthree\n"), key, "Content-Encoding: gzip")
	h.Equal(t, "batch", again.ID, first.ID)
	api.Verify(again, []string{"one", "two", "three"})
}
