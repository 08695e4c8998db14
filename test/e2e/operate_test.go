package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
	h "cairn/test/harness"
)

func TestUpKeepsItsDataThroughCtrlCAndKill(t *testing.T) {
	t.Parallel()
	// Too long for a socket, under parents that only this user may enter.
	data := filepath.Join(t.TempDir(), strings.Repeat("긴 이름 ", 10), "data")
	up := func() (*h.Process, *h.API) {
		cmd := h.Command(t, "cairn", "up", "--data", data, "--listen", "127.0.0.1:0")
		cmd.Env = append(cmd.Env, "LANG=xx_XX.UTF-8") // a locale that is not installed
		p := h.Start(t, cmd)
		return p, h.At(t, p.Await(`up at (\S+)\n(?s:.*)Next`))
	}
	first, api := up()
	api.Verify(api.Submit("", board), []string{"6 3"})
	api.Submit("", board)
	h.Eventually(t, "/metrics counts the worker's items with the API's", func() bool {
		return strings.Contains(api.Get("/metrics").Body, `cairn_items_total{outcome="solved"} 2`+"\n")
	})
	h.Contains(t, api.Get("/metrics").Body, `cairn_solve_seconds_count{game="expansion"} 1`, "cairn_memory_cap_bytes")
	h.Contains(t, h.Run(t, h.Command(t, "cairn", "up", "--data", data, "--listen", "127.0.0.1:0")).Expect(t, 1).Stderr,
		"another cairn up")
	databaseURL := first.Await(`DATABASE_URL='(.*)'`)
	redisURL := first.Await(`REDIS_URL='(.*)'`)
	second := h.Start(t, h.Command(t, "cairn-worker", "--database-url", databaseURL, "--redis-url", redisURL))
	h.Eventually(t, "the second worker joins", func() bool { return len(api.Status().Workers) == 2 })
	second.Kill()
	for _, server := range []string{"postgres", "redis"} {
		h.Equal(t, "mode", h.Must(os.Stat(filepath.Join(data, server)))(t).Mode().Perm(), 0o700)
	}

	batch := api.Submit("", h.Boards(3000, 4, 1))
	first.Kill()
	revived, api := up()
	api.Verify(batch, h.Answers(3000, 4, 1))
	h.Equal(t, "exit status", revived.Stop(syscall.SIGINT), 0)
	h.Equal(t, "Postgres's pid file", read(data, "postgres/data/postmaster.pid"), "missing")
	last, api := up()
	h.Equal(t, "the first answer", job(api, board).Result.Answer, "6 3")
	h.Equal(t, "exit status", last.Stop(syscall.SIGTERM), 0)
}

func TestDoctorSaysHowToMendEachFault(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	h.Contains(t, c.Cairn("doctor").Expect(t, 1).Stdout, "run cairn migrate")
	h.Contains(t, h.Run(t, c.Command("cairn-worker", "--no-migrate")).Expect(t, 3).Stderr, "cairn migrate")
	c.Cairn("migrate").Expect(t, 0)
	c.RedisDo("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
	h.Contains(t, c.Cairn("doctor").Expect(t, 1).Stdout, "allkeys-lru", "noeviction", "start cairn-worker")
	c.Worker("--no-migrate").Await("may evict")
	c.RedisDo("CONFIG", "SET", "maxmemory-policy", "noeviction")
	c.Cairn("doctor").Expect(t, 0)
	c.Redis.Stop()
	h.Contains(t, c.Cairn("doctor", "--database-url", c.DatabaseURL+"/absent").Expect(t, 3).Stdout, "FAIL  Postgres",
		"FAIL  Redis")
}

func TestPruneRemovesOnlyWhatIsOldAndUnreferenced(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	c := api.Cluster
	large := string(shapes.New("open", 1100, 1000, 1).Text())
	old := api.Finish(api.Submit("", board+tied+large+broken))
	api.Post("/v1/jobs?wait=60s", "5").Expect(200)
	running := api.Submit("", h.SlowGame)
	c.Age("40 days")
	recent := api.Submit("", board)
	api.Post("/v1/jobs?wait=60s", "6").Expect(200)

	h.Contains(t, c.Cairn("prune", "--older-than", "30d", "--dry-run").Stdout, "would remove 1 batch and 3 jobs\n",
		"would free about ")
	api.Batch(old.ID)
	h.Equal(t, "prune", c.Cairn("prune", "--older-than", "30d").Expect(t, 0).Stdout, "removed 1 batch and 3 jobs\n")
	api.Get("/v1/batches/" + old.ID).Expect(404)
	api.Verify(recent, []string{"6 3"})
	h.Equal(t, "the running batch", api.Batch(running.ID).State, model.BatchRunning)
	h.Equal(t, "results", len(results(api, "").Data), 2)
	h.Eventually(t, "the blob is gone", func() bool { return c.Count(`SELECT count(*) FROM blob_pieces`) == 0 })
	api.Verify(api.Submit("", tied), []string{"2 2"})
}

func TestPruneBesideLiveTrafficLosesNoJob(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	text := h.Boards(200, 4, 1)
	answers := h.Answers(200, 4, 1)
	for range 8 {
		// The jobs are old and unreferenced, just as a new batch comes to refer to them.
		h.Exec(t, api.Cluster.DatabaseURL, `UPDATE jobs SET created_at = '2000-01-01';
			UPDATE results SET solved_at = '2000-01-01'`)
		prune := h.Start(t, api.Cluster.Command("cairn", "prune", "--older-than", "1d"))
		h.Eventually(t, "prune ends", func() bool {
			api.Do("DELETE", "/v1/batches/"+api.Verify(api.Submit("", text), answers).ID, "").Expect(204)
			return prune.Ended()
		})
		h.Equal(t, "exit status", prune.State().ExitCode(), 0)
	}
}

func TestVersionAndCompletion(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"cairn", "cairn-api", "cairn-worker"} {
		h.Contains(t, h.Run(t, h.Command(t, program, "--version")).Expect(t, 0).Stdout, program+" ")
		h.Contains(t, h.Run(t, h.Command(t, program, "--help")).Expect(t, 0).Stdout, "Print the version.\n")
		h.Run(t, h.Command(t, program, "--bogus")).Expect(t, 2)
	}
	for line, want := range map[string]string{
		"cairn su":                  "submit",
		"cairn keys r":              "revoke",
		"cairn submit --pr":         "--problem --priority",
		"cairn submit --priority h": "high",
	} {
		script := `eval "$(cairn completion bash)"; COMP_WORDS=(` + line + `)
			COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _cairn; echo "${COMPREPLY[@]}"`
		bash := exec.CommandContext(t.Context(), "bash", "-c", script)
		bash.Env = []string{"PATH=" + h.Bin(t), "GORACE=atexit_sleep_ms=0"}
		h.Equal(t, line, h.Run(t, bash).Stdout, want+"\n")
	}
}
