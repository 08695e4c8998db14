package e2e

import (
	"archive/tar"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// sizesByName returns the size of each item's input, under the last part of its name.
func sizesByName(items []model.Item) map[string]int64 {
	sizes := map[string]int64{}
	for _, item := range items {
		sizes[filepath.Base(*item.Name)] = model.InputOf[model.CustomInput](item.Job).Bytes
	}
	return sizes
}

func TestOwnSolverTakesEveryFileAsItIs(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--solver", "sum="+h.Script(t, "cksum"))
	api.Post("/v1/jobs?wait=60s", board).Expect(200) // Its result must not stand in for the solver's.
	packed := gzipped(t, board)
	dir := folder(t, "1.in", board, "1.out", "6 3", "README.md", "", "2.gz", packed, "3.gz", "\x1f\x8b", "4.zip", "x",
		".hidden", "x")
	want := map[string]int64{
		"1.in": int64(len(board)), "1.out": 3, "README.md": 0, "2.gz": int64(len(packed)), "3.gz": 2, "4.zip": 1,
	}
	archive := filepath.Join(t.TempDir(), "all.tar")
	writer := tar.NewWriter(h.Must(os.Create(archive))(t))
	h.Check(t, writer.AddFS(os.DirFS(dir)))
	h.Check(t, writer.Close())

	submit := func(args ...string) []model.Item {
		out := api.Cairn(append([]string{"submit", "--solver", "sum", "--format", "ndjson"}, args...)...).Expect(t, 0)
		return h.Lines[model.Item](t, out.Stdout)
	}
	h.Equal(t, "a folder", sizesByName(submit(dir)), want)
	h.Equal(t, "an archive", sizesByName(submit(archive)), want)
	body, header := form(t, "all.tar", read(archive))
	h.Equal(t, "a test set", sizesByName(api.Items(api.Submit("?solver=sum&tests=true", body, header).ID)), want)
	h.Equal(t, "picked", sizesByName(submit(dir, "--inputs", "*.md")), map[string]int64{"README.md": 0})
}

func TestOwnSolverOnTheCommandLine(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	h.Contains(t, api.Cairn("solvers").Expect(t, 0).Stderr, "--solver NAME=PATH")
	c.Worker(shellSolver(t))
	h.Contains(t, api.Cairn("solvers").Expect(t, 0).Stdout, "sh", "64 MiB", api.Status().Workers[0].ID)
	h.Contains(t, api.Cairn("solvers", "--format", "csv").Expect(t, 0).Stdout, "name,sha256,", ",67108864,")

	const script = `printf 'a\033[2J\nb\n'`
	dir := folder(t, "lines.txt", script+"\r\n\r\nseq 1000\r\n", "blank.txt", "true")
	lines := filepath.Join(dir, "lines.txt")
	submit := func(args ...string) h.Output { return api.Cairn(append([]string{"submit", "--solver=sh"}, args...)...) }
	h.Contains(t, submit("--lines", lines, "--format", "text").Expect(t, 0).Stdout, "a\x1b[2J\nb\n1\n2\n")
	h.Contains(t, submit("--lines", lines).Expect(t, 0).Stdout, `a\x1b[2J\nb`, "lines.txt#2", "cached", "…")
	h.Contains(t, api.Cairn("show", hashOf("solver=sh\n"+script+"\n")).Expect(t, 0).Stdout, "a\\x1b[2J\n          b\n")
	h.Equal(t, "lines of results", strings.Count(api.Cairn("results", "--solver", "sh").Expect(t, 0).Stdout, "\n"), 3)

	submit("--lines", dir, "--write", ".out").Expect(t, 0)
	h.Equal(t, "an empty answer", read(dir, "blank.out"), "\n")
	h.Contains(t, submit("--lines", dir, "--check", ".out").Expect(t, 0).Stderr, "2 of 2 answer files right")

	h.Contains(t, submit(lines, "--misere").Expect(t, 2).Stderr, "not for --solver")
	h.Contains(t, api.Cairn("submit", lines, "--lines").Expect(t, 2).Stderr, "--lines needs --solver")
	h.Contains(t, api.Cairn("submit", lines, "--solver", "other").Stderr, "the known ones are sh")
}

func TestOwnSolversFromAVariable(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	worker := c.Command("cairn-worker", "--memory", "256MiB")
	worker.Env = append(worker.Env, "CAIRN_SOLVER=a="+h.Script(t, "echo A")+":16MiB,b="+h.Script(t, "echo B"))
	h.Start(t, worker).Await("worker ready")
	h.Equal(t, "the first", solveWith(api, "a", "1").Result.Answer, "A")
	h.Equal(t, "the second", solveWith(api, "b", "1").Result.Answer, "B")
}

func TestOwnSolverOfTheGuide(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	up := func(path string) []string {
		return []string{"up", "--data", data, "--listen", "127.0.0.1:0", "--solver", "eight=" + path}
	}
	examples := filepath.Join(h.Root(), "examples")
	running := h.Start(t, h.Command(t, "cairn", up(filepath.Join(examples, "solvers", "eight.py"))...))
	api := h.At(t, running.Await(`up at (\S+)\n`))
	isOffered := func() bool { return strings.Contains(api.Get("/v1/solvers").Body, "eight") }
	h.Eventually(t, "the solver is offered", isOffered)

	h.Equal(t, "through a diagonal gap", solveWith(api, "eight", "2 3 2\n1 1\n1#2\n#.#\n").Result.Answer, "2 1")
	h.Equal(t, "at a huge speed", solveWith(api, "eight", "2 2 1\n1000000000\n1#\n#.\n").Result.Answer, "2")
	h.Contains(t, solveWith(api, "eight", "1 2 1\n1\n1\n").Error.Message, "status 1: not a board")
	answers := api.Cairn("submit", "--solver=eight", filepath.Join(examples, "boards", "duel.in"), "--format=text")
	h.Contains(t, read(h.Root(), "docs", "own-solver.md"), "duel.in\n    "+answers.Expect(t, 0).Stdout)
	running.Interrupt()

	changed := h.Run(t, h.Command(t, "cairn", up(h.Script(t, "echo 0"))...)).Expect(t, 2)
	h.Contains(t, changed.Stderr, "take a new name")
}
