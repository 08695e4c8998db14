package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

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
	list := c.Cairn("webhooks", "list").Expect(t, 0).Stdout
	h.Contains(t, list, "307 Temporary Redirect, and redirects are not followed", "500 Internal")
	if !regexp.MustCompile(` 30 +0 +failing .* 20\d\d-`).MatchString(list) {
		t.Errorf("no receiver has a backlog of 30, is failing, and has the time of an error:\n%s", list)
	}
	h.Contains(t, c.Cairn("webhooks", "test", "moved").Expect(t, 1).Stderr, "redirects are not followed")
	stuckTest.Await("did not answer within 15s")
	h.Equal(t, "exit status", stuckTest.State().ExitCode(), 1)

	const counted = `SELECT count(*) FROM webhooks WHERE name = 'moved' AND failing_for > '0'`
	h.Eventually(t, "its time of failing is counted", func() bool { return c.Count(counted) == 1 })
}

// brokenReceiver adds the webhook "site", which answers with a status until it is mended.
func brokenReceiver(c *h.Cluster, status int) (site *h.Receiver, mend func()) {
	var mended atomic.Bool
	site = c.Receiver("site", func(_ int, w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			w.WriteHeader(status)
		}
	})
	return site, func() { mended.Store(true) }
}

// awaitReceiver returns the first receiver, once it has a state and a backlog.
func awaitReceiver(t *testing.T, api *h.API, state model.ReceiverState, backlog int64) (r model.Receiver) {
	t.Helper()
	h.Eventually(t, fmt.Sprintf("the receiver is %s, with %d events", state, backlog), func() bool {
		r = api.Status().Webhooks[0]
		return r.State == state && r.Backlog == backlog
	})
	return r
}

func TestA410PausesAReceiverUntilItIsResumedWithAllThatItMissed(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	site, mend := brokenReceiver(c, http.StatusGone)
	api := c.API()
	c.Worker()
	ended := []string{api.Submit("", "x").ID}
	awaitReceiver(t, api, model.ReceiverPaused, 1)
	for range 39 {
		ended = append(ended, api.Submit("", "x").ID)
	}
	paused := awaitReceiver(t, api, model.ReceiverPaused, 40)
	h.Equal(t, "trouble", *paused.Trouble, "paused, since it answered 410 Gone")
	h.Equal(t, "calls", len(site.Calls()), 1)
	h.Contains(t, c.Cairn("status", "--url", api.URL).Expect(t, 0).Stdout, *paused.Trouble)
	h.Contains(t, c.Cairn("doctor").Expect(t, 1).Stdout, "site is paused", "40 events", "cairn webhooks resume site")
	h.Contains(t, api.Get("/metrics").Body,
		`cairn_webhook_paused{webhook="site"} 1`, `cairn_webhook_backlog_events{webhook="site"} 40`)

	mend()
	h.Contains(t, c.Cairn("webhooks", "resume", "site").Expect(t, 0).Stderr, "resumed", "40 events")
	awaitReceiver(t, api, model.ReceiverOK, 0)
	var arrived []string
	for _, call := range site.Calls()[1:] {
		arrived = append(arrived, call.Data.ID)
	}
	h.Equal(t, "the batches, in order", arrived, ended)
	h.Contains(t, c.Cairn("doctor").Expect(t, 0).Stdout, "ok    webhook   site")
	h.Contains(t, c.Cairn("webhooks", "resume", "site").Expect(t, 0).Stderr, "was not paused")
	h.Contains(t, c.Cairn("webhooks", "resume", "other").Expect(t, 1).Stderr, "no webhook is named")
}

func TestThreeDaysOfFailuresPauseButTimeWhenCairnWasOffDoesNot(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	site, mend := brokenReceiver(c, http.StatusInternalServerError)
	api := c.API()
	api.Submit("", "x")
	awaitReceiver(t, api, model.ReceiverFailing, 1)
	api.Stop(syscall.SIGTERM)

	h.Exec(t, c.DatabaseURL, `UPDATE webhooks SET last_error_at = now() - interval '30 days';
		UPDATE deliveries SET created_at = now() - interval '30 days', due_at = now() - interval '30 days'`)
	api = c.API()
	const recent = `SELECT count(*) FROM webhooks WHERE last_error_at > now() - interval '1 day'`
	h.Eventually(t, "it fails again", func() bool { return c.Count(recent) == 1 })
	h.Equal(t, "state", api.Status().Webhooks[0].State, model.ReceiverFailing)

	h.Exec(t, c.DatabaseURL, `UPDATE webhooks SET failing_for = '72 hours'; UPDATE deliveries SET due_at = now()`)
	h.Contains(t, *awaitReceiver(t, api, model.ReceiverPaused, 1).Trouble, "three days")
	api.Await("paused a webhook")
	mend()
	calls := len(site.Calls())
	c.Cairn("webhooks", "resume", "site").Expect(t, 0)
	awaitReceiver(t, api, model.ReceiverOK, 0)
	h.Equal(t, "the call after the pause", site.Calls()[calls], site.Calls()[0])
}

func TestAnEventThatIsAlwaysRefusedShowsButPausesNothing(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	_, mend := brokenReceiver(c, http.StatusBadRequest)
	api := c.API()
	api.Submit("", "x")
	awaitReceiver(t, api, model.ReceiverFailing, 1)
	api.Stop(syscall.SIGTERM)
	h.Exec(t, c.DatabaseURL, `UPDATE deliveries SET attempts = 80, due_at = now() + interval '1 hour';
		UPDATE webhooks SET failing_for = '72 hours'`)

	mend()
	api = c.API()
	c.Worker()
	api.Submit("", "x")
	h.Eventually(t, "it takes another event", func() bool {
		return c.Count(`SELECT count(failing_for) FROM webhooks`) == 0
	})
	const trouble = "failing to take its oldest event, after 80 calls"
	h.Equal(t, "trouble", *awaitReceiver(t, api, model.ReceiverFailing, 1).Trouble, trouble)
	h.Contains(t, c.Cairn("doctor").Expect(t, 0).Stdout, "warn  webhook   site is "+trouble, "400 Bad Request")
	h.Contains(t, api.Get("/metrics").Body, `cairn_webhook_failing{webhook="site"} 1`)
	c.Cairn("webhooks", "resume", "site").Expect(t, 0)
	awaitReceiver(t, api, model.ReceiverOK, 0)
}

func TestRetryAfterHoldsBackEveryEventOfAReceiver(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	busy := c.Receiver("busy", func(before int, w http.ResponseWriter, _ *http.Request) {
		if before == 0 {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	sound := c.Receiver("sound", nil)
	api := c.API()
	api.Submit("", "x")
	awaitReceiver(t, api, model.ReceiverFailing, 1)
	for n := 2; n <= 3; n++ {
		api.Submit("", "x")
		sound.Await(t, n)
	}
	h.Equal(t, "calls", len(busy.Calls()), 1)
	h.Exec(t, c.DatabaseURL, `UPDATE webhooks SET retry_after = retry_after - interval '1 hour'`)
	awaitReceiver(t, api, model.ReceiverOK, 0)
	h.Equal(t, "calls", len(busy.Calls()), 4)
}

func TestAFailingReceiverIsShownWithoutItsCredentials(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	address := "http://user-s3cret:password-s3cret@127.0.0.1:" + h.FreePort(t) + "/hook?token=s3cret"
	c.Cairn("webhooks", "add", "site", address).Expect(t, 0)
	api := c.API()
	c.Worker()
	api.Submit("", "x")
	awaitReceiver(t, api, model.ReceiverFailing, 1)
	for shown, want := range map[string]string{
		api.Get("/v1/status").Body:                              `"state":"failing"`,
		api.Get("/metrics").Body:                                `cairn_webhook_failing{webhook="site"} 1`,
		c.Cairn("status", "--url", api.URL).Expect(t, 0).Stdout: "failing for",
		c.Cairn("doctor").Expect(t, 0).Stdout:                   "warn  webhook   site is failing",
		c.Cairn("webhooks", "list").Expect(t, 0).Stdout:         "connection refused",
		api.Await(`(.*a webhook's call failed.*)`):              "connection refused",
	} {
		h.Contains(t, shown, want)
		if strings.Contains(shown, "s3cret") || strings.Contains(shown, "whsec_") {
			t.Errorf("a secret is shown in %s", shown)
		}
	}
}

func TestAfterARotationCallsCarryBothSignaturesForADay(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	type call struct {
		header http.Header
		body   []byte
	}
	calls := make(chan call, 10)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a part of it would fail to verify
		calls <- call{r.Header, body}
	}))
	defer server.Close()
	secrets := []string{c.Cairn("webhooks", "add", "site", server.URL).Expect(t, 0).Stdout}
	secrets = append(secrets, c.Cairn("webhooks", "rotate", "site").Expect(t, 0).Stdout)
	api := c.API()
	// verifies has both an ending and a test event sent, and checks which of the secrets verify them.
	verifies := func(want ...bool) {
		t.Helper()
		api.Submit("", "x")
		c.Cairn("webhooks", "test", "site").Expect(t, 0)
		h.Eventually(t, "both calls come", func() bool { return len(calls) == 2 })
		for _, got := range []call{<-calls, <-calls} {
			h.Contains(t, got.header.Get("User-Agent"), "Cairn/")
			for i, secret := range secrets {
				verifier := h.Must(standard.NewWebhook(strings.TrimSpace(secret)))(t)
				h.Equal(t, fmt.Sprint("secret ", i), verifier.Verify(got.body, got.header) == nil, want[i])
			}
		}
	}
	verifies(true, true)
	h.Exec(t, c.DatabaseURL, `UPDATE webhooks SET old_secret_until = old_secret_until - interval '23 hours'`)
	verifies(true, true)
	h.Exec(t, c.DatabaseURL, `UPDATE webhooks SET old_secret_until = old_secret_until - interval '1 hour'`)
	verifies(false, true)
	h.Equal(t, "a secret for no webhook", c.Cairn("webhooks", "rotate", "other").Expect(t, 1).Stdout, "")
}

func TestOnlyAPausedReceiverLosesEventsAndOnlyBeyondItsNewest100000(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	c.Receiver("paused", nil)
	c.Receiver("waiting", nil)
	h.Exec(t, c.DatabaseURL, `
		UPDATE webhooks SET paused_reason = 'restored' WHERE name = 'paused';
		UPDATE webhooks SET retry_after = now() + interval '1 day' WHERE name = 'waiting';
		INSERT INTO deliveries (webhook_id, event_id, body, created_at)
		SELECT id, n, '{}', now() - interval '1 day' + n * interval '1 ms' FROM webhooks, generate_series(1, 99999) n`)
	api := c.API()
	api.Submit("", "x")
	h.Equal(t, "dropped at the bound", awaitReceiver(t, api, model.ReceiverPaused, 100_000).DroppedEvents, 0)
	api.Submit("", "x")
	api.Submit("", "x")
	h.Eventually(t, "two more events come", func() bool { return api.Status().Webhooks[1].Backlog == 100_002 })
	h.Equal(t, "dropped", awaitReceiver(t, api, model.ReceiverPaused, 100_000).DroppedEvents, 2)
	h.Equal(t, "the oldest two of both", c.Count(`SELECT count(*) FROM deliveries WHERE event_id IN ('1', '2')`), 2)
	h.Contains(t, c.Cairn("doctor").Stdout, "restored from a backup", "paused: it has lost 2 events")
	h.Contains(t, api.Get("/metrics").Body, `cairn_webhook_dropped_events_total{webhook="paused"} 2`)
	api.Kill()
	h.Contains(t, c.Cairn("webhooks", "resume", "paused").Expect(t, 0).Stderr, "100,000 events", "has lost 2 events")
}
