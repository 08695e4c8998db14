package e2e

import (
	"encoding/csv"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

const smallSweep = "rules?max_move=3"

// twoSenders starts an API with no worker, and returns clients that have the keys ann and bob.
func twoSenders(t *testing.T, flags ...string) (ann, bob *h.API) {
	c := h.New(t)
	annKey := c.NewKey("ann", "submit")
	bobKey := c.NewKey("bob", "submit")
	api := c.GuardedAPI(flags...)
	return api.As(annKey), api.As(bobKey)
}

// stallAs is stall for a request with a key. The rest is further headers, an empty line and any body.
func stallAs(t *testing.T, api *h.API, target, rest string) net.Conn {
	return stall(t, api, target+" HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "+api.Key+"\r\n"+rest)
}

func awaitPending(t *testing.T, api *h.API, items int64) {
	t.Helper()
	h.Eventually(t, "the requests have begun", func() bool { return api.Status().PendingItems == items })
}

func TestAKeyGetsAShareOfTheWaits(t *testing.T) {
	t.Parallel()
	ann, bob := twoSenders(t, "--max-waits", "4")
	wait := func(api *h.API, heap string) net.Conn {
		return stallAs(t, api, "POST /v1/jobs?wait=60s", "Content-Length: 2\r\n\r\n"+heap+"\n")
	}
	first := wait(ann, "1")
	wait(ann, "2")
	wait(ann, "3")
	awaitPending(t, ann, 3)
	const path = "/v1/feed?wait=1ms"
	refusal := ann.Get(path)
	h.Equal(t, "refusal", refusal.Refused(429, model.RateLimited).Detail,
		"this key is at its share, 3 of the API's limit of 4 waiting requests (--max-waits)")
	h.Equal(t, "it has Retry-After", refusal.Header.Get("Retry-After") != "", true)

	wait(bob, "4")
	awaitPending(t, bob, 4)
	h.Equal(t, "refusal", bob.Get(path).Refused(429, model.RateLimited).Detail,
		"the API is at its limit of 4 waiting requests (--max-waits)")

	h.Check(t, first.Close())
	h.Eventually(t, "ann may wait again", func() bool { return ann.Get(path).Status == 200 })
}

func TestAKeyGetsAShareOfTheUploads(t *testing.T) {
	t.Parallel()
	ann, bob := twoSenders(t, "--max-uploads", "2")
	upload := stallAs(t, ann, "POST /v1/batches", "Content-Length: 6\r\n\r\n6\n7\n")
	awaitPending(t, ann, 2)
	large := strings.Repeat("7\n", 40_000)
	h.Equal(t, "refusal", ann.Post("/v1/batches", large).Refused(429, model.RateLimited).Detail,
		"this key is at its share, 1 of the API's limit of 2 uploads at once (--max-uploads)")
	h.Equal(t, "a small body", ann.Submit("", "5\n").Counts.Total, 1)

	// The API asks for this body only once the request queues for its turn.
	queued := stallAs(t, ann, "POST /v1/batches", "Content-Length: 80000\r\nExpect: 100-continue\r\n\r\n")
	status, _ := replyOn(t, queued)
	h.Equal(t, "the request that queues", status, http.StatusContinue)
	h.Must(io.WriteString(upload, "8\n"))(t)
	h.Must(io.WriteString(queued, large))(t)
	status, _ = replyOn(t, queued)
	h.Equal(t, "its upload", status, http.StatusAccepted)

	stallAs(t, ann, "POST /v1/batches", "Content-Length: 6\r\n\r\n6\n7\n")
	awaitPending(t, ann, 40_006)
	h.Equal(t, "another key's large body", bob.Submit("", large).Counts.Total, 40_000)
}

func TestAKeyGetsAShareOfTheDownloads(t *testing.T) {
	t.Parallel()
	ann, bob := twoSenders(t, "--max-downloads", "2")
	batch := ann.Submit("", strings.Repeat("5\n", 80_000)) // its export is more than the sockets hold
	download := stallAs(t, ann, "GET /v1/batches/"+batch.ID+"/items?format=ndjson", "\r\n")
	h.Must(download.Read(make([]byte, 1)))(t)
	const path = "/v1/results?format=csv"
	h.Equal(t, "refusal", ann.Get(path).Refused(429, model.RateLimited).Detail,
		"this key is at its share, 1 of the API's limit of 2 downloads at once (--max-downloads)")
	bob.Get(path).Expect(200)
	h.Check(t, download.Close())
	h.Eventually(t, "ann may download again", func() bool { return ann.Get(path).Status == 200 })
}

// listedIDs returns the ids of a list of batches or sweeps, which it reads in pages of one.
func listedIDs(api *h.API, path string) (ids []string) {
	for _, entry := range every[struct{ ID string }](api, path, 1) {
		ids = append(ids, entry.ID)
	}
	return ids
}

func TestBatchesAndSweepsNameTheirSender(t *testing.T) {
	t.Parallel()
	const formula = "=채점 & 'co'"
	ann, _ := twoSenders(t)
	c := ann.Cluster
	other := ann.As(c.NewKey(formula, "submit"))
	keyless := c.API()
	first := ann.Submit("", "1\n")
	others := other.Submit("", "2\n")
	second := ann.Submit("?label=x", "3\n")
	nobodys := keyless.Submit("", "4\n")
	sweep := ann.Ask(smallSweep, "")
	other.Ask(smallSweep, "")
	nobodysSweep := keyless.Ask(smallSweep, "")

	h.Equal(t, "a batch's sender", model.Text(other.Batch(first.ID).SubmittedBy), "ann")
	h.Equal(t, "a sweep's sender", model.Text(other.Sweep(sweep.ID).SubmittedBy), "ann")
	h.Contains(t, ann.Get("/v1/batches/"+nobodys.ID).Body, `"submitted_by":null`)
	h.Contains(t, ann.Get("/v1/sweeps/"+nobodysSweep.ID).Body, `"submitted_by":null`)
	for path, want := range map[string][]string{
		"batches?submitted_by=ann":         {second.ID, first.ID},
		"batches?submitted_by=ann&label=x": {second.ID},
		"batches?submitted_by=Ann":         nil,
		"batches?submitted_by=%00%FF":      nil,
		"sweeps?submitted_by=ann":          {sweep.ID},
		"sweeps?submitted_by=bob":          nil,
	} {
		h.Equal(t, path, listedIDs(ann, "/v1/"+path), want)
	}

	for _, list := range []string{"batches", "sweeps"} {
		h.Contains(t, ann.Cairn(list, "--submitted-by", formula).Expect(t, 0).Stdout, "SUBMITTED BY\n", formula+"\n")
		text := ann.Cairn(list, "--submitted-by", formula, "--format", "csv").Expect(t, 0).Stdout
		var lastColumn []string
		for _, record := range h.Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t) {
			lastColumn = append(lastColumn, record[len(record)-1])
		}
		h.Equal(t, "the last column of "+list, lastColumn, []string{"submitted_by", "'" + formula})
	}
	const inView = `SELECT count(*) FROM cairn_batches WHERE id = $1 AND submitted_by IS NOT DISTINCT FROM $2`
	h.Equal(t, "a sender in the view", c.Count(inView, others.ID, formula), 1)
	h.Equal(t, "no sender in the view", c.Count(inView, nobodys.ID, nil), 1)
}

func TestAnIdempotencyKeyBelongsToItsSender(t *testing.T) {
	t.Parallel()
	const header = "Idempotency-Key: nightly"
	ann, bob := twoSenders(t)
	c := ann.Cluster
	ids := map[string]bool{}
	for _, api := range []*h.API{ann, bob, c.API()} {
		batch := api.Submit("", "5\n", header)
		h.Equal(t, "a repeated batch", api.Submit("", "5\n", header).ID, batch.ID)
		api.Post("/v1/batches", "6\n", header).Refused(422, model.KeyReused)
		ids[batch.ID] = true

		var sweeps [4]model.Sweep
		var racers sync.WaitGroup
		for i := range sweeps {
			racers.Go(func() { sweeps[i] = api.Ask(smallSweep, "", header) })
		}
		racers.Wait()
		for _, sweep := range sweeps {
			ids[sweep.ID] = true
		}
	}
	h.Equal(t, "batches and sweeps of three senders", len(ids), 6)

	stallAs(t, ann, "POST /v1/batches", "Idempotency-Key: slow\r\nContent-Length: 6\r\n\r\n6\n7\n")
	h.Eventually(t, "the upload has begun",
		func() bool { return len(listedIDs(ann, "/v1/batches?state=receiving")) == 1 })
	ann.Post("/v1/batches", "5\n", "Idempotency-Key: slow").Refused(409, model.UploadInProgress)
	bob.Submit("", "5\n", "Idempotency-Key: slow")

	c.Cairn("keys", "revoke", "bob").Expect(t, 0)
	renewed := bob.As(c.NewKey("bob", "submit"))
	h.Equal(t, "a new key of the same name finds the batch", ids[renewed.Submit("", "5\n", header).ID], true)
}

func TestAnEarlierReleasesIdempotencyKeyAnswersToAnySender(t *testing.T) {
	t.Parallel()
	const header = "Idempotency-Key: kept"
	const batchID = "ztr5zuhpek43"
	c := restored(t, "schema-8")
	// The dump's pending sweep was sent without one, so it gets the key that this header would have stored.
	h.Exec(t, c.DatabaseURL, `UPDATE batches SET idempotency_key = E'\nkept' WHERE id = 9`)
	api := c.GuardedAPI()
	sweepID := listedIDs(api.As(c.NewKey("reader", "read")), "/v1/sweeps?state=running")[0]
	for _, sender := range []*h.API{api.As(c.NewKey("ann", "submit")), api.As(c.NewKey("bob", "submit")), c.API()} {
		batch := sender.Submit("", "101\n102\n", header)
		h.Equal(t, "the batch", batch.ID, batchID)
		h.Equal(t, "its sender", batch.SubmittedBy, nil)
		sender.Post("/v1/batches", "103\n", header).Refused(422, model.KeyReused)
		h.Equal(t, "the sweep", sender.Ask("rules?min_move=3&max_move=3&size=3", "", header).ID, sweepID)
	}
}

func TestCancelTakesSeveralIDsAndGoesOnPastAFailure(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	batch := api.Submit("", "5\n")
	sweep := api.Ask(smallSweep, "")
	api.Post("/v1/jobs", "9\n").Expect(202)
	hash := hashOf("9\n")[:12]

	out := api.Cairn("cancel", batch.ID, "missing", sweep.ID, hash).Expect(t, 3)
	h.Equal(t, "output", out.Stdout, "batch "+batch.ID+" cancelled: 0 of 1 solved, 1 cancelled\n"+
		"sweep "+sweep.ID+" cancelled: 0 of 7 solved, 7 cancelled\n"+
		"job "+hash+" cancelled\n")
	const missing = `no batch has the id "missing", nor does any sweep`
	h.Contains(t, out.Stderr, "cairn: missing: "+missing)
	h.Contains(t, api.Cairn("cancel", "missing").Expect(t, 3).Stderr, "cairn: "+missing)
	api.Cairn("cancel", batch.ID, sweep.ID).Expect(t, 0)
}

func TestCancelStopsAllThatOneSenderHasUnfinished(t *testing.T) {
	t.Parallel()
	ann, bob := twoSenders(t)
	done := ann.Submit("", broken)
	running := ann.Submit("", "5\n")
	sweep := ann.Ask(smallSweep, "")
	bobsBatch := bob.Submit("", "5\n")
	bobsSweep := bob.Ask(smallSweep, "")
	stallAs(t, ann, "POST /v1/batches", "Content-Length: 6\r\n\r\n6\n7\n")
	awaitPending(t, ann, 18)
	receiving := listedIDs(ann, "/v1/batches?state=receiving")[0]

	for _, wrong := range [][]string{{}, {running.ID, "--submitted-by", "ann"}, {"--submitted-by", ""}} {
		h.Contains(t, bob.Cairn(append([]string{"cancel"}, wrong...)...).Expect(t, 2).Stderr, "--submitted-by")
	}
	h.Equal(t, "output", bob.Cairn("cancel", "--submitted-by", "ann").Expect(t, 0).Stdout,
		"batch "+receiving+" cancelled: 0 of 2 solved, 2 cancelled\n"+
			"batch "+running.ID+" cancelled: 0 of 1 solved, 1 cancelled\n"+
			"sweep "+sweep.ID+" cancelled: 0 of 7 solved, 7 cancelled\n")
	h.Equal(t, "done", listedIDs(ann, "/v1/batches?state=done"), []string{done.ID})
	h.Equal(t, "running batches", listedIDs(ann, "/v1/batches?state=running"), []string{bobsBatch.ID})
	h.Equal(t, "running sweeps", listedIDs(ann, "/v1/sweeps?state=running"), []string{bobsSweep.ID})
	again := bob.Cairn("cancel", "--submitted-by", "ann").Expect(t, 0)
	h.Equal(t, "a second time", again.Stdout+again.Stderr, "no unfinished batch or sweep was submitted by ann\n")
}
