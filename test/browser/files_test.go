//go:build browser

package browser

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	h "cairn/test/harness"
)

// These are expressions for the files in the form's list, and for the names and heaps of a batch's items.
var (
	listedFiles = texts("#chosen .text")
	itemNames   = texts("tbody td:first-child")
	itemHeaps   = texts("tbody td:nth-child(3)") + ".map((game) => parseInt(game))"
)

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	h.Must(w.Write([]byte(text)))(t)
	h.Check(t, w.Close())
	return packed.String()
}

// zipped packs names and contents in turn. A member with "link" in its name is a link to its content.
func zipped(t testing.TB, members ...string) string {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i := 0; i < len(members); i += 2 {
		header := &zip.FileHeader{Name: members[i], Method: zip.Deflate}
		if strings.Contains(header.Name, "link") {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		h.Must(h.Must(w.CreateHeader(header))(t).Write([]byte(members[i+1])))(t)
	}
	h.Check(t, w.Close())
	return packed.String()
}

func TestFilesAreSortedAsOnTheCommandLine(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, open func(string) *page) {
		api := h.Running(t)
		dir := t.TempDir()
		p := open(api.URL)
		p.visit("/")
		first := write(t, dir, "in1.txt", "1")
		p.pick(first, write(t, dir, "out1.txt", "91"), write(t, dir, "mistake.in", "99"))
		archive := zipped(t,
			"2.input", "2",
			"2.output", "92",
			"3", "33",
			"4-link.in", "3",
			"in/5.txt", "5",
			"expected/5.txt", "95",
			"problem.md", "# Stones",
		)
		p.pick(first, write(t, dir, "joined.in.gz", gzipped(t, "8\n")+gzipped(t, "9\n")),
			write(t, dir, "set.zip", archive), write(t, dir, "torn.zip", archive[:200]))
		p.has(listedFiles, "in1.txt,joined.in.gz,mistake.in,out1.txt,set.zip,torn.zip")
		p.click(`[aria-label="Remove mistake.in"]`)
		p.keys("#text", "7")
		p.inspect("files")
		p.click("#send")
		p.shows("8 of 8 solved")
		p.has(itemHeaps+".sort((a, b) => a - b)", "1,2,5,7,8,9,33,33")

		// What was left out is part of the batch, so a tab that did not send it shows it too.
		p.run("sessionStorage.clear()")
		p.visit("/batches/" + batches(api)[0].ID)
		p.shows("out1.txt", "2.output", "expected/5.txt", "torn.zip")
		p.inspect("left-out")
	})
}

func TestTheUserCanChooseTheInputs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := open(t, h.Running(t).URL)
	files := []string{write(t, dir, "1.in", "1"), write(t, dir, "1.out", "2")}
	p.visit("/")
	p.pick(files...)
	p.click("#as-they-are")
	p.click("#send")
	p.has(itemNames, "1.in,1.out")

	p.visit("/")
	p.pick(write(t, dir, "set.zip", zipped(t, "a/1.in", "1", "\xb2\xe2\xca\xd4/2.in", "2")))
	p.keys("#text", "3")
	p.keys("#inputs", "2.in")
	p.keys("#zip_encoding", "gbk\r")
	p.has(itemNames, "pasted.in,set.zip/测试/2.in")
}

func TestNamesakesAndPastedTextAreAllSent(t *testing.T) {
	t.Parallel()
	p := open(t, h.Running(t).URL)
	p.visit("/")
	p.pick(write(t, t.TempDir(), "1.in", "1"))
	p.pick(write(t, t.TempDir(), "1.in", "2"))
	p.keys("#text", "5x\n6\n7")
	p.click("#send")
	p.shows("4 of 5 solved", "1 invalid")
}

func TestAnEditedFileMakesOneBatch(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, open func(string) *page) {
		api := h.Running(t)
		dir := t.TempDir()
		p := open(api.URL)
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
			h.Equal(t, "batches before a new pick", len(batches(api)), i)
			p.pick(edited)
			p.click("#send")
			p.shows("done", edit.shown)
			h.Equal(t, "batches after an edit to "+edit.heap, len(batches(api)), 1+i)
		}
	})
}

func TestADoubleClickRemovesOneFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := open(t, h.New(t).API().URL)
	p.visit("/")
	p.pick(write(t, dir, "1.in", "1"), write(t, dir, "2.in", "2"), write(t, dir, "3.in", "3"))
	p.ready("#chosen li button")
	p.run(`((box) => [1, 2].map((detail) => document.elementFromPoint(box.x + 5, box.y + 5)
		.dispatchEvent(new MouseEvent("click", {detail, bubbles: true, cancelable: true}))))
		(` + element("#chosen li button") + `.getBoundingClientRect())`)
	h.Equal(t, "after a double click", p.value(listedFiles), "2.in,3.in")
	p.click("#chosen li button")
	p.has(listedFiles, "3.in")
}
