package e2e

import (
	"encoding/csv"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

func results(api *h.API, query string) model.Page[model.Job] {
	return h.Decode[model.Page[model.Job]](api.Get("/v1/results?"+query), 200)
}

func TestFiltersAndStatsAgree(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	var batches []model.Batch
	for _, game := range []string{board, tied, "1 5 3\n1 1 1\n123..\n", "5\n", "6 moves=1,3,4 misere\n", "6\n"} {
		batches = append(batches, api.Finish(api.Submit("", game)))
	}
	moment := url.QueryEscape(job(api, "5\n").SolvedAt.Format(time.RFC3339Nano))
	for query, want := range map[string]string{
		"":                        "CY|SK|SK|1 1 3|2 2|6 3",
		"game=expansion":          "1 1 3|2 2|6 3",
		"winner=2":                "CY|2 2",
		"tie=true":                "2 2",
		"tie=false&winner=1":      "SK|SK|6 3",
		"players=2":               "2 2|6 3",
		"min_cells=5&max_cells=8": "1 1 3",
		"max_cells=0":             "",
		"moves=3,1":               "CY|SK",
		"misere=true":             "SK",
		"misere=false&winner=2":   "CY",
		"since=" + moment:         "CY|SK|SK",
		"until=" + moment:         "1 1 3|2 2|6 3",
		"batch=" + batches[1].ID:  "2 2",
	} {
		var answers []string
		for _, job := range results(api, query).Data {
			answers = append(answers, job.Result.Answer)
		}
		h.Equal(t, query, strings.Join(answers, "|"), want)
		h.Equal(t, query+" counted",
			h.Decode[model.Stats](api.Get("/v1/stats?"+query), 200).Results, int64(len(answers)))
	}
	h.Equal(t, "stats", api.Get("/v1/stats").Body, `{"results":6,"wins":{"1":3,"2":1,"3":1},"ties":1}`+"\n")
	h.Equal(t, "CLI stats",
		api.Cairn("stats", "--game", "stones", "--no-misere", "--format", "ndjson").Stdout,
		`{"results":2,"wins":{"1":1,"2":1},"ties":0}`+"\n")
	h.Contains(t, api.Cairn("results", "--tie").Stdout, hashOf(tied)[:12], "1x4, 2 players")
	api.Cairn("results", "--winner", "ten").Expect(t, 2)
}

func TestPagingWhileResultsArriveNeitherRepeatsNorSkips(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	api.Finish(api.Submit("", h.Boards(500, 4, 1)))
	api.Finish(api.Submit("", h.Boards(300, 4, 2)))
	large := api.Finish(api.Submit("", h.Boards(2500, 4, 1))) // part cached, and too large to sort
	for i, c := range []struct {
		query string
		want  int
	}{{"limit=333", 2800}, {"limit=333&batch=" + large.ID, 2500}} {
		seen := map[string]bool{}
		page := results(api, c.query)
		for n := uint64(0); ; n++ {
			for _, job := range page.Data {
				h.Equal(t, "seen before", seen[job.Hash], false)
				seen[job.Hash] = true
			}
			api.Finish(api.Submit("", h.Boards(3, 4, 100*uint64(i+1)+n)))
			if page.Next == nil {
				break
			}
			page = results(api, c.query+"&cursor="+*page.Next)
		}
		h.Equal(t, c.query, len(seen), c.want)
	}
	h.Contains(t, api.Get("/v1/stats?batch="+large.ID).Body, `"results":2500`)
	h.Equal(t, "exported",
		len(h.Lines[model.Job](t, api.Cairn("results", "--batch", large.ID, "--format", "ndjson").Stdout)), 2500)
}

func TestAPageOfHeavyGamesEndsEarlyAndLosesNone(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	var moves, text strings.Builder
	for move := range 10_000 {
		fmt.Fprint(&moves, move+2000, ",")
	}
	for heap := range 30 {
		fmt.Fprintf(&text, "%d moves=%s\n", heap, moves.String())
	}
	batch := api.Verify(api.Submit("", text.String()), slices.Repeat([]string{"CY"}, 30))
	first := results(api, "batch="+batch.ID)
	h.Equal(t, "pages", []int{len(first.Data), len(results(api, "cursor="+*first.Next).Data)}, []int{20, 10})
}

func TestCSVSurvivesASpreadsheet(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	games := `{"name":"=1+1","stones":"999999999999999999"} {"name":"시험, \"1\"",` + boardJSON[1:] + ` {"name":"@x"}`
	batch := api.Finish(api.Submit("", games))
	text, marked := strings.CutPrefix(api.Get("/v1/batches/"+batch.ID+"/items?format=csv").Body, "\uFEFF")
	h.Equal(t, "byte-order mark", marked, true)
	records := h.Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t)
	columns := map[string][]string{}
	for _, record := range records[1:] {
		for i, cell := range record {
			columns[records[0][i]] = append(columns[records[0][i]], cell)
		}
	}
	h.Equal(t, "names", columns["name"], []string{"'=1+1", `시험, "1"`, "'@x"})
	h.Equal(t, "heaps", columns["stones"], []string{"'999999999999999999", "", ""})
	h.Equal(t, "territories",
		[][]string{columns["territory_1"], columns["territory_2"], columns["territory_3"]},
		[][]string{{"", "6", ""}, {"", "3", ""}, {"", "", ""}})
	h.Equal(t, "errors", columns["error_code"], []string{"", "", "invalid_input"})
}
