//go:build browser

package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"cairn/model"
	h "cairn/test/harness"
)

func TestPasteMendAndPlayABoard(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	p.visit("/")
	p.click("#send")
	p.shows("Paste a game")
	p.keys("#text", "3 3 2\n1 1\n1..\n.x.\n..2")
	p.click("#send")
	p.shows("Line 4, column 2", "U+0078")
	p.inspect("submit")

	p.has("document.activeElement.id", "text")
	p.typeKeys(".") // the fault is selected
	p.click("#send")
	p.shows("Player 1 wins", "6 3", "Round 2 of 2")
	p.keys("#round", kb.ArrowLeft)
	p.shows("Round 1 of 2")
	h.Eventually(t, "that round is drawn", func() bool {
		return strings.HasSuffix(p.value(`document.querySelector("#picture").alt`), "round 1")
	})
	p.click("#play")
	p.has(element("#round-label")+".value + "+element("#play")+".textContent", "Round 2 of 2Play")

	highlands := string(h.Must(os.ReadFile(filepath.Join(h.Root(), "examples/boards/highlands.in")))(t))
	p.visit("/jobs/" + h.Decode[model.Job](api.Post("/v1/jobs?wait=60s", highlands), 200).Hash)
	p.shows("Player 5", "Round")
	p.inspect("board")
}

func TestStoneGames(t *testing.T) {
	t.Parallel()
	p := open(t, h.Running(t).URL)
	p.visit("/")
	p.click("#example-stones")
	p.click("#send")
	p.shows("period 7", "plays like heap 1")
	h.Equal(t, "strip",
		p.value(`[...document.querySelectorAll(".strip b")].slice(0, 9).map((cell) => cell.textContent).join("")`),
		"LWLWWWWLW")
	p.inspect("stones")

	p.visit("/")
	p.keys("#text", "5\n6")
	p.click("#send")
	p.shows("2 of 2 solved")
}

func TestABatchFromFiles(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	p := open(t, c.API().URL)
	p.visit("/batches")
	p.shows("No batches yet")

	const hostile = `<img src=x onerror=alert(1)>`
	files := []string{filepath.Join(t.TempDir(), hostile), filepath.Join(t.TempDir(), "시험.in")}
	h.Check(t, os.WriteFile(files[0], []byte("Input\n-5\n"), 0o600))
	h.Check(t, os.WriteFile(files[1], []byte(h.Boards(60, 12, 1)), 0o600))
	p.visit("/")
	p.pick(files...)
	p.keys("#name", "<b>round one</b>\r")
	p.shows("<b>round one</b>", hostile, "시험.in#2", "Waiting: no worker is running", "1 warning")
	h.Equal(t, "elements made from names", p.value(`document.querySelectorAll("main img, main b").length`), "0")
	p.click("#cancel")
	p.shows("60 cancelled")
	p.click("#retry")
	p.shows("60 pending")
	batch := strings.TrimPrefix(p.value("location.href"), p.url)

	p.visit("/batches")
	p.shows("Waiting: no worker is running")
	p.inspect("batches")
	c.Worker()
	p.shows("60 of 61 solved")
	p.visit(batch)
	p.shows("Ties")
	p.inspect("batch")
	p.click(`#states a[href$="state=invalid"]`)
	h.Eventually(t, "only the fault is listed",
		func() bool { return p.value(`document.querySelectorAll("tbody tr").length`) == "1" })
	p.shows("Line 2, column 1")
	h.Contains(t, p.value(`document.querySelector("#csv").href`), "items?state=invalid&format=csv")
}

func TestDroppedFilesAreSubmitted(t *testing.T) {
	t.Parallel()
	p := open(t, h.Running(t).URL)
	p.visit("/")
	p.value(`(() => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["5"], "dropped.in"));
		document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
	})()`)
	p.shows("dropped.in")
	p.click("#send")
	p.shows("1 of 1 solved", "SK")
}

func TestResultsKeepTheirFiltersInTheURL(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	p.visit("/results")
	p.shows("No results yet")
	api.Finish(api.Submit("", h.Boards(70, 10, 1)))
	api.Finish(api.Submit("", "5\n1e18 moves=2,5,7 misere\n"))
	p.visit("/results")
	p.shows("Next page", "Ties")
	p.inspect("results")
	p.keys(`[name="moves"]`, "2,5,7\r")
	h.Eventually(t, "one result is listed",
		func() bool { return p.value(`document.querySelectorAll("tbody tr").length`) == "1" })
	h.Equal(t, "address and field", p.value(`location.search + document.forms[0].moves.value`), "?moves=2%2C5%2C72,5,7")
	p.shows("1,000,000,000,000,000,000 stones")
	p.visit("/results?winner=77")
	p.shows("Winner: expected")
}

func TestSignInWorkersAndDocs(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	key := c.NewKey("web", "read")
	api := c.GuardedAPI()
	c.Worker()
	p := open(t, api.URL)
	p.visit("/docs")
	p.shows("Submit many games")
	p.inspect("docs")

	p.visit("/workers")
	p.keys("#key", "wrong\r")
	p.shows("unknown or revoked")
	p.inspect("signin")
	p.value(`document.querySelector("#key").value = ""`)
	p.keys("#key", key+"\r")
	p.shows("0 MiB reserved of 256 MiB")
	h.Equal(t, "what scripts can read", p.value("document.cookie + localStorage.length"), "0")
	p.inspect("workers")
	p.visit("/jobs/abcdef")
	p.shows("No job has")
	p.visit("/nowhere")
	p.shows("no such page")
	p.visit("/")
	p.click("#sign-out")
	p.shows("API key")
}
