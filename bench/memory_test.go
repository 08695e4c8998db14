package bench

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func BenchmarkMemory(b *testing.B) {
	row := newTable(b, "Peak resident memory through the whole service", "work\t--memory\tworker\tAPI\tCLI\ttime")
	run := func(work, memory string, answers []string, files ...string) *h.API {
		c := h.New(b)
		api := c.API()
		worker := c.Worker("--memory", memory, "--concurrency", "8")
		cli := measure(b, api.Command(append([]string{"submit", "--format", "text"}, files...)...))
		h.Equal(b, work, cli.stdout, strings.Join(answers, "\n")+"\n")
		row("%s\t%s\t%s\t%s\t%s\t%.1f s", work, memory, mib(worker.PeakBytes()), mib(api.PeakBytes()), mib(cli.peak),
			cli.time.Seconds())
		return api
	}
	boards := func(side int, names ...string) (answers, files []string) {
		for _, name := range names {
			board := shape(name, side, side)
			answers = append(answers, h.Answer(board))
			files = append(files, writeFile(b, board.Text()))
		}
		return answers, files
	}

	huge := shape("scatter", 20_000, 20_000)
	text := huge.Text()
	api := run("20000x20000 scatter", "256MiB", []string{h.Answer(huge)}, writeFile(b, text))
	hash := fmt.Sprintf("%x", sha256.Sum256(text))
	h.Equal(b, "the stored input's hash",
		fmt.Sprintf("%x", sha256.Sum256([]byte(api.Get("/v1/jobs/"+hash+"/input").Body))), hash)

	answers, files := boards(8000, "crowded", "sprinkled", "fractal", "open", "maze", "scatter")
	run("six 8000x8000 at once", "256MiB", answers, files...)
	run("the same", "128MiB", answers, files...)
	run("the three ordinary ones", "64MiB", answers[3:], files[3:]...)
	answers, files = boards(2400, "open", "maze", "scatter", "rooms")
	answers = append(answers, h.Answers(100_000, side, 1)...)
	files = append(files, writeFile(b, []byte(h.Boards(100_000, side, 1))))
	run("four 2400x2400, and 100,000 16x16", "40MiB", answers, files...)

	// Stone games that fill a class hold the slots, while short work takes the largest slices that it can get.
	small := writeFile(b, []byte(h.Boards(100_000, 31, 1)+h.Boards(20, 1200, 1)))
	for i, memory := range []string{"40MiB", "64MiB", "128MiB", "256MiB"} {
		move := []int{16e6, 115e6, 380e6, 780e6}[i]
		c := h.New(b)
		api := c.API()
		worker := c.Worker("--memory", memory, "--concurrency", "8", "--job-timeout", "1m")
		api.Submit("", h.SlowGameUpTo(move))
		h.Eventually(b, "it runs", func() bool {
			return slices.ContainsFunc(api.Status().Running, func(r model.Running) bool { return r.Seconds > 5 })
		})
		cli := measure(b, api.Command("submit", "--format", "text", small))
		row("a full class, and short work beside it\t%s\t%s\t%s\t%s\t%.1f s", memory, mib(worker.PeakBytes()),
			mib(api.PeakBytes()), mib(cli.peak), cli.time.Seconds())
		worker.Kill()
	}
}
