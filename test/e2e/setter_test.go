package e2e

import (
	"archive/zip"
	"bytes"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
	h "cairn/test/harness"
)

type runner func(dir string, args ...string) h.Output

// alike runs a test with cairn solve and with cairn submit.
func alike(t *testing.T, test func(*testing.T, runner)) {
	t.Parallel()
	api := h.Running(t)
	for _, command := range []string{"solve", "submit"} {
		t.Run(command, func(t *testing.T) {
			test(t, func(dir string, args ...string) h.Output {
				cmd := api.Command(append([]string{command, "--format", "text"}, args...)...)
				cmd.Dir = dir
				cmd.Stdin = strings.NewReader("4\n")
				return h.Run(t, cmd)
			})
		})
	}
}

func zipped(t testing.TB, files ...string) string {
	t.Helper()
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for i := 0; i < len(files); i += 2 {
		h.Must(h.Must(w.Create(files[i]))(t).Write([]byte(files[i+1])))(t)
	}
	h.Check(t, w.Close())
	return buffer.String()
}

func TestEveryBadFileIsReportedAndTheGoodOnesSolved(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t,
			"t/10.in", tied,
			"t/2.in.gz", gzipped(t, board),
			"t/3.in", broken,
			"t/4.in.gz", gzipped(t, "5\n6\n7\n")[:len(gzipped(t, "5\n6\n7\n"))-2],
			"t/한글, 1.in", "Input\n5\n",
			"t/2.out", "x",
			"t/.hidden", "x",
			"t/README", "x",
			"t/output1.txt", "x",
			"t/__MACOSX/a", "x",
			"t/z.zip", zipped(t, "10", "6", "9", "7", "a.pdf", "x"),
		)
		out := run(dir, "t", "absent", "-").Expect(t, 1)
		h.Equal(t, "answers", out.Stdout, "6 3\nERROR\nERROR\n2 2\nSK\nCY\nSK\nERROR\nCY\n")
		h.Contains(t, out.Stderr, "passed over 6 files", "t/3.in:4:2: unexpected character 'x' (U+0078)",
			"t/4.in.gz:1:1: cannot read", "absent:1:1: cannot read", `t/한글, 1.in:1: warning: skipped the title "Input"`,
			"moves 1,3 and normal play")
		out = run(dir, "t/__MACOSX/..//../t/z.zip", "--misere", "--moves", "2").Expect(t, 0)
		h.Contains(t, out.Stderr, "moves 2 and misere play")
		h.Contains(t, run(folder(t, "1.out", "x"), ".").Expect(t, 1).Stderr, "found no input")
		for _, args := range [][]string{
			{"--moves", "0", "t"},
			{"--write", ".out", "-"},
			{"--force", "t"},
			{"--write", ".a", "--check", ".a", "t"},
		} {
			run(dir, args...).Expect(t, 2)
		}
	})
}

func TestWrite(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t, "1.in", board+tied, "2.in.gz", gzipped(t, "5"), "3", "6", "4.in", board+broken, "5.in", "5",
			"5.out", "CY\n", "6.in", "5", "6.txt", "6", "x.zip", zipped(t, "sub/1.in", board, "../../up.in", board))
		out := run(dir, ".", "--write", ".out").Expect(t, 1)
		h.Contains(t, out.Stderr, "4.out was not written", "5.out holds a different answer",
			"6.in: it and 6.txt would both", "leads out of", "wrote 4 answer files")
		for name, want := range map[string]string{
			"1.out":       "6 3\n2 2\n",
			"2.out":       "SK\n",
			"3.out":       "CY\n",
			"4.out":       "missing",
			"5.out":       "CY\n",
			"6.out":       "missing",
			"x/sub/1.out": "6 3\n",
			"../up.out":   "missing",
		} {
			h.Equal(t, name, read(dir, name), want)
		}
		run(dir, "5.in", "1.in", "./1.in", "--write", ".out", "--force").Expect(t, 0)
		h.Equal(t, "forced", read(dir, "5.out"), "SK\n")
		h.Contains(t, run(dir, "1.in", "--write", ".in", "--force").Expect(t, 1).Stderr, "is an input")
		h.Equal(t, "the input", read(dir, "1.in"), board+tied)

		nested := folder(t, "t/a/1.in", "5", "t/b/1.in", "6")
		run(nested, "t", "--write", "ans", "--answers", "key").Expect(t, 0)
		h.Equal(t, "in a folder", read(nested, "key/a/1.ans")+read(nested, "key/b/1.ans"), "SK\nCY\n")
		run(nested, "t", "--check", ".ans", "--answers", "key").Expect(t, 0)
	})
}

func TestCheck(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t, "1.in", board, "1.out", "\uFEFF6\r\n 3 ", "2.in", board, "2.out", "6 4", "3.in", board, "4.in",
			"5\n6\n", "4.out", "SK\nSK\n", "5.in", board, "5.out", "6 3 0", "6.in", board+tied, "6.out", "6\n2 2\n",
			"x.zip", zipped(t, "1.in", "5", "1.out", "SK", "2.in", "5", "2.out", "CY"))
		h.Contains(t,
			run(dir, ".", "--check", ".out").Expect(t, 1).Stderr,
			"2.out:1: player 2: file has 4, right is 3",
			"3.in: its answer file 3.out is missing",
			"4.out:2: game 2: file has SK, right is CY",
			"5.out:1: file has extra 0",
			"6.out:1: game 1: player 2: file has nothing, right is 3",
			"x.zip/2.out:1: file has CY, right is SK",
			"2 of 8 answer files right",
		)
		run(dir, "1.in", "--check", ".out").Expect(t, 0)
	})
}

func TestSolveOffline(t *testing.T) {
	t.Parallel()
	dir := folder(t, "a.in", board, "wide.in", string(shapes.New("open", 1, 1_000_000, 1).Text()), "slow.in",
		h.SlowGame)
	solve := func(args ...string) h.Output {
		cmd := h.Command(t, "cairn", append([]string{"solve"}, args...)...)
		cmd.Dir = dir
		cmd.Stdin = strings.NewReader(`{"stones":5} ` + boardJSON + ` {"stones":6}`)
		return h.Run(t, cmd)
	}
	h.Equal(t, "standard input", solve().Expect(t, 0).Stdout, "SK\n6 3\nCY\n")
	item := h.Lines[model.Item](t, solve("--format", "ndjson").Stdout)[1]
	h.Equal(t, "item: index", item.Index, 1)
	h.Equal(t, "item: hash", item.Hash, hashOf(board))
	h.Equal(t, "item: state", item.State, "solved")
	h.Equal(t, "item: territories", model.ResultOf[model.BoardResult](item.Job).Territories, []int64{6, 3})
	out := solve("wide.in", "slow.in", "a.in", "--memory", "32MiB", "--job-timeout", "100ms").Expect(t, 1)
	h.Equal(t, "answers", out.Stdout, "ERROR\nERROR\n6 3\n")
	h.Contains(t, out.Stderr, "wide.in: memory_limit: a 1x1000000 board needs", "slow.in: time_limit")
	solve("a.in", "--png", "a.png").Expect(t, 0)
	h.Must(png.Decode(strings.NewReader(read(dir, "a.png"))))(t)
}

func TestShowWatchAndTheOtherClientCommands(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	dir := folder(t, "a.in", board, "b.in", "1e12 moves=1,3,4", "\x1b[2J.in", "4")
	h.Contains(t, api.Cairn("show", filepath.Join(dir, "a.in")).Expect(t, 0).Stdout, "6 3")
	api.Cairn("show", hashOf(board)).Expect(t, 3) // Showing a file stores nothing.
	id := strings.TrimSpace(api.Cairn("submit", dir, "--detach", "--name", "시험").Expect(t, 0).Stdout)
	h.Contains(t, api.Cairn("watch", id).Expect(t, 0).Stdout, "done: 3 of 3 solved")
	h.Contains(t, api.Cairn("batches").Stdout, id, "시험")
	h.Contains(t, api.Cairn("items", id).Stdout, `\x1b[2J.in`)
	h.Contains(t, api.Cairn("show", filepath.Join(dir, "a.in")).Expect(t, 0).Stdout, "6 3", "1*1 1\n1 1 2\n1 2 2*\n")
	h.Contains(t, api.Cairn("show", filepath.Join(dir, "b.in")).Stdout, "winning moves: 1;", "period 7")
	api.Cairn("show", hashOf(board)[:6], "--png", filepath.Join(dir, "a.png")).Expect(t, 0)
	h.Equal(t, "the picture is the API's",
		read(dir, "a.png") == api.Get("/v1/jobs/"+hashOf(board)+"/board.png").Body, true)
	api.Cairn("delete", id).Expect(t, 0)
	api.Cairn("retry", id).Expect(t, 3)
	api.Kill()
	h.Contains(t, api.Cairn("status").Expect(t, 3).Stderr, "cairn up")
}

func TestAPictureIsWrittenOverNothingButAPicture(t *testing.T) {
	t.Parallel()
	dir := folder(t, "a.in", board, "b.in", board, "empty", "", "old.PNG", "anything")
	run := func(line string) h.Output {
		cmd := h.Command(t, "cairn", strings.Fields(line)...)
		cmd.Dir = dir
		return h.Run(t, cmd)
	}
	for _, line := range []string{
		"solve a.in --png a.in",
		"solve --png a.in b.in",
		"show a.in --png a.in",
		"sweep map a.in --local --png a.in",
		"sweep show x --png a.in",
	} {
		h.Contains(t, run(line).Expect(t, 2).Stderr, "a.in exists and is no picture")
	}
	h.Equal(t, "the input", read(dir, "a.in"), board)
	for _, target := range []string{"empty", "old.PNG", "new", "new"} {
		run("solve a.in --png "+target).Expect(t, 0)
		h.Equal(t, target, read(dir, target)[:4], "\x89PNG")
	}
}
