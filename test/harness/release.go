package harness

import (
	"os"
	"path/filepath"
	"sync"
)

// ReleasedCommit is the last release, whose programs must run beside this one's during an upgrade.
const ReleasedCommit = "a618116"

// releasedBin returns the folder of the released programs, which it builds once, from the git history.
var releasedBin = sync.OnceValue(func() string {
	dir := filepath.Join(shared.dir, "released")
	Check(os.Mkdir(dir, 0o700))
	mustRun(Root(), "git", "archive", "--output", dir+".tar", ReleasedCommit)
	mustRun(dir, "tar", "-xf", dir+".tar")
	mustRun(dir, "make", "build", "VERSION=released")
	return filepath.Join(dir, "bin")
})

// Released returns the cluster with the released programs in place of this commit's.
func (c *Cluster) Released() *Cluster {
	return c.Using(func(program string) string { return filepath.Join(releasedBin(), program) })
}

// Using returns the cluster with other programs, whose paths a function gives.
func (c *Cluster) Using(path func(program string) string) *Cluster {
	other := *c
	other.path = path
	return &other
}
