package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

// every returns all the entries of a list, fetched a few at a time.
func every[T any](api *h.API, path string, limit int) (entries []T) {
	for cursor := ""; ; {
		page := h.Decode[model.Page[T]](api.Get(fmt.Sprint(path, "&limit=", limit, cursor)), 200)
		entries = append(entries, page.Data...)
		if page.Next == nil {
			return entries
		}
		cursor = "&cursor=" + *page.Next
	}
}

func TestLabelsAndTheFiltersOfBatches(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	const key = "Idempotency-Key: k"
	final := api.Finish(api.Submit("?name=Finals&label=round:2&label=contest:42&label=round:2", "5\n6\n", key))
	h.Equal(t, "labels", final.Labels, []string{"contest:42", "round:2"})
	h.Equal(t, "a repeat", api.Submit("?label=contest:42&label=round:2", "5\n6\n", key).ID, final.ID)
	api.Post("/v1/batches?label=contest:42", "5\n6\n", key).Refused(422, model.KeyReused)
	dir := folder(t, "1.in", h.SlowGame, "2.in", "7")
	out := api.Cairn("submit", dir, "--detach", "--label", "contest:42", "--name", "a/heats").Expect(t, 0)
	slow := strings.TrimSpace(out.Stdout)
	plain := api.Finish(api.Submit("", board))
	h.Contains(t, api.Get("/v1/batches/"+plain.ID).Body, `"labels":[]`)

	moment := url.QueryEscape(plain.CreatedAt.Format(time.RFC3339Nano))
	for query, want := range map[string][]string{
		"label=contest:42": {slow, final.ID}, "label=contest:42&label=round:2": {final.ID}, "label=contest": nil,
		"name=finals":     {final.ID},
		"name=HEA*":       {slow},
		"name=fin":        nil,
		"state=running":   {slow},
		"state=done":      {plain.ID, final.ID},
		"since=" + moment: {plain.ID}, "until=" + moment + "&state=done": {final.ID},
	} {
		var ids []string
		for _, b := range every[model.Batch](api, "/v1/batches?"+query, 1) {
			ids = append(ids, b.ID)
		}
		h.Equal(t, query, ids, want)
	}
	h.Eventually(t, "the quick game is solved", func() bool { return api.Batch(slow).Counts.Solved == 1 })
	h.Equal(t, "results by label",
		[]int{len(results(api, "label=contest:42").Data), len(results(api, "label=round:2&winner=1").Data)},
		[]int{3, 1})
	h.Contains(t, api.Cairn("stats", "--label", "contest:42", "--format", "ndjson").Stdout, `"results":3`)
	h.Contains(t, api.Cairn("batches", "--label", "round:2", "--format", "csv").Stdout, ",labels,submitted_by\n",
		`"contest:42,round:2"`)

	for _, query := range []string{
		"label=",
		"label=a,b",
		"label=a%09b",
		"label=%ff",
		"label=" + strings.Repeat("가", 256),
		strings.Repeat("label=a&", 17),
	} {
		h.Contains(t, api.Post("/v1/batches?"+query, "5").Refused(422, model.InvalidParameter).Detail, "label")
	}
	api.Submit("?label="+strings.Repeat("가", 255), "5")
	api.Cairn("submit", folder(t, "1.in", "5"), "--label", "a,b").Expect(t, 2)
}

func TestItemsAreFoundAcrossBatches(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	body, header := form(t,
		"tests/Duel.in", "5\n6\n",
		"duel.in.bak", "7",
		"b/DUEL.IN", "x",
		"Éa/100%_Ж.in", "5",
		"duel.in#2b", "9",
	)
	first := api.Finish(api.Submit("?label=old", body, header))
	body, header = form(t, "many.in", strings.Repeat("8\n", 3000), "duel.in", "5")
	second := api.Finish(api.Submit("", body, header))
	api.Post("/v1/jobs", "5")
	gone := api.Submit("", body, header)
	api.Do("DELETE", "/v1/batches/"+gone.ID, "").Expect(204)

	for query, want := range map[string]string{
		"name=duel.in":               "duel.in tests/Duel.in tests/Duel.in#2 b/DUEL.IN",
		"name=TESTS/duel.in":         "tests/Duel.in tests/Duel.in#2",
		"name=duel.in%232":           "tests/Duel.in#2",
		"name=duel*":                 "duel.in tests/Duel.in tests/Duel.in#2 duel.in.bak b/DUEL.IN duel.in#2b",
		"name=tes*":                  "tests/Duel.in tests/Duel.in#2",
		"name=uel.in":                "",
		"name=%25":                   "",
		"name=éA/100%25_ж.in":        "Éa/100%_Ж.in",
		"name=many.in%232999":        "many.in#2999",
		"name=duel.in&label=old":     "tests/Duel.in tests/Duel.in#2 b/DUEL.IN",
		"name=duel.in&state=solved":  "duel.in tests/Duel.in tests/Duel.in#2",
		"state=invalid":              "b/DUEL.IN",
		"hash=" + hashOf("5\n")[:10]: "duel.in tests/Duel.in Éa/100%_Ж.in",
		"hash=" + hashOf("none"):     "",
		"label=old": "tests/Duel.in tests/Duel.in#2 duel.in.bak " +
			"b/DUEL.IN Éa/100%_Ж.in duel.in#2b",
		"until=2000-01-01":                 "",
		"since=2000-01-01&name=*.in":       "",
		"since=2000-01-01&name=duel.in.b*": "duel.in.bak",
	} {
		var names []string
		for _, item := range every[model.Item](api, "/v1/items?"+query, 2) {
			names = append(names, *item.Name)
			h.Equal(t, "its batch",
				item.Batch,
				map[bool]string{true: second.ID, false: first.ID}[*item.Name == "duel.in" || item.Index > 9])
		}
		h.Equal(t, query, strings.Join(names, " "), want)
	}
	h.Equal(t, "all", len(every[model.Item](api, "/v1/items?", 700)), 3007)
	h.Equal(t, "all of one file", len(every[model.Item](api, "/v1/items?name=many.in", 700)), 3000)
	h.Contains(t, api.Cairn("items", "--name", "duel.in", "--state", "invalid").Expect(t, 0).Stdout, first.ID,
		"b/DUEL.IN")
	h.Contains(t, api.Get("/v1/items?label=old&format=csv").Body, ",column,batch,heaps,", ","+first.ID+",,,,,,,,,,,\n")
	api.Cairn("items", first.ID, "--label", "x").Expect(t, 2)
	api.Get("/v1/items?hash=xyz").Refused(422, model.InvalidParameter)
}

func TestABatchsOwnStatsCountItsItems(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker()
	const want = `{"items":5,"wins":{"1":4,"2":1},"ties":0}` + "\n"
	stats := func(b model.Batch) string { return api.Get("/v1/batches/" + api.Finish(b).ID + "/stats").Body }
	h.Equal(t, "beside an invalid item", stats(api.Submit("?counted=false", "5\n5\n5\n5\n6\nx\n")), want)
	h.Equal(t, "cached", stats(api.Submit("", "5\n5\n5\n5\n6\n")), want)
	h.Equal(t, "fresh", stats(api.Submit("", "7\n7\n7\n9\n8\n")), want)
	h.Equal(t, "ties",
		api.Cairn("stats", api.Finish(api.Submit("", tied+tied)).ID, "--format", "ndjson").Stdout,
		`{"items":2,"wins":{},"ties":2}`+"\n")

	large := api.Finish(api.Submit("", h.Boards(1500, 6, 1)+h.Boards(700, 6, 1)))
	counted := model.NewGroup("")
	for _, item := range api.Items(large.ID) {
		counted.Add(bitsOf(item.Result.Winners), 1)
	}
	h.Equal(t, "a large batch",
		h.Decode[model.BatchStats](api.Get("/v1/batches/"+large.ID+"/stats"), 200),
		model.BatchStats{Items: 2200, Wins: counted.Wins, Ties: counted.Ties})
}

func TestDeleteWithResultsSparesWhatIsReferredTo(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	api.Post("/v1/jobs?wait=60s", "5").Expect(200)
	kept, forgotten := api.Finish(api.Submit("", "6\n")), api.Finish(api.Submit("", "7\n"))
	doomed := api.Submit("", "5\n6\n7\n8\n"+h.SlowGame)
	large := api.Finish(api.Submit("", h.Boards(8000, 4, 1)+h.Boards(1, 1100, 1)))
	api.Cairn("delete", forgotten.ID).Expect(t, 0)
	api.Cairn("delete", doomed.ID, "--results").Expect(t, 0)
	api.Do("DELETE", "/v1/batches/"+large.ID+"?results=true", "").Expect(204)
	h.Equal(t, "stats", api.Get("/v1/stats").Body, `{"results":2,"wins":{"1":1,"2":1},"ties":0}`+"\n")
	h.Equal(t, "jobs", api.Cluster.Count(`SELECT count(*) FROM jobs`), 2)
	api.Verify(kept, []string{"CY"})
	h.Eventually(t, "the large input is gone",
		func() bool { return api.Cluster.Count(`SELECT count(*) FROM blob_pieces`) == 0 })

	// This is what an API leaves if it dies in the middle of a delete.
	const halfDelete = `UPDATE batches SET state = 'deleted', purging = true, public_id = NULL WHERE public_id = $1`
	h.Exec(t, api.Cluster.DatabaseURL, halfDelete, kept.ID)
	h.Eventually(t, "another process has finished it",
		func() bool { return api.Cluster.Count(`SELECT count(*) FROM jobs`) == 1 })
}

func TestACachedSingleJobIsSparedByADeleteAndAPrune(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	deleted := api.Finish(api.Submit("", "5\n6\n"))
	api.Finish(api.Submit("", "7\n8\n"))
	api.Post("/v1/jobs?wait=60s", "9").Expect(200)
	api.Cluster.Age("2 days")
	for _, heap := range []string{"5", "7", "9"} {
		api.Post("/v1/jobs", heap).Expect(200)
	}
	api.Cluster.Age("2 days")
	const slices = `SELECT count(*) FROM slices`
	before := api.Cluster.Count(slices)
	for _, heap := range []string{"5", "7", "9", "9", "9"} { // which renews the hits
		api.Post("/v1/jobs", heap).Expect(200)
	}
	h.Equal(t, "slices", api.Cluster.Count(slices), before)
	h.Equal(t, "rows for the hits", api.Cluster.Count(`SELECT count(*) FROM cache_hits`), 3)
	api.Cairn("delete", deleted.ID, "--results").Expect(t, 0)
	api.Cluster.Cairn("prune", "--older-than", "1d").Expect(t, 0)
	for heap, status := range map[string]int{"5": 200, "6": 404, "7": 200, "8": 404, "9": 200} {
		api.Get("/v1/jobs/" + hashOf(heap+"\n")).Expect(status)
	}
}

func TestTheManualsReportRunsForARoleThatSeesOnlyTheViews(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	body, header := form(t, "a.in", board+tied+broken)
	batch := api.Finish(api.Submit("?name=n&label=contest:42", body, header))
	owner := api.Cluster.DatabaseURL
	h.Exec(t, owner, manualBlock(t, "history.md", "CREATE ROLE reports"))
	reader := strings.Replace(owner, "cairn@", "reports@", 1)
	report := strings.TrimSuffix(manualBlock(t, "history.md", "SELECT b.name"), ";")
	wins := h.Count(t, reader, `SELECT sum(wins) FROM (`+report+`) r`)
	h.Equal(t, "wins in the report, where a tie is none", wins, 1)
	for _, query := range []string{
		`cairn_results WHERE hash = '` + hashOf(tied) + `' AND game = 'expansion' AND solved_at < now()
			AND answer = '2 2' AND winners = '{1,2}' AND input ->> 'cols' = '4' AND result ->> 'unclaimed' = '0'`,
		`cairn_items WHERE batch = '` + batch.ID + `' AND index = 2 AND name = 'a.in#3' AND state = 'invalid'
			AND NOT cached AND hash IS NULL
			AND (game, answer, winners, input, result) IS NULL`,
		`cairn_items WHERE batch = '` + batch.ID + `' AND index = 1 AND game = 'expansion' AND answer = '2 2'
			AND winners = '{1,2}' AND input ->> 'cols' = '4' AND result ->> 'unclaimed' = '0'`,
		`cairn_batches WHERE id = '` + batch.ID + `' AND name = 'n' AND labels = '{contest:42}' AND state = 'done'
			AND created_at < finished_at`,
		`information_schema.tables WHERE table_schema = 'public' HAVING count(*) = 3`,
	} {
		h.Equal(t, query, h.Count(t, reader, `SELECT count(*) FROM (SELECT FROM `+query+`) r`), 1)
	}
}

// manualBlock returns the indented block of a page of the manual that holds some text.
func manualBlock(t *testing.T, page, text string) string {
	t.Helper()
	for block := range strings.SplitSeq(read(h.Root(), "docs", page), "\n\n") {
		if strings.HasPrefix(block, "    ") && strings.Contains(block, text) {
			return strings.TrimSpace(block)
		}
	}
	t.Fatalf("%s has no block with %s", page, text)
	return ""
}

func TestWhatIsAcceptedButDroppedGetsAWarning(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	h.Equal(t, "a single job's name",
		h.Decode[model.Submitted](api.Post("/v1/jobs", `{"name":"x","stones":5}`), 202).Warnings[0].Code,
		"name_dropped")
	body, header := form(t, "a.in", "5")
	h.Equal(t, "a file's name", h.Decode[model.Submitted](api.Post("/v1/jobs", body, header), 202).Warnings, nil)
	batch := api.Submit("", strings.Replace(body, `"file"; filename="a.in"`, `"contest"`, 1), header)
	h.Equal(t, "a field: pending", batch.Counts.Pending, 1)
	h.Equal(t, "a field: code", batch.Warnings[0].Code, "field_as_game")
	h.Contains(t, batch.Warnings[0].Message, `"contest"`)
}
