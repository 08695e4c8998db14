package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	h "cairn/test/harness"
)

// guideProgram returns the program in a language that the guide for engineers shows.
func guideProgram(language string) string {
	_, rest, _ := strings.Cut(read(h.Root(), "docs", "clients.md"), "```"+language+"\n")
	program, _, _ := strings.Cut(rest, "```")
	return program
}

func TestTheGuidesGoProgramBuildsOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.GuardedAPI()
	c.Worker()
	dir := folder(t, "main.go", guideProgram("go"))
	script := exec.CommandContext(t.Context(), "sh", "-ec", manualBlock(t, "clients.md", "go mod init"))
	script.Dir = dir
	// Building Cairn has fetched all that the client needs.
	script.Env = append(script.Environ(), "GOPROXY=off", "GOSUMDB=off", "CHECKOUT="+h.Root(),
		"CAIRN_URL="+api.URL, "CAIRN_KEY="+c.NewKey("grader", "submit"))
	answer := api.Cairn("solve", filepath.Join(h.Root(), "examples/boards/duel.in")).Expect(t, 0).Stdout
	h.Equal(t, "output", h.Run(t, script).Expect(t, 0).Stdout, "0 ["+strings.TrimSpace(answer)+"]\n")
	h.Contains(t, read(dir, "go.mod"), "require cairn v0.0.0", "replace cairn => ")
	if modules := read(dir, "go.sum"); strings.Contains(modules, "pgx") || strings.Contains(modules, "redis") {
		t.Errorf("the program depends on a server's modules:\n%s", modules)
	}
}

func TestTheGuidesPythonClientRidesOutABreak(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.GuardedAPI().As(c.NewKey("grader", "submit"))
	c.Worker()
	proxied, proxy := api.Proxied()
	const boards = 3000
	dir := folder(t, "cairn.py", guideProgram("python"), "games.in", h.Boards(boards, 16, 1)+broken)
	silenced := proxy.SilenceAfterBytes(100_000)
	python := exec.CommandContext(t.Context(), "python3", "cairn.py", "games.in")
	python.Dir = dir
	python.Env = append(python.Environ(), "no_proxy=*", "CAIRN_URL="+proxied.URL, "CAIRN_KEY="+api.Key)
	running := h.Start(t, python)
	h.Eventually(t, "the upload breaks", silenced)
	proxy.Cut()
	h.Equal(t, "exit status", running.State().ExitCode(), 0)
	lines := strings.Split(strings.TrimSpace(running.Log()), "\n")
	h.Equal(t, "lines", len(lines), boards+1)
	h.Equal(t, "the last two", lines[boards-1:], []string{"2999 " + h.Answers(boards, 16, 1)[boards-1], "3000 invalid"})
	h.Equal(t, "batches", c.Count("SELECT count(*) FROM cairn_batches"), 1)
}
