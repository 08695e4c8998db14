//go:build browser

package browser

import (
	"net/http"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// solve returns the address of a game's page.
func solve(api *h.API, game string) string {
	return "/jobs/" + h.Decode[model.Job](api.Post("/v1/jobs?wait=60s", game), 200).Hash
}

func TestTheReplayShowsOneRoundThroughout(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	g := newGate(t, api)
	p := open(t, g.URL)
	first := g.fail("GET .*board.png")
	p.visit(solve(api, "1 202 2\n1 1\n1"+strings.Repeat(".", 200)+"2\n"))
	p.shows("answered 502")
	first.lift()
	p.click("#detail button")
	frame := "[" + strings.Join([]string{
		element("#round-label") + ".value",
		element("#picture") + ".alt.split(' ').at(-1)",
		texts("#held .amount:not(.muted)"),
		element("#save-picture") + `.download.replace(/-\w{8}-/, " ")`,
	}, ", ") + "]"
	p.has(frame, "Round 100 of 100,100,101,101,1x202-board-2-players round-100.png")
	p.shows("Play goes 2 rounds at a time")
	p.lacks("sampled")

	slow := g.hold("GET .*round=99")
	p.click("#round-back")
	p.shows("Drawing round 99")
	h.Equal(t, "while it is drawn", p.value(frame), "Round 100 of 100,100,101,101,1x202-board-2-players round-100.png")
	slow.lift()
	const round99 = "Round 99 of 100,99,100,100,1x202-board-2-players round-99.png"
	p.has(frame, round99)
	h.Contains(t, p.value(element("#save-picture")+".href"), "board.png?round=99")

	g.fail("GET .*round=98")
	p.click("#round-back")
	p.shows("Drawing a round failed")
	h.Equal(t, "after a failure", p.value(frame+" + "+element("#round")+".value"), round99+"99")
	p.click("#round-on")
	p.shows("Round 100 of 100")
	g.fail("GET .*round=4$")
	p.click("#play")
	p.has(element("#round-label")+".value + "+element("#play")+".textContent", "Round 2 of 100Play")

	p.visit(solve(api, "2 5000 1\n5000\n1"+strings.Repeat(".", 4999)+"\n"+strings.Repeat(".", 5000)+"\n"))
	p.shows("it shows one in 3 rows and columns", "10,000")
}

func TestAStoneGameIsExplained(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	p := open(t, api.URL)
	p.visit(solve(api, "1 moves=1,2,3,4,5,6,7,8,9,20 misere"))
	p.shows("The second player wins", "CY: the second", "1, 2, 3, 4, 5, 6, 7, 8, 9, 20",
		"Misère: whoever cannot move wins")
	h.Equal(t, "title", p.value("document.title"), "1 stone, moves 1, 2, 3, 4, 5, 6, 7, 8 and 2 more, misère · Cairn")

	p.visit(solve(api, "1000 moves=1,3,4"))
	p.shows("The first player wins", "A winning start is to take 4 stones", "heaps 0 to 6 repeat")
	h.Equal(t, "the cycle", p.value(texts(".strip .cycle b")), "L,W,L,W,W,W,W")
	h.Contains(t, p.value(element("#input")+".download"), "1000-stones-moves-1-3-4-")

	p.visit(solve(api, "1000000141 moves=100"))
	p.shows("plays like heap 141")
	h.Equal(t, "outlined", p.value(texts(".strip .this")), "141W")
	p.visit(solve(api, "1000001999 moves=1000"))
	p.shows("lies beyond the 120 that are shown")
	p.lacks("plays like")
}

func TestAnUnknownGameIsShownPlainly(t *testing.T) {
	t.Parallel()
	const job = `{"hash":"abcdef0123456789","game":"marbles","state":"solved","input":{"bags":["3","5"]},
		"result":{"answer":"42","winners":[],"best_throw":{"bag":"5"}},"solved_at":"2026-01-01T00:00:00Z"}`
	g := newGate(t, h.New(t).API())
	for pattern, reply := range map[string]string{
		"GET /v1/jobs/": job, "GET /v1/results": `{"data":[` + job + `],"next":null}`,
		"GET /v1/stats": `{"results":1,"wins":{},"ties":0,"groups":[],"next":null}`,
	} {
		g.on(pattern, func(w http.ResponseWriter, _ *http.Request, _ *rule) { _, _ = w.Write([]byte(reply)) })
	}
	p := open(t, g.URL)
	p.visit("/results")
	p.shows("A game of marbles", "No winner", "None of these results has a winner")
	p.click("tbody a")
	p.shows("The answer is 42", "3, 5", "Best throw", "(bag 5)")
	p.inspect("unknown-game")
}

func TestTheReferenceDrawsABoardAndFitsAPhone(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	hash := strings.TrimPrefix(solve(api, "1 2 1\n1\n1.\n"), "/jobs/")
	p := open(t, api.URL)
	p.visit("/docs")
	const board = "#operations-Jobs-get-board "
	p.click(board + ".opblock-summary-control")
	p.click(board + ".try-out__btn")
	p.keys(board+`[placeholder="hash"]`, hash[:8])
	h.Eventually(t, "the picture is shown", func() bool { // the field's value is taken up a moment after it is typed
		p.value(element(board+".execute") + ".click()")
		return p.value(element(board+".live-responses-table img")+".naturalWidth") == "128"
	})
	p.click("#operations-Batches-submit-batch .opblock-summary-control")
	p.shows("Idempotency-Key")
	p.inspect("reference")
	p.driver.(*chromium).resize(375)
	h.Equal(t, "the reference spills from its card",
		p.value(element("#reference")+".scrollWidth > "+element("#reference")+".clientWidth"), "false")
}
