package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"cairn/client"
	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
	h "cairn/test/harness"
)

// BenchmarkResume times cairn submit from its start until a million games are stored and solved.
func BenchmarkResume(b *testing.B) {
	const games = 1_000_000
	row := newTable(b, "Resuming a million 16x16 boards that broke off at 80%",
		"Files\tItems kept\tSent anew\tResumed\tRatio\tBytes sent again")
	boards := make([]string, games)
	for i := range boards {
		boards[i] = squareBoard(i)
	}
	for _, files := range []int{100, 1} {
		dir := b.TempDir()
		size := 0
		for i, file := range slices.Collect(slices.Chunk(boards, games/files)) {
			text := strings.Join(file, "")
			size += len(text)
			h.Check(b, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".in")), []byte(text), 0o600))
		}
		submit := func(api *h.API, flags ...string) time.Duration {
			return timed(func() {
				id := api.Cairn(append([]string{"submit", dir, "--detach"}, flags...)...).Expect(b, 0).Stdout
				h.Equal(b, "solved", api.Finish(model.Batch{ID: strings.TrimSpace(id)}).Counts.Solved, games)
			})
		}
		api, _ := h.Running(b).Proxied()
		anew := submit(api)

		api, proxy := h.Running(b).Proxied()
		broken := breakUpload(b, api, proxy, dir, size*8/10)
		before := proxy.Sent.Load()
		resumed := submit(api, "--resume", broken.ID)
		row("%d\t%d\t%.1f s\t%.1f s\t%.2f\t%.0f%%", files, broken.Counts.Total, anew.Seconds(), resumed.Seconds(),
			resumed.Seconds()/anew.Seconds(), 100*float64(proxy.Sent.Load()-before)/float64(size))
	}
}

// breakUpload lets so many bytes of a folder arrive, and returns the batch once it is aborted.
func breakUpload(b *testing.B, api *h.API, proxy *h.Proxy, dir string, bytes int) model.Batch {
	silenced := proxy.SilenceAfterBytes(bytes)
	submit := h.Start(b, api.Command("submit", dir, "--detach"))
	h.Eventually(b, "the upload breaks", silenced)
	submit.Stop(syscall.SIGINT)
	batch := model.Batch{ID: submit.Await(`--resume (\w+)`)}
	// The proxy still holds some of those bytes.
	h.Eventually(b, "the batch stops growing", func() bool {
		before := batch.Counts.Total
		time.Sleep(time.Second)
		batch = api.Batch(batch.ID)
		return batch.Counts.Total == before
	})
	proxy.Cut()
	return api.Finish(batch)
}

func BenchmarkWire(b *testing.B) {
	row := newTable(b, "Bytes on the wire, in both directions", "Upload\tFile\tWire\tRatio")
	direct := h.Running(b)
	api, proxy := direct.Proxied()
	measure := func(name string, size int, upload func()) {
		before := proxy.Sent.Load() + proxy.Answered.Load()
		upload()
		wire := proxy.Sent.Load() + proxy.Answered.Load() - before
		row("%s\t%d\t%d\t%.5f", name, size, wire, float64(wire)/float64(size))
	}

	board := string(shapes.New("scatter", 10_000, 10_000, 1).Text())
	path := h.WriteFile(b, "large.in", board)
	direct.Cairn("submit", path).Expect(b, 0)
	measure("A known board, with its answer", len(board), func() { api.Cairn("submit", path).Expect(b, 0) })

	boards := strings.Join(manyGames(squareBoard), "")
	remote := client.New(api.URL, "")
	remote.Compress = true // as for another machine
	measure("16x16 boards, compressed", len(boards), func() {
		h.Must(remote.Submit(b.Context(), client.BatchOptions{}, client.Text("boards.in", boards)))(b)
	})
}
