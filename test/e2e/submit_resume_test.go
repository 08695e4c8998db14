package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"cairn/client"
	"cairn/model"
	h "cairn/test/harness"
)

const (
	setFiles, boardsInFile = 20, 200
	fileBytes              = boardsInFile * 298
)

// boardFiles returns a folder of files of boards, with an awkward name. Its first file gets a warning.
func boardFiles(t *testing.T) string {
	const name = "it's a $set"
	var files []string
	for i := range setFiles {
		files = append(files, fmt.Sprintf("%s/%d.in", name, i), h.Boards(boardsInFile, 16, uint64(i)))
	}
	files[1] = "First round\n" + files[1]
	return filepath.Join(folder(t, files...), name)
}

func onlyBatch(t *testing.T, api *h.API) model.Batch {
	t.Helper()
	batches := h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data
	if len(batches) != 1 {
		t.Fatalf("there are %d batches", len(batches))
	}
	return batches[0]
}

// awaitItems waits until an upload has fallen silent, and its batch has some items.
func awaitItems(t *testing.T, api *h.API, silenced func() bool, items int) {
	t.Helper()
	h.Eventually(t, "the upload falls silent", silenced)
	h.Eventually(t, "its items are stored", func() bool {
		return api.Cluster.Count("SELECT count(*) FROM cairn_items") >= int64(items)
	})
}

// inBackground starts a command. The function that it returns waits for its end.
func inBackground(t *testing.T, cmd *exec.Cmd) (await func() h.Output) {
	var out h.Output
	var running sync.WaitGroup
	running.Go(func() { out = h.Run(t, cmd) })
	return func() h.Output {
		running.Wait()
		return out
	}
}

func solvedHere(t *testing.T, api *h.API, path string) string {
	return api.Cairn("solve", path).Expect(t, 0).Stdout
}

func TestSubmitResumesAfterEachBreakAndLeavesOutWholeFiles(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	proxied, proxy := api.Proxied()
	dir := boardFiles(t)
	silenced := proxy.SilenceAfterBytes(8 * fileBytes)
	await := inBackground(t, proxied.Command("submit", dir, "--format", "text"))
	awaitItems(t, api, silenced, 7*boardsInFile)
	silenced = proxy.SilenceAfterBytes(8 * fileBytes)
	proxy.Cut()
	awaitItems(t, api, silenced, 13*boardsInFile)
	proxy.Cut()

	out := await().Expect(t, 0)
	h.Equal(t, "answers", out.Stdout, solvedHere(t, api, dir))
	h.Contains(t, out.Stderr, "trying again", "0.in:1: warning: skipped the title")
	for i, item := range api.Items(onlyBatch(t, api).ID) {
		if *item.File != i/boardsInFile {
			t.Fatalf("item %d is from file %d", i, *item.File)
		}
	}
	if sent := proxy.Sent.Load(); sent > (setFiles+8)*fileBytes {
		t.Errorf("as much as %d files was sent", sent/fileBytes)
	}
}

func TestSubmitMakesOneBatchWhenAReplyIsLost(t *testing.T) {
	t.Parallel()
	for name, lostAfter := range map[string]string{"the headers": "POST /v1/batches", "the last chunk": "0\r\n\r\n"} {
		t.Run("after "+name, func(t *testing.T) {
			t.Parallel()
			api := h.Running(t)
			proxied, proxy := api.Proxied()
			silenced := proxy.SilenceAfter(lostAfter)
			await := inBackground(t, proxied.Command("submit", h.WriteFile(t, "a.in", board), "--format", "text"))
			h.Eventually(t, "the request falls silent", silenced)
			h.Eventually(t, "it has taken effect", func() bool {
				const finished = "SELECT count(*) FROM cairn_batches WHERE state = 'done'"
				return name == "the headers" || api.Cluster.Count(finished) == 1
			})
			proxy.Cut()
			h.Equal(t, "answer", await().Expect(t, 0).Stdout, "6 3\n")
			h.Equal(t, "items", onlyBatch(t, api).Counts.Total, 1)
		})
	}
}

func TestSubmitResumesCompressedStandardInput(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	proxied, proxy := api.Proxied()
	const boards = 6000
	games := h.Boards(boards, 16, 1)
	submit := proxied.Command("submit", "-", "--format", "text", "--compress")
	submit.Stdin = strings.NewReader(games)
	silenced := proxy.SilenceAfterBytes(len(games) / 8)
	await := inBackground(t, submit)
	awaitItems(t, api, silenced, 1)
	before := proxy.Sent.Load()
	proxy.Cut()
	h.Equal(t, "answers", strings.Split(strings.TrimSpace(await().Expect(t, 0).Stdout), "\n"), h.Answers(boards, 16, 1))
	h.Equal(t, "items", onlyBatch(t, api).Counts.Total, boards)
	if sent := proxy.Sent.Load() - before; sent > int64(len(games)/3) {
		t.Errorf("%d bytes of games took %d", len(games), sent)
	}
}

func TestAFileThatChangesBetweenTriesGetsItsNewAnswers(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	proxied, proxy := api.Proxied()
	dir := boardFiles(t)
	silenced := proxy.SilenceAfterBytes(8 * fileBytes)
	await := inBackground(t, proxied.Command("submit", dir, "--format", "text"))
	awaitItems(t, api, silenced, 7*boardsInFile)
	h.Check(t, os.WriteFile(filepath.Join(dir, "1.in"), []byte(h.Boards(boardsInFile, 16, 99)), 0o600))
	proxy.Cut()
	h.Equal(t, "answers", await().Expect(t, 0).Stdout, solvedHere(t, api, dir))
}

func TestAnInterruptedSubmitPrintsTheCommandThatResumes(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	proxied, proxy := api.Proxied()
	dir := boardFiles(t)
	silenced := proxy.SilenceAfterBytes(16 * fileBytes)
	submit := h.Start(t, proxied.Command("submit", "--format", "text", "--label", "a b", "--", dir))
	awaitItems(t, api, silenced, 15*boardsInFile)
	h.Equal(t, "exit status", submit.Stop(syscall.SIGINT), 130)
	proxy.Cut()
	command := submit.Await(`Resume with: (.*)`)
	h.Contains(t, command, "--resume "+onlyBatch(t, api).ID)
	resume := func() h.Output {
		shell := exec.CommandContext(t.Context(), "sh", "-c", command)
		shell.Env = proxied.Command().Env
		return h.Run(t, shell)
	}

	// The batch has this file whole, so only its fingerprint can show that it has changed.
	second := filepath.Join(dir, "1.in")
	original := h.Must(os.ReadFile(second))(t)
	h.Check(t, os.WriteFile(second, bytes.Replace(original, []byte("."), []byte("#"), 1), 0o600))
	h.Contains(t, resume().Expect(t, 3).Stderr, "1.in")
	h.Check(t, os.WriteFile(second, original, 0o600))

	before := proxy.Sent.Load()
	out := resume().Expect(t, 0)
	h.Equal(t, "answers", out.Stdout, solvedHere(t, api, dir))
	h.Contains(t, out.Stderr, "skipped the title")
	h.Equal(t, "labels", onlyBatch(t, api).Labels, []string{"a b"})
	if sent := proxy.Sent.Load() - before; sent > 8*fileBytes {
		t.Errorf("as much as %d files was sent", sent/fileBytes)
	}
	h.Contains(t, resume().Expect(t, 3).Stderr, "complete", "cairn watch")
}

func TestAKnownGameGoesByItsHashAndLooksAsIfItWasSent(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	proxied, proxy := api.Proxied()
	large := h.Boards(1, 600, 1)
	named := `{"name":"own","speeds":[1],"grid":["1` + strings.Repeat(strings.Repeat(".", 600)+`","`, 599)[1:] +
		strings.Repeat(".", 600) + `"]}`
	for _, c := range []struct {
		file, content string
		byHash        bool
	}{
		{"plain.in", strings.ReplaceAll(large, "\n", "\r\n"), true},
		{"named.json", named, true},
		{"titled.in", "Finals\n" + large, false},
		{"two.in", large + board, false},
	} {
		dir := folder(t, "a.in", board, c.file, c.content, "z.in", tied)
		submit := func() (items []model.Item, warnings []model.Warning) {
			out := proxied.Cairn("submit", dir, "--format", "ndjson").Expect(t, 0)
			items = h.Lines[model.Item](t, out.Stdout)
			for i := range items {
				items[i].Cached = true
			}
			return items, h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data[0].Warnings
		}
		sentItems, sentWarnings := submit()
		before := proxy.Sent.Load()
		items, warnings := submit()
		h.Equal(t, c.file+" went by its hash", proxy.Sent.Load()-before < 5000, c.byHash)
		h.Equal(t, c.file+": items", items, sentItems)
		h.Equal(t, c.file+": warnings", warnings, sentWarnings)
	}
}

// beforePosts is a transport that calls a function before each POST.
type beforePosts func()

func (before beforePosts) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPost {
		before()
	}
	return http.DefaultTransport.RoundTrip(r)
}

func TestAGameThatIsRemovedJustBeforeItsHashArrivesIsSent(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	earlier := api.Finish(api.Submit("", board))
	cairn := client.New(api.URL, "")
	cairn.Transport = beforePosts(sync.OnceFunc(func() { api.Cairn("delete", earlier.ID, "--results").Expect(t, 0) }))
	known := client.Text("known.in", board)
	known.Game = &client.Game{Hash: hashOf(board)}
	batch := h.Must(cairn.Submit(t.Context(), client.BatchOptions{}, client.Text("a.in", tied), known))(t)
	h.Equal(t, "cached", api.Verify(batch, []string{"2 2", "6 3"}).Counts.Cached, 0)
	h.Equal(t, "the only batch", onlyBatch(t, api).ID, batch.ID)
}

func TestAChosenIDNamesOneBatch(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	const id, key = "abcdefgh2345", "Idempotency-Key: k"
	h.Equal(t, "id", api.Submit("?id="+id, board, key).ID, id)
	h.Equal(t, "a repeat", api.Submit("?id="+id, board, key).ID, id)
	h.Equal(t, "the key decides", api.Submit("?id=bbbbbbbbbbbb", board, key).ID, id)
	sweep := h.Decode[model.Sweep](api.Post("/v1/sweeps/rules?max_move=2", ""), 202)
	for _, taken := range []string{id, sweep.ID} {
		api.Post("/v1/batches?id="+taken, board).Refused(409, model.Conflict)
	}
	api.Post("/v1/batches?id=files", board).Refused(422, model.InvalidParameter)
}

func TestSubmitResumesAJudgesFilesAndASolversInputs(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--solver", "sum="+h.Script(t, "cksum"))
	for _, flags := range [][]string{{"--problem", "boj16920"}, {"--solver", "sum"}} {
		var files []string
		for i := range 6 {
			files = append(files, fmt.Sprint(i, ".in"), h.Boards(1, 600, uint64(i)))
		}
		args := append([]string{"submit", folder(t, files...), "--format", "text"}, flags...)
		// The games are known from here on, but a hash would be misread in either kind of upload.
		want := api.Cairn(args...).Expect(t, 0).Stdout
		before := api.Cluster.Count("SELECT count(*) FROM cairn_items")
		proxied, proxy := api.Proxied()
		silenced := proxy.SilenceAfterBytes(9 * len(files[1]) / 2)
		await := inBackground(t, proxied.Command(args...))
		awaitItems(t, api, silenced, int(before)+4)
		proxy.Cut()
		h.Equal(t, "answers", await().Expect(t, 0).Stdout, want)
		h.Equal(t, "items", api.Cluster.Count("SELECT count(*) FROM cairn_items"), before+6)
		if sent := proxy.Sent.Load(); sent > int64(9*len(files[1])) {
			t.Errorf("with %s, whole files were sent again: %d bytes", flags[0], sent)
		}
	}
}
