package e2e

import (
	"io"
	"slices"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestABatchKeepsOrderNamesAndFaults(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	body, header := form(t,
		"a/1.in", board+broken+board,
		"b/1.in", "Input\n5\n",
		"시험, 1.json", `{"name":"own","stones":6}`,
		"empty", "",
	)
	batch := api.Finish(api.Submit("?name=mixed&priority=high", body, header))
	h.Equal(t, "counts", batch.Counts, model.Counts{Total: 6, Solved: 4, Invalid: 2})
	h.Equal(t, "batch: name", *batch.Name, "mixed")
	h.Equal(t, "batch: state", batch.State, "done")
	h.Equal(t, "batch: priority", batch.Priority, "high")
	h.Equal(t, "batch: reason to wait", batch.WaitingFor, nil)
	h.Equal(t, "warning: code", batch.Warnings[0].Code, "title_skipped")
	h.Equal(t, "warning: name", *batch.Warnings[0].Name, "b/1.in")
	h.Equal(t, "warning: line", batch.Warnings[0].Line, 1)
	var names []string
	items := api.Items(batch.ID)
	for _, item := range items {
		names = append(names, *item.Name)
	}
	h.Equal(t, "names", names, []string{"a/1.in", "a/1.in#2", "a/1.in#3", "b/1.in", "own", "empty"})
	h.Equal(t, "fault: code", items[1].Error.Code, "invalid_input")
	h.Equal(t, "fault: line", items[1].Error.Line, 9)
	h.Equal(t, "fault: column", items[1].Error.Column, 2)
	h.Equal(t, "results stored", api.Cluster.Count(`SELECT count(*) FROM result_rows`), 3)

	again := api.Submit("", body, header)
	h.Equal(t, "the second time: state", again.State, "done")
	h.Equal(t, "the second time: cached", again.Counts.Cached, 4)
	h.Equal(t, "the second time: the first item is cached", api.Items(again.ID)[0].Cached, true)
	h.Contains(t, api.Get("/metrics").Body, "cairn_cache_hits_total 4")
}

func TestItemsPageResumeAndFilter(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	batch := api.Submit("", "-1\n"+strings.Repeat("5\n", 9000)+"-2\n7\n-3\n")
	indexes := func(query string) (found []int64) {
		for cursor := ""; ; {
			reply := api.Get("/v1/batches/" + batch.ID + "/items?limit=2&" + query + cursor)
			page := h.Decode[model.Page[model.Item]](reply, 200)
			for _, item := range page.Data {
				found = append(found, item.Index)
			}
			if page.Next == nil {
				return found
			}
			cursor = "&cursor=" + *page.Next
		}
	}
	h.Equal(t, "invalid", indexes("state=invalid"), []int64{0, 9001, 9003})
	h.Equal(t, "from", indexes("from=9000"), []int64{9000, 9001, 9002, 9003})
	h.Equal(t, "both", indexes("from=8999&state=pending"), []int64{8999, 9000, 9002})
	h.Equal(t, "none", indexes("state=failed"), nil)
	h.Equal(t, "exported", len(api.Items(batch.ID)), 9004)
}

func TestCancelRetryAndDeleteTouchOnlyTheirBatch(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	first, second := api.Submit("", board+tied), api.Submit("", board)
	cancelled := h.Decode[model.Batch](api.Post("/v1/batches/"+first.ID+"/cancel", ""), 200)
	h.Equal(t, "cancelled: state", cancelled.State, "cancelled")
	h.Equal(t, "cancelled: items", cancelled.Counts.Cancelled, 2)
	h.Equal(t, "cancelled: it has finished", cancelled.FinishedAt != nil, true)
	h.Equal(t, "jobs",
		[]model.State{job(api, board).State, job(api, tied).State}, []model.State{model.Pending, model.Cancelled})

	c.Worker()
	api.Verify(second, []string{"6 3"})
	h.Equal(t, "the cancelled items", states(api.Items(first.ID)), []model.State{model.Cancelled, model.Cancelled})
	h.Contains(t, api.Get("/v1/stats?batch="+first.ID).Body, `"results":0`)
	h.Equal(t, "cancelling what is done",
		h.Decode[model.Batch](api.Post("/v1/batches/"+second.ID+"/cancel", ""), 200).State, model.BatchDone)

	api.Verify(h.Decode[model.Batch](api.Post("/v1/batches/"+first.ID+"/retry", ""), 200), []string{"6 3", "2 2"})
	h.Contains(t, api.Get("/v1/stats?batch="+first.ID).Body, `"results":2`)
	api.Do("DELETE", "/v1/batches/"+first.ID, "").Expect(204)
	api.Get("/v1/batches/"+first.ID).Refused(404, model.NotFound)
	h.Equal(t, "the list", len(h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data), 1)
	h.Eventually(t, "its rows are removed", func() bool { return c.Count(`SELECT count(*) FROM item_rows`) == 1 })
	h.Equal(t, "its result", job(api, tied).State, model.Solved)
}

func TestIdempotencyKey(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	const key = "Idempotency-Key: k"
	body, upload := io.Pipe()
	awaitReply := api.Begin("POST", "/v1/batches", body, key)
	h.Must(io.WriteString(upload, "10\n11\n12\n"))(t)
	h.Eventually(t, "work starts while the upload runs", func() bool {
		batches := h.Decode[model.Page[model.Batch]](api.Get("/v1/batches"), 200).Data
		return len(batches) == 1 && batches[0].State == model.BatchReceiving && batches[0].Counts.Solved == 3
	})
	during := api.Post("/v1/batches", "10\n", key)
	during.Refused(409, model.UploadInProgress)
	h.Equal(t, "Retry-After", during.Header.Get("Retry-After"), "2")

	h.Check(t, upload.Close())
	batch := h.Decode[model.Batch](awaitReply(), 202)
	h.Equal(t, "a repeat in another spelling",
		api.Submit("", `[{"stones":10},{"stones":11},{"stones":12}]`, key).ID, batch.ID)
	api.Post("/v1/batches", "10\n12\n11\n", key).Refused(422, model.KeyReused)
	api.Post("/v1/batches", `[{"stones":10,"name":"x"},{"stones":11},{"stones":12}]`, key).Refused(422, model.KeyReused)
	api.Do("DELETE", "/v1/batches/"+batch.ID, "").Expect(204)
	api.Submit("", "13\n", key)
}

func TestManyWorkersAndAPIsOnOverlappingBatches(t *testing.T) {
	t.Parallel()
	const n = 3000
	c := h.New(t)
	apis := []*h.API{c.API(), c.API()}
	for range 8 {
		c.Worker("--concurrency", "1")
	}
	texts, answers := [3]string{}, [3][]string{}
	for i := range texts {
		texts[i] = h.Boards(n/3, 5, uint64(i))
		answers[i] = h.Answers(n/3, 5, uint64(i))
	}
	order := func(i int) (first, second int) { return i % 3, (i + 1 + i/3) % 3 }
	awaitReplies := h.Together(6, func(i int) func() h.Reply {
		first, second := order(i)
		return apis[i%2].Begin("POST", "/v1/batches", strings.NewReader(texts[first]+texts[second]))
	})
	for i, reply := range awaitReplies() {
		first, second := order(i)
		apis[0].Verify(h.Decode[model.Batch](reply, 202), slices.Concat(answers[first], answers[second]))
	}
	h.Equal(t, "results", c.Count(`SELECT count(*) FROM result_rows`), n)
	h.Equal(t, "deadlocks", c.Count(`SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()`), 0)
}

func TestHighGoesFirstAndLowIsNotStarved(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	const batches = 150 // of one slice each
	for i := range uint64(batches) {
		api.Submit("?priority=low", h.Boards(1, 4, i))
		api.Submit("?priority=high", h.Boards(1, 4, batches+i))
	}
	c.Worker("--concurrency", "1")
	h.Eventually(t, "all are solved", func() bool { return api.Status().PendingItems == 0 })
	// The weights make it 15 of the first 150; either bound is crossed once in millions of runs.
	low := c.Count(`SELECT count(*) FROM (SELECT priority FROM slices ORDER BY changed_at LIMIT $1) s
		WHERE priority = 'low'`, batches)
	if low == 0 || low > 45 {
		t.Errorf("%d of the first %d were low", low, batches)
	}
}

func TestASmallBatchPassesALargeOne(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	large := api.Submit("", h.Boards(30_000, 4, 1))
	small := api.Submit("", board)
	c.Worker("--concurrency", "1")
	if first, last := api.Finish(small).FinishedAt, api.Finish(large).FinishedAt; !first.Before(*last) {
		t.Errorf("the small batch finished at %v, after the large one at %v", first, last)
	}
}
