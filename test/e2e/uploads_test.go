package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestANameIsStoredAsItWasWhoeverSendsIt(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	nameIn := func(batch model.Batch) string { return model.Text(api.Items(batch.ID)[0].Name) }
	for _, name := range []string{`say "hi".in`, `"시험".in`, "two\nlines.in", "100%25.in"} {
		dir := folder(t, name, "5\n")
		quoted := `"` + strings.ReplaceAll(name, `"`, `\"`) + `"`
		curl := exec.CommandContext(t.Context(), "curl",
			"-s", "--noproxy", "*", "-F", "file=@"+quoted, api.URL+"/v1/batches")
		curl.Dir = dir
		h.Equal(t, "from curl", nameIn(h.Lines[model.Batch](t, h.Run(t, curl).Expect(t, 0).Stdout)[0]), name)

		submit := api.Command("submit", name, "--detach")
		submit.Dir = dir
		id := strings.TrimSpace(h.Run(t, submit).Expect(t, 0).Stdout)
		h.Equal(t, "from the command line", nameIn(model.Batch{ID: id}), name)
	}

	body, header := form(t, "NAME", "5\n")
	for sent, want := range map[string]string{
		`name="file"; filename="a\%22b%22\"`:     `a\"b"\`,   // as a browser
		`name="file"; filename="a\\b\"c"`:        `a\b"c`,    // as Go
		`filename="a/%22.in"; name=file`:         "a/%22.in", // as the command line
		`name="file"; filename*=utf-8''%2522.in`: "%22.in",
	} {
		batch := api.Submit("", strings.Replace(body, `name="file"; filename="NAME"`, sent, 1), header)
		h.Equal(t, sent, nameIn(batch), want)
	}
}

func TestAnOptionSentAsAFieldIsNotSolvedAsAGame(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	body, header := form(t, "a.in", "2026\n")
	for _, option := range []string{"label", "counted", "players"} {
		field := strings.Replace(body, `"file"; filename="a.in"`, `"`+option+`"`, 1)
		h.Contains(t, api.Post("/v1/batches", field, header).Refused(422, model.InvalidParameter).Detail,
			"?"+option+"=")
	}
}

func TestMaxBodyCountsWhatIsStored(t *testing.T) {
	t.Parallel()
	api := h.New(t).API("--max-body", "1MiB")
	manyMoves := func(lines int) string {
		var text strings.Builder
		for heap := range lines {
			fmt.Fprintf(&text, "%d moves=1..10000\n", heap)
		}
		return text.String()
	}
	// Each game is stored in 98 KB: its moves as text, and again in its description.
	h.Equal(t, "games within the limit", api.Submit("", manyMoves(10)).Counts.Total, 10)
	longNames, header := form(t, strings.Repeat("n", 1000), strings.Repeat("5\n", 2000))
	for _, reply := range []h.Reply{
		api.Post("/v1/batches", manyMoves(11)),
		api.Post("/v1/batches", manyMoves(1000)),
		api.Post("/v1/batches?moves=1..10000", strings.Repeat("5\n", 1000)),
		api.Post("/v1/batches", longNames, header),
		api.Post("/v1/jobs", `{"heaps":[`+strings.Repeat("1e18,", 100_000)+`1]}`),
	} {
		h.Contains(t, reply.Refused(413, model.TooLarge).Detail, "as they are stored", "1 MiB (--max-body)")
	}
	if stored := api.Cluster.Count(`SELECT count(*) FROM jobs WHERE game = 'stones'`); stored > 12 {
		t.Errorf("%d games were stored", stored)
	}
}

// zstdFrame returns a short text as a zstd frame that asks for a window of 2^windowLog bytes.
func zstdFrame(windowLog byte, text string) string {
	const magic, noFlags, lastRawBlock = "\x28\xb5\x2f\xfd", 0, 1
	return magic + string([]byte{noFlags, (windowLog - 10) << 3, byte(len(text))<<3 | lastRawBlock, 0, 0}) + text
}

// growthOf returns the MiB by which some requests raise the peak memory of an API.
func growthOf(t *testing.T, api *h.API, requests func()) int64 {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux reports the peak memory of a running process")
	}
	before := api.PeakBytes()
	requests()
	return (api.PeakBytes() - before) >> 20
}

func TestZstdPartsShareOneWindow(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	var files []string
	for heap := range 2000 {
		files = append(files, fmt.Sprint(heap, ".zst"), zstdFrame(25, fmt.Sprintln(heap)))
	}
	body, header := form(t, files...)
	growth := growthOf(t, api, func() { h.Equal(t, "pending", api.Submit("", body, header).Counts.Pending, 2000) })
	if growth > 100 {
		t.Errorf("the upload took %d MiB", growth)
	}

	const claimsAGiBInOneSegment = "\x28\xb5\x2f\xfd\xa0\x00\x00\x00\x40\x11\x00\x005\n"
	for _, frame := range []string{zstdFrame(26, "5\n"), claimsAGiBInOneSegment} {
		h.Contains(t, api.Post("/v1/jobs", frame).Refused(413, model.TooLarge).Detail, "32 MiB", "--long")
	}
}

func TestATextInAJSONStringIsReadAsItComes(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	large := "1000 1000 1\n1\n1" + strings.Repeat(strings.Repeat(".", 1000)+"\n", 1000)[1:]
	batch := api.Submit("", string(h.Must(json.Marshal(large+board))(t)), "Content-Type: application/json")
	items := api.Items(batch.ID)
	h.Equal(t, "hashes", []string{items[0].Hash, items[1].Hash}, []string{hashOf(large), hashOf(board)})
}

func TestAHopelessDistanceIsRefused(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	open := gzipped(t, "type octile\nmap\n"+strings.Repeat(strings.Repeat(".", 1024)+"\n", 1024))
	refusal := api.Post("/v1/sweeps/map?players=9&apart=1229", open).Refused(422, model.InvalidParameter)
	h.Contains(t, refusal.Detail, "there is no way", "fewer steps")
}
