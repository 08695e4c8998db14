package e2e

import (
	"net/http"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestEachEndingOfABatchIsOneEvent(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	all, labelled := c.Receiver("all", nil), c.Receiver("site", nil, "--label", "contest:42")
	api := c.API("--max-items", "2")
	batch := api.Submit("?label=contest:42", "Input\n5\n")
	api.Post("/v1/batches/"+batch.ID+"/cancel", "").Expect(200)
	all.Await(t, 1)
	api.Post("/v1/batches/"+batch.ID+"/retry", "").Expect(200)
	c.Worker()
	all.Await(t, 2)
	api.Submit("", "5") // all cached
	all.Await(t, 3)
	api.Post("/v1/batches", "5\n5\n5\n").Expect(413)
	all.Await(t, 4)
	api.Do("DELETE", "/v1/batches/"+api.Submit("", "5").ID, "").Expect(204) // before any process could notice its end
	api.Post("/v1/jobs?wait=60s", "6").Expect(200)

	var ended []model.BatchState
	ids := map[string]bool{}
	for _, call := range all.Await(t, 5) {
		ended = append(ended, call.Data.State)
		ids[call.ID] = true
		h.Equal(t, "type", call.Type, "batch.finished")
		h.Equal(t, "it has warnings", strings.Contains(call.Body, "warnings"), false)
	}
	h.Eventually(t, "the outbox is empty", func() bool { return c.Count(`SELECT count(*) FROM deliveries`) == 0 })
	h.Equal(t, "endings", ended, []model.BatchState{"cancelled", "done", "done", "aborted", "done"})
	h.Equal(t, "ids and calls", []int{len(ids), len(all.Calls()), len(labelled.Calls())}, []int{5, 5, 2})
	h.Contains(t, labelled.Calls()[1].Body, `{"type":"batch.finished","timestamp":"20`, `"data":{"id":"`+batch.ID,
		`"labels":["contest:42"]`, `"solved":1`)

	c.Cairn("webhooks", "test", "site").Expect(t, 0)
	h.Equal(t, "the test event", labelled.Calls()[2].Type, "webhook.test")
	c.Cairn("webhooks", "add", "site", "http://127.0.0.1:1").Expect(t, 1)
	c.Cairn("webhooks", "add", "other", "ftp://127.0.0.1").Expect(t, 2)
	c.Cairn("webhooks", "remove", "site").Expect(t, 0)
	c.Cairn("webhooks", "remove", "site").Expect(t, 1)
}

func TestABadReceiverIsTriedAgainAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	stuck := c.Receiver("stuck", func(_ int, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	moved := c.Receiver("moved", func(_ int, w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	flaky := c.Receiver("flaky", func(before int, w http.ResponseWriter, _ *http.Request) {
		if before == 0 {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}, "--label", "once")
	sound := c.Receiver("sound", nil)
	api := c.API()
	api.Submit("?label=once", "x")
	for range 29 {
		api.Submit("", "x")
	}
	sound.Await(t, 30)
	if calls := len(stuck.Calls()); calls > 8 {
		t.Errorf("the stuck receiver has had %d calls, so the sound one waited for it", calls)
	}
	// This takes the whole timeout of a call, so it runs beside the waits below.
	stuckTest := h.Start(t, c.Command("cairn", "webhooks", "test", "stuck"))

	calls := flaky.Await(t, 2)
	h.Equal(t, "the second attempt", calls[1], calls[0])
	moved.Await(t, 31)
	h.Contains(t, strings.Join(strings.Fields(c.Cairn("webhooks", "list").Expect(t, 0).Stdout), " "), "/hook 30 20",
		"307 Temporary Redirect, and redirects are not followed", "500 Internal")
	h.Contains(t, c.Cairn("webhooks", "test", "moved").Expect(t, 1).Stderr, "redirects are not followed")
	stuckTest.Await("did not answer within 15s")
	h.Equal(t, "exit status", stuckTest.State().ExitCode(), 1)

	const refused = `SELECT count(*) FROM deliveries WHERE webhook_id = (SELECT id FROM webhooks WHERE name = 'moved')`
	h.Exec(t, c.DatabaseURL, `UPDATE deliveries SET created_at = now() - interval '73 hours', due_at = now()`)
	h.Eventually(t, "it is given up after three days", func() bool { return c.Count(refused) == 0 })
	api.Await("gave up an event")
}
