package bench

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	h "cairn/test/harness"
)

// releasedCommit is the last release, which the benchmarks measure beside this commit.
const releasedCommit = "e0e9d9a"

// releasedBin returns the folder of the released programs, which it builds once, from the git history.
var releasedBin = sync.OnceValue(func() string {
	dir := filepath.Join(filepath.Dir(h.Bin()), "released")
	h.Check(os.Mkdir(dir, 0o700))
	script := `git archive "$1" | tar -x -C "$2" && make -C "$2" build VERSION=released`
	build := exec.CommandContext(context.Background(), "sh", "-c", script, "sh", releasedCommit, dir)
	build.Dir = h.Root()
	if out := h.Run(build); out.Status != 0 {
		panic("could not build the released commit: " + out.Stderr)
	}
	return filepath.Join(dir, "bin")
})

// released returns a cluster with the released programs in place of this commit's.
func released(c *h.Cluster) *h.Cluster {
	return c.Using(func(program string) string { return filepath.Join(releasedBin(), program) })
}
