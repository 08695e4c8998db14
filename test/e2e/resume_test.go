package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

const underKey = "Idempotency-Key: the-upload"

// heapFiles are some files of one heap each. Under the default moves, the first player wins the odd ones.
type heapFiles struct {
	files   []string // names and contents
	answers []string
}

func newHeapFiles(count int) (f heapFiles) {
	for heap := range count {
		f.files = append(f.files, fmt.Sprint(heap, ".in"), fmt.Sprintln(heap))
		f.answers = append(f.answers, []string{"CY", "SK"}[heap%2])
	}
	return f
}

// startForm sends a form of files, up to the content of its last.
func startForm(t *testing.T, api *h.API, path string, files []string, headers ...string) (u *h.Upload, rest string) {
	body, header := form(t, files...)
	cut := strings.LastIndex(body, "\r\n\r\n")
	return api.StartUpload(path, body[:cut], append(headers, header)...), body[cut:]
}

// abortedWith returns a batch whose upload broke off after some files of one game each.
func abortedWith(t *testing.T, api *h.API, path string, files []string, headers ...string) model.Batch {
	upload, _ := startForm(t, api, path, slices.Concat(files, []string{"unsent", ""}), headers...)
	return upload.CutAfter(int64(len(files)/2 - 1))
}

func postForm(t *testing.T, api *h.API, path string, files []string, headers ...string) h.Reply {
	t.Helper()
	body, header := form(t, files...)
	return api.Post(path, body, append(headers, header)...)
}

func TestAnUploadThatBreaksAgainAndAgainIsOneBatch(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	receiver := c.Receiver("endings", nil)
	const count = 20_000
	var text strings.Builder
	var answers []string
	for heap := range count {
		fmt.Fprintf(&text, "{\"stones\":%d}\n", heap)
		answers = append(answers, []string{"CY", "SK"}[heap%2])
	}
	games := text.String()
	first := api.StartUpload("/v1/batches?name=first", games[:len(games)/2], underKey).CutAfter(9000)
	h.Equal(t, "cancelled", first.Counts.Cancelled, first.Counts.Total)
	h.Eventually(t, "the abort is announced", func() bool { return len(receiver.Calls()) == 1 })
	c.Worker()
	api.StartUpload("/v1/batches", games[:len(games)*9/10], underKey).CutAfter(first.Counts.Total)

	batch := api.Verify(api.Submit("?name=second&priority=low", games, underKey), answers)
	h.Equal(t, "the batch", []any{batch.ID, *batch.Name, batch.Priority}, []any{first.ID, "first", model.Normal})
	h.Equal(t, "a repeat", api.Submit("", games, underKey).ID, first.ID)
	h.Equal(t, "items in the view", c.Count(`SELECT count(*) FROM cairn_items`), count)
	stats := h.Decode[model.BatchStats](api.Get("/v1/batches/"+batch.ID+"/stats"), 200)
	h.Equal(t, "wins", stats.Wins, map[string]int64{"1": count / 2, "2": count / 2})
	solved := 0
	for step := (model.FeedPage{Data: make([]model.Item, 1)}); len(step.Data) > 0; {
		step = h.Decode[model.FeedPage](api.Get("/v1/feed?limit=1000&after="+step.Next), 200)
		solved += len(slices.DeleteFunc(states(step.Data), func(s model.State) bool { return s != model.Solved }))
	}
	h.Equal(t, "solved in the feed", solved, count)
	h.Eventually(t, "the end is announced", func() bool {
		return slices.ContainsFunc(receiver.Calls(), func(call h.Call) bool { return call.Data.Counts.Solved == count })
	})
}

func TestAResumptionFromAnIndexKeepsTheNumbersOfFilesAndTheFingerprint(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	set := newHeapFiles(6)
	for from := range 5 {
		key := fmt.Sprint(underKey, from)
		path := "/v1/batches/" + abortedWith(t, api, "/v1/batches", set.files[:8], key).ID + "/items?from="
		h.Contains(t, postForm(t, api, path+"5", set.files[10:]).Refused(409, model.Conflict).Detail, "4")
		batch := h.Decode[model.Batch](postForm(t, api, fmt.Sprint(path, from), set.files[2*from:]), 202)
		api.Verify(batch, set.answers)
		for i, item := range api.Items(batch.ID) {
			h.Equal(t, "file and name", []any{*item.File, *item.Name}, []any{i, set.files[2*i]})
		}
		repeat := h.Decode[model.Batch](postForm(t, api, "/v1/batches", set.files, key), 202)
		h.Equal(t, "a repeat", repeat.ID, batch.ID)
		h.Contains(t, postForm(t, api, path+"0", set.files).Refused(409, model.Conflict).Detail, "complete")
	}
	api.Post("/v1/batches/nothing/items", "5\n").Refused(404, model.NotFound)
}

func TestARestWithNoGameCompletesTheBatchAndAddsNothing(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--solver", "sum="+h.Script(t, "cksum"))
	files := newHeapFiles(3).files
	emptyForm, formType := form(t)
	const gzip = "Content-Encoding: gzip"
	for _, rest := range []struct {
		options, body string
		headers       []string
	}{
		{body: ""},
		{body: "\n"},
		{body: "[]"},
		{body: emptyForm, headers: []string{formType}},
		{body: gzipped(t, ""), headers: []string{gzip}},
		{options: "problem=boj9660"},
		{options: "solver=sum"},
	} {
		path := "/v1/batches/" + abortedWith(t, api, "/v1/batches?"+rest.options, files).ID + "/items?"
		reply := api.Post(path+"from=2&"+rest.options, rest.body, rest.headers...)
		h.Contains(t, reply.Refused(422, model.InvalidInput).Detail, "item 2 differs: the body ends")
		batch := h.Decode[model.Batch](api.Post(path+"from=3&"+rest.options, rest.body, rest.headers...), 202)
		h.Equal(t, "items and completeness", []any{batch.Counts.Total, batch.UploadComplete}, []any{int64(3), true})
	}
}

func TestAnUploadThatIsInvalidBeforeItsFirstItemLeavesNoBatch(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	postForm(
		t,
		api,
		"/v1/batches?tests=true&label=a",
		[]string{"1.out", "SK"},
		underKey,
	).Refused(422, model.InvalidInput)
	postForm(t, api, "/v1/batches", nil).Refused(422, model.InvalidInput)
	h.Equal(t, "batches", api.Cluster.Count(`SELECT count(*) FROM batches WHERE id > 0`), 0)
	h.Equal(t, "the key is free", api.Submit("?label=b", board, underKey).Labels, []string{"b"})
}

func TestAResendThatDiffersLeavesTheBatchAsItWas(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	files := newHeapFiles(6).files
	for what, c := range map[string]struct {
		query string
		files []string
	}{
		"item 3 differs: the body has another game": {files: slices.Replace(slices.Clone(files), 7, 8, "99\n")},
		"item 2 differs: the batch has the name":    {files: slices.Replace(slices.Clone(files), 4, 5, "other.in")},
		"item 3 differs: the body ends":             {files: files[:6]},
		"item 1 differs: the body has no valid":     {files: slices.Replace(slices.Clone(files), 3, 4, "")},
		"item 0 differs":                            {"?misere=true", files},
		"labels":                                    {"?label=other", files},
	} {
		key := underKey + what
		old := abortedWith(t, api, "/v1/batches", files[:8], key)
		if what != "labels" {
			reply := postForm(t, api, "/v1/batches/"+old.ID+"/items"+c.query, c.files)
			refusal := reply.Refused(422, model.InvalidInput)
			h.Contains(t, refusal.Detail, what)
			h.Equal(t, "reason", refusal.Reason, model.ItemsDiffer)
		}
		reply := postForm(t, api, "/v1/batches"+c.query, c.files, key)
		reply.Refused(409, model.UploadInProgress)
		h.Equal(t, "Retry-After", reply.Header.Get("Retry-After"), "2")
		next := h.Decode[model.Batch](postForm(t, api, "/v1/batches"+c.query, c.files, key), 202)
		h.Equal(t, "the next try makes a new batch", next.ID != old.ID, true)
		h.Equal(t, "the old batch", api.Batch(old.ID), old)
	}
}

func TestOnlyOneUploadHasABatch(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	set := newHeapFiles(8)
	batch := abortedWith(t, api, "/v1/batches", set.files[:8], underKey)
	path := "/v1/batches/" + batch.ID + "/items"
	slow, slowRest := startForm(t, api, path, set.files[:6]) // is still comparing
	quick, quickRest := startForm(t, api, path, set.files)
	quick.Stored(4)
	postForm(t, api, path, set.files).Refused(409, model.UploadInProgress)
	postForm(t, api, "/v1/batches", set.files, underKey).Refused(409, model.UploadInProgress)
	h.Equal(t, "the slow one is refused", slow.Finish(slowRest).Status/100, 4)
	api.Verify(h.Decode[model.Batch](quick.Finish(quickRest), 202), set.answers)
}

func TestAnUploadThatWasCancelledIsNotResumed(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	files := newHeapFiles(3).files
	upload, rest := startForm(t, api, "/v1/batches", files, underKey)
	path := "/v1/batches/" + upload.Stored(1).ID
	api.Post(path+"/cancel", "").Expect(200)
	upload.Finish(rest).Refused(409, model.Conflict)
	h.Contains(t, postForm(t, api, path+"/items", files).Refused(409, model.Conflict).Detail, "cancelled")
}

func TestAResumptionKeepsTheLimitsTheSenderAndTheWarnings(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.GuardedAPI("--max-items", "4").As(c.NewKey("ann", "submit"))
	bob := api.As(c.NewKey("bob", "submit"))
	admin := api.As(c.NewKey("root", "admin"))
	files := newHeapFiles(5).files
	body, header := form(t, files...)
	body = strings.Replace(body, `"file"; filename="0.in"`, `"note"`, 1)
	threeFiles, _, _ := strings.Cut(body, "3.in")
	batch := api.StartUpload("/v1/batches", threeFiles, header).CutAfter(2)
	path := "/v1/batches/" + batch.ID + "/items"

	postForm(t, bob, path+"?from=3", files[6:8]).Refused(403, model.Forbidden)
	h.Contains(t, api.Post(path, body, header).Refused(413, model.TooLarge).Detail, "--max-items")
	h.Contains(t, postForm(t, api, path+"?from=3", files[6:]).Refused(413, model.TooLarge).Detail, "--max-items")
	batch = h.Decode[model.Batch](postForm(t, admin, path+"?from=3", files[6:8]), 202)
	h.Equal(t, "sender", *batch.SubmittedBy, "ann")
	h.Equal(t, "warnings", len(batch.Warnings), 1)
}

func TestALargeBoardThatIsOnlyComparedIsNotWritten(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	files := []string{"large.in", h.Boards(1, 1200, 1), "small.in", board}
	first := abortedWith(t, api, "/v1/batches", files[:2], underKey)
	const blobsBegun = `SELECT last_value FROM blobs_id_seq`
	before := api.Cluster.Count(blobsBegun)
	batch := h.Decode[model.Batch](postForm(t, api, "/v1/batches/"+first.ID+"/items?tests=true", files), 202)
	h.Equal(t, "items", batch.Counts, model.Counts{Total: 2, Pending: 2})
	h.Equal(t, "blobs", api.Cluster.Count(blobsBegun), before)
}
