//go:build faults

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	h "cairn/test/harness"
)

// submitThrough has cairn submit send some files, causes a fault in the middle of the upload, and checks the outcome.
func submitThrough(t *testing.T, api *h.API, fault func(proxy *h.Proxy)) {
	const files, boardsInFile = 10, 500
	dir := t.TempDir()
	var want []string
	size := 0
	for i := range uint64(files) {
		text := h.Boards(boardsInFile, 16, i)
		size += len(text)
		h.Check(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".in")), []byte(text), 0o600))
		want = append(want, h.Answers(boardsInFile, 16, i)...)
	}
	proxied, proxy := api.Proxied()
	silenced := proxy.SilenceAfterBytes(size / 2)
	var out h.Output
	var submitting sync.WaitGroup
	submitting.Go(func() { out = proxied.Cairn("submit", dir, "--format", "text") })
	h.Eventually(t, "the upload falls silent", silenced)
	h.Eventually(t, "some files are stored", func() bool { return newest(api).Counts.Total > 2*boardsInFile })
	fault(proxy)
	proxy.Cut()
	submitting.Wait()
	h.Equal(t, "answers", strings.Split(strings.TrimSpace(out.Expect(t, 0).Stdout), "\n"), want)
	h.Equal(t, "batches", api.Cluster.Count("SELECT count(*) FROM cairn_batches"), 1)
	h.Equal(t, "items", api.Cluster.Count("SELECT count(*) FROM cairn_items"), int64(len(want)))
}

func TestSubmitResumesAtAnotherAPIAfterAKill(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	other := api.Cluster.API()
	submitThrough(t, api, func(proxy *h.Proxy) {
		api.Kill()
		proxy.Redirect(strings.TrimPrefix(other.URL, "http://"))
	})
}

func TestSubmitResumesAfterPostgresIsKilled(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	api := c.API()
	c.Worker()
	submitThrough(t, api, func(proxy *h.Proxy) {
		c.Postgres.Signal(syscall.SIGQUIT) // it ends at once, as in a crash
		c.Postgres.Stop()
		proxy.Cut()
		api.Await("upload aborted")
		c.StartPostgres()
	})
}
