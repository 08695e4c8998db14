//go:build browser

package browser

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"hash/crc32"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

// asksBeforeLeaving is an expression: whether the page would have the browser ask.
const asksBeforeLeaving = `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`

func batches(api *h.API) []model.Batch {
	return h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data
}

func TestPastedTextIsReadAsMeant(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	p.visit("/")
	p.keys("#text", "Sample input\n7")
	h.Equal(t, "examples that could replace it", p.value(count("[id^=example]:enabled")), "0")
	p.click("#send")
	p.shows("Line 1: skipped the title", "Your text was read as: 7 stones, moves 1, 3.")
	p.inspect("warned")

	p.visit("/")
	p.keys("#text", "7")
	p.keys("#moves", "1 x")
	p.click("#send")
	p.shows("Submit failed. Moves: ")
	p.retype("#moves", "1 3 4 ")
	p.keys("#priority", "l")
	p.click("#send")
	p.shows("1 of 1 solved", "7 stones, moves 1, 3, 4")
	h.Equal(t, "priority", batches(api)[0].Priority, model.Low)

	for _, text := range []string{"5x\n6\n7", "5\n6x\n7", "5\n6\n7x"} {
		p.visit("/")
		p.keys("#text", text)
		p.click("#send")
		p.shows("2 of 3 solved", "1 invalid")
		h.Equal(t, "the reason", api.Post("/v1/jobs", text).Refused(422, model.InvalidInput).Reason, model.SeveralGames)
	}
	p.visit("/")
	p.keys("#text", "5x\n6x")
	p.click("#send")
	p.shows("Line 1, column", "Go there")
	h.Equal(t, "batches", len(batches(api)), 4)
}

func TestTheFormSaysWhetherAFirstNumberIsACount(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	for choice, outcome := range map[string][]string{
		"":      {"3 of 4 solved", "may be the count of the games after it"},
		"true":  {"2 of 2 solved"},
		"false": {"3 of 3 solved"},
	} {
		p.visit("/")
		p.keys("#text", "2\n5\n6")
		p.run(element("#counted") + `.value = "` + choice + `"`)
		p.click("#send")
		p.shows(outcome...)
	}
}

func TestAZipIsListedAsTheCommandLineReadsIt(t *testing.T) {
	t.Parallel()
	const inGBK, name = "\xb2\xe2\xca\xd4.in", "测试.in"
	field := []byte{0x75, 0x70, byte(5 + len(name)), 0, 1}
	field = binary.LittleEndian.AppendUint32(field, crc32.ChecksumIEEE([]byte(inGBK)))
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	h.Must(h.Must(w.CreateHeader(&zip.FileHeader{Name: inGBK, Extra: append(field, name...)}))(t).Write([]byte("5")))(t)
	for _, other := range []string{"I.1", "I.1", "O.1", "ans1.txt", "invalid_input/1.in", "1.in.statement"} {
		h.Must(h.Must(w.Create(other))(t).Write([]byte("5")))(t)
	}
	h.Check(t, w.Close())

	p := open(t, h.Running(t).URL)
	p.visit("/")
	p.pick(write(t, t.TempDir(), "t.zip", packed.String()))
	h.Equal(t, "inputs", p.value(texts("#inputs .text")), "t.zip/I.1,t.zip/"+name)
	h.Equal(t, "passed over", p.value(count("#passed-over li")), "4")
}

func TestTheFormOutlastsARevokedKey(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, open func(string) *page) {
		c := h.New(t)
		old, fresh := c.NewKey("old", "submit"), c.NewKey("fresh", "submit")
		api := c.GuardedAPI()
		p := open(api.URL)
		p.visit("/")
		p.signIn(old)
		p.keys("#text", "5\n6")
		p.keys("#name", "kept")
		p.click(`nav a[href="/workers"]`)
		p.shows("No worker is running")
		p.click(`nav a[href="/"]`)
		p.has(element("#text")+".value + "+element("#name")+".value", "5\n6kept")
		p.pick(write(t, t.TempDir(), "more.in", strings.Repeat(" \n", 1<<16)+"7\n"))

		c.Cairn("keys", "revoke", "old").Expect(t, 0)
		h.Eventually(t, "the key lapses", func() bool { return api.As(old).Get("/v1/status").Status == 401 })
		p.click("#send")
		p.shows("Your key was revoked")
		p.signIn("wrong")
		p.shows("unknown or revoked")
		p.inspect("key-dialog")
		p.signIn(fresh)
		p.shows("3 pending", "kept", "more.in")

		// After Back, what is listed is what would be sent, whether or not the browser kept the page.
		p.travel(-1, "/")
		p.has(element("#text")+".value + "+element("#files")+".files.length", "5\n60")
		listed := p.value(count("#inputs li"))
		p.click("#send")
		p.shows(map[string]string{"0": "2", "1": "3"}[listed] + " pending")
		p.visit("/")
		h.Equal(t, "a fresh form", p.value(element("#text")+".value"), "")
	})
}

func TestAnUploadIsMadeOnce(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, open func(string) *page) {
		api := h.Running(t)
		g := newGate(t, api)
		p := open(g.URL)
		p.visit("/")
		p.keys("#text", "5\n6")
		lost := g.loseReply("POST /v1/batches")
		p.click("#send")
		p.shows("No reply came")
		lost.lift()
		h.Equal(t, "asks when idle", p.value(asksBeforeLeaving), "false")
		p.visit("/")
		busy := g.on("POST /v1/batches", func(w http.ResponseWriter, _ *http.Request, _ *rule) {
			http.Error(w, `{"status":409,"code":"upload_in_progress","detail":"in any words"}`, http.StatusConflict)
		})
		p.click("#send")
		p.shows("Waiting for the last try to end")
		slow := g.hold("POST /v1/batches")
		busy.lift()
		p.press("#send")
		p.run(element("#form") + ".requestSubmit()")
		p.shows("Submitting")
		h.Equal(t, "asks while sending", p.value(asksBeforeLeaving), "true")
		slow.lift()
		p.shows("2 of 2 solved")
		h.Equal(t, "batches", len(batches(api)), 1)

		// Other games are another batch, even if they follow a lost reply and are as long.
		p.visit("/")
		p.keys("#text", "7\n8")
		lost = g.loseReply("POST /v1/batches")
		p.click("#send")
		p.shows("No reply came")
		lost.lift()
		p.retype("#text", "7\n9")
		p.click("#send")
		p.shows("9 stones")
		h.Equal(t, "batches", len(batches(api)), 3)

		// It is larger than any buffer on its way, so that the browser is still sending.
		p.visit("/")
		p.pick(write(t, t.TempDir(), "many.in", strings.Repeat("5"+strings.Repeat(" ", 254)+"\n", 1<<18)))
		stalled := g.stall("POST /v1/batches", 2<<20)
		p.click("#send")
		p.shows("of 64 MiB. Keep this page open")
		p.inspect("uploading")
		h.Eventually(t, "some games are stored", func() bool {
			newest := batches(api)[0]
			return newest.State == model.BatchReceiving && newest.Counts.Total > 0
		})
		p.click("#stop")
		p.shows("You stopped the upload", "many.in")
		stalled.lift()
		p.visit("/batches/" + batches(api)[0].ID)
		p.shows("aborted", " received, ", "the rest never arrived", "This batch is incomplete",
			"the last being many.in#", "Submit all of it again")
		h.Equal(t, "Retry is off", p.value(element("#retry")+".disabled"), "true")
		p.inspect("aborted")
	})
}

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	h.Must(w.Write([]byte(text)))(t)
	h.Check(t, w.Close())
	return packed.String()
}

// zipped packs names and contents in turn. A name with "stored" in it is not compressed.
func zipped(t testing.TB, members ...string) string {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i := 0; i < len(members); i += 2 {
		header := &zip.FileHeader{Name: members[i], Method: zip.Deflate}
		if strings.Contains(header.Name, "stored") {
			header.Method = zip.Store
		}
		h.Must(h.Must(w.CreateHeader(header))(t).Write([]byte(members[i+1])))(t)
	}
	h.Check(t, w.Close())
	return packed.String()
}

func TestFilesAreListedCheckedAndSent(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, open func(string) *page) {
		api := h.Running(t)
		dir := t.TempDir()
		p := open(api.URL)
		p.visit("/")
		first := write(t, dir, "1.in", "1")
		p.pick(first, write(t, dir, "1.OUT", "3"), write(t, dir, "2.a", "2"), write(t, dir, "mistake.in", "99"))
		archive := zipped(t,
			"t/", "",
			"t/3.in", "3",
			"t/stored.in", strings.Repeat(" \n", 40_000)+"4",
			"t/5.in.gz", gzipped(t, "5"),
			"t\\\xbd\xc3\xc7\xe8.in", "6",
			"t/stored-rotten.in", "1234567",
			"t/Out/3.txt", "3",
			"t/g.out.2a", "3",
			"t/output0.txt", "3",
			"t/problem.yaml", "a: 1",
			"__MACOSX/t/._3.in", "\x00",
		)
		p.pick(
			first,
			write(t, t.TempDir(), "1.in", "7"),
			write(t, dir, "set.zip", strings.Replace(archive, "1234567", "7654321", 1)),
			write(t, dir, "cut.in.gz", gzipped(t, "8\n9\n")[:20]),
			write(t, dir, "joined.gz", gzipped(t, "8\n")+gzipped(t, "9\n")),
			write(t, dir, "torn.zip", archive[:200]),
		)
		h.Equal(t, "faulty", p.value(texts("#faulty .text")), "cut.in.gz,set.zip/t/stored-rotten.in,torn.zip")
		h.Equal(t, "passed over", p.value(texts("#passed-over .text")),
			"1.OUT,2.a,set.zip/__MACOSX/t/._3.in,set.zip/t/g.out.2a,"+
				"set.zip/t/Out/3.txt,set.zip/t/output0.txt,set.zip/t/problem.yaml")
		p.inspect("files")
		p.click(`[aria-label="Remove mistake.in"]`)
		p.click(`[aria-label="Include 2.a"]`)
		p.click("#send")
		p.shows("9 of 9 solved", "Not sent: cut.in.gz (damaged or cut short)",
			"Passed over, as answers or side files: 1.OUT")
		h.Equal(t, "names", p.value(texts("tbody td:first-child")),
			"1.in,1.in,2.a,joined.gz,joined.gz#2,set.zip/t/3.in,set.zip/t/5.in.gz,set.zip/t/stored.in,set.zip/t/시험.in")
		h.Equal(t, "heaps",
			p.value(texts("tbody td:nth-child(3)")+".map((game) => parseInt(game))"), "1,7,2,8,9,3,5,4,6")
		p.inspect("left-out")

		megabyte := strings.Repeat("5\n"+strings.Repeat(" \n", 300_000), 2)
		for i, edit := range []struct{ padding, heap, shown string }{
			{"", "1", "1 stone,"},
			{"", "1000", "1,000 stones"},
			{megabyte, "1001", "1,001 stones"},
		} {
			p.visit("/")
			edited := write(t, dir, "edited.in", edit.padding+"10")
			h.Check(t, os.Chtimes(edited, time.Time{}, time.Now().Add(-time.Hour)))
			p.pick(edited)
			write(t, dir, "edited.in", edit.padding+edit.heap)
			p.click("#send")
			p.shows("Changed or moved since being picked: edited.in")
			p.pick(edited)
			p.click("#send")
			p.shows("done", edit.shown)
			h.Equal(t, "batches after an edit to "+edit.heap, len(batches(api)), 2+i)
		}
	})
}
