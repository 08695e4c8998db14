package bench

import (
	"testing"

	"path/filepath"
	"sync"

	h "cairn/test/harness"
)

// releasedCommit is the last release, which the benchmarks measure beside this commit.
const releasedCommit = "e0e9d9a"

// releasedBin returns the folder of the released programs, which it builds once, from the git history.
var releasedBin = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(h.SharedDir(), "released")
	script := `mkdir "$2" && git archive "$1" | tar -x -C "$2" && make -C "$2" build VERSION=released`
	return filepath.Join(dir, "bin"), h.RunIn(h.Root(), "sh", "-c", script, "sh", releasedCommit, dir)
})

// released returns a cluster with the released programs in place of this commit's.
func released(t testing.TB, c *h.Cluster) *h.Cluster {
	t.Helper()
	bin := h.Must(releasedBin())(t)
	return c.Using(func(program string) string { return filepath.Join(bin, program) })
}
