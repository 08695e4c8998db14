package e2e

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestAFileIsShownAsItsJobIs(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	for _, text := range []string{board, "10 moves=1,3,4\n"} {
		dir := folder(t, "a.in", text)
		file := filepath.Join(dir, "a.in")
		solvedHere := api.Cairn("show", file).Expect(t, 0).Stdout
		stored := h.Lines[model.Item](t, api.Cairn("submit", file, "--format", "ndjson").Expect(t, 0).Stdout)[0]
		h.Equal(t, text, solvedHere, api.Cairn("show", stored.Hash).Expect(t, 0).Stdout)
		if text != board {
			continue
		}
		for _, format := range []string{"text", "ndjson"} {
			for name, subject := range map[string]string{"file.png": file, "job.png": stored.Hash} {
				api.Cairn("show", subject, "--format", format, "--round", "1", "--png", filepath.Join(dir, name)).
					Expect(t, 0)
			}
			h.Equal(t, "the pictures are the same", read(dir, "file.png") == read(dir, "job.png"), true)
		}
	}
}

func TestAFileShowsTheStoredJobsAndSolvesTheRest(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	dir := folder(t, "known.in", board, "mixed.in", board+tied+board)
	api.Cairn("submit", filepath.Join(dir, "known.in")).Expect(t, 0)
	stored := api.Cairn("show", hashOf(board), "--format", "ndjson").Expect(t, 0).Stdout
	h.Contains(t, stored, `"created_at":"`, `"solved_at":"`)

	out := api.Cairn("show", filepath.Join(dir, "mixed.in"), "--format", "ndjson").Expect(t, 0)
	lines := slices.Collect(strings.Lines(out.Stdout))
	h.Equal(t, "the stored jobs", []string{lines[0], lines[2]}, []string{stored, stored})
	h.Contains(t, lines[1], hashOf(tied), `"answer":"2 2"`)
	h.Equal(t, "messages", out.Stderr, "")
}

func TestShowAsksAFailingServiceOnlyOnce(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer service.Close()
	out := cairnIn(t, folder(t, "two.in", board+tied), "show", "two.in", "--url", service.URL).Expect(t, 0)
	h.Contains(t, out.Stdout, "answer    6 3\n", "answer    2 2\n")
	h.Contains(t, out.Stderr, "warning: solving here")
	h.Equal(t, "requests", requests.Load(), 1)
}

func TestShowNeedsNoServerForAFile(t *testing.T) {
	t.Parallel()
	dir := folder(t, "a.in", board, "12", "4", "two.in", board+tied, "bad.in", "5\n5 moves=0\n6\n",
		"set/1.in", board, "set/2.in", "5", "cut.gz", gzipped(t, "5\n6\n7\n")[:25])
	show := func(line string) h.Output {
		cmd := h.Command(t, "cairn", append([]string{"show"}, strings.Fields(line)...)...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Env, "CAIRN_URL=http://127.0.0.1:"+h.FreePort(t))
		cmd.Stdin = strings.NewReader(tied)
		return h.Run(t, cmd)
	}
	h.Contains(t, show("a.in").Expect(t, 0).Stdout, hashOf(board), "answer    6 3\n", "1*1 1\n1 1 2\n1 2 2*\n")
	h.Equal(t, "messages", show("a.in").Stderr, "")
	h.Contains(t, show("a.in --round 0").Expect(t, 0).Stdout, "round 0, when the players hold 1 1\n\n1*. .\n")
	h.Contains(t, show("a.in --round 1").Expect(t, 0).Stdout, "hold 3 3\n\n1*1 .\n1 . 2\n. 2 2*\n")
	h.Contains(t, show("a.in --round 99").Expect(t, 0).Stdout, "after round 2, when the players hold 6 3\n")
	h.Contains(t, show("-").Expect(t, 0).Stdout, "1*1 2 2*\n")
	h.Contains(t, show("12 --moves 1,3,4").Expect(t, 0).Stdout, "4 stones, moves 1,3,4", "winning moves: 4;")
	h.Contains(t, show("set").Expect(t, 0).Stdout, "name      set/1.in\n", "2*\n\nname      set/2.in\n")

	var answers []string
	for _, job := range h.Lines[model.Job](t, show("two.in --format ndjson").Expect(t, 0).Stdout) {
		answers = append(answers, job.Result.Answer)
	}
	h.Equal(t, "several games", answers, []string{"6 3", "2 2"})

	out := show("bad.in").Expect(t, 1)
	h.Contains(t, out.Stderr, "bad.in:2:")
	h.Contains(t, out.Stdout, "5 stones", "6 stones")
	h.Contains(t, show("absent.in").Expect(t, 1).Stderr, "absent.in", "no such file")
	h.Equal(t, "games of a damaged file", show("cut.gz").Expect(t, 1).Stdout, "")
	h.Contains(t, show("set --png a.png").Expect(t, 2).Stderr, "several games")
	h.Contains(t, show("12 --png a.png").Expect(t, 1).Stderr, "no board")
	h.Equal(t, "a picture that was refused", read(dir, "a.png"), "missing")
}
