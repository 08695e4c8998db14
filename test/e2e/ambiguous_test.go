package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"cairn/internal/solver/expansion/shapes"
	"cairn/model"
	h "cairn/test/harness"
)

func TestNoAnswerIsWrittenForAFileWithTwoReadings(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t,
			"count.in", "2\n8\n9\n", "range.in", "50\n1\n4\n", "nim.in", "3\n1 5 9\n",
			"list.in", "120,340\n", "rule.in", "remove 2 or 5\n8\n", "typo.in", "q8\n9\n")
		before := filesUnder(t, dir)
		h.Contains(t, run(dir, ".", "--write", ".out").Expect(t, 1).Stderr,
			"count.in:1:1: the first number, 2, may be the count",
			"range.in:1:1: these lines may be three heaps",
			"nim.in:1:1: this looks like a judge's file of stone games",
			"list.in:1:1: 120,340 may be one number or a list",
			`rule.in:1:1: the first line, "remove 2 or 5", may be a title or a rule`,
			`typo.in:1:1: the first line, "q8", may be a title or a mistyped game`)
		h.Equal(t, "files", filesUnder(t, dir), before)
	})
}

func TestTheDefaultRuleIsNamedForEveryKindOfStoneGame(t *testing.T) {
	alike(t, func(t *testing.T, run runner) {
		dir := folder(t, "heaps.in", "heaps=2,9\n", "range.in", "1..9\n", "own.in", "heaps=2,9 moves=any\n")
		for file, named := range map[string]bool{"heaps.in": true, "range.in": true, "own.in": false} {
			h.Equal(t, file, strings.Contains(run(dir, file).Expect(t, 0).Stderr, "used moves 1,3"), named)
		}
	})
}

func TestTheCountedParameterHasThreeStates(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	const text = "2\n8\n9\n"
	api.Verify(api.Submit("?counted=true", text), []string{"CY", "SK"})
	api.Verify(api.Submit("?counted=false", text), []string{"CY", "CY", "SK"})

	items := api.Items(api.Finish(api.Submit("", text)).ID)
	h.Equal(t, "states", states(items), []model.State{model.Solved, model.Solved, model.Solved, model.Invalid})
	h.Contains(t, items[3].Error.Message, "?counted=true", "?counted=false")
	for _, query := range []string{"?counted", "?counted=perhaps"} {
		h.Contains(t, api.Post("/v1/batches"+query, text).Refused(422, model.InvalidParameter).Detail, "counted")
	}
}

func TestHeapsThatCurlJoinedAreRefused(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	const asCurlSends = "Content-Type: application/x-www-form-urlencoded"
	for _, path := range []string{"/v1/jobs", "/v1/batches"} {
		problem := api.Post(path, "479", asCurlSends).Refused(422, model.InvalidInput)
		h.Contains(t, problem.Detail, "--data-binary", "text/plain")
	}
	api.Get("/v1/jobs/" + hashOf("479\n")).Expect(404)
	for _, body := range []string{"7", "479\n", "1000000000000 moves=1,3,4"} {
		api.Post("/v1/jobs?wait=30s", body, asCurlSends).Expect(200)
	}
	api.Post("/v1/jobs?wait=30s", "479", "Content-Type: text/plain").Expect(200)
}

func TestARoundOrABoardIsNeverLeftOutInSilence(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	dir := folder(t, "heap.in", "5\n",
		"60.in", string(shapes.New("open", 60, 60, 1).Text()), "61.in", string(shapes.New("open", 61, 61, 1).Text()))
	small, large := filepath.Join(dir, "60.in"), filepath.Join(dir, "61.in")
	api.Cairn("submit", dir).Expect(t, 0)

	h.Contains(t, api.Cairn("solve", small, "--round", "1").Expect(t, 2).Stderr, "--round needs --png")
	h.Contains(t, api.Cairn("show", small, "--round", "1", "--format", "ndjson").Expect(t, 2).Stderr, "needs --png")
	h.Contains(t, api.Cairn("show", filepath.Join(dir, "heap.in"), "--round", "1").Expect(t, 2).Stderr, "needs a board")
	h.Equal(t, "a note on a printed board", api.Cairn("show", small, "--round", "1").Expect(t, 0).Stderr, "")

	h.Contains(t, api.Cairn("show", large).Expect(t, 0).Stderr, "61x61", "60x60", "--png")
	h.Contains(t, api.Cairn("show", large, "--round", "1").Expect(t, 2).Stderr, "61x61", "--round 1 --png")
	api.Cairn("show", large, "--round", "1", "--png", filepath.Join(dir, "a.png")).Expect(t, 0)
}
