//go:build browser

package browser

import (
	"net/http"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestSeeAPausedWebhook(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	c.Receiver("<b>site</b>", func(_ int, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	api := c.API()
	api.Submit("", "x")
	p := open(t, api.URL)
	p.visit("/workers")
	p.shows("The webhook <b>site</b> is paused, since it answered 410 Gone", "1 waiting", "0 dropped")
	p.inspect("paused-webhook")
}

func TestSeeWhatRunsAndCancelIt(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	c.Worker("--concurrency", "2")
	slow := h.SlowGames(3)
	batch := api.Submit("", slow[0])
	single := h.Decode[model.Job](api.Post("/v1/jobs", slow[1]), 202)
	p := open(t, api.URL)
	p.visit("/workers")
	p.shows("2 of 2 busy", "items/s", batch.ID, "single jobs", single.Hash[:12], "MiB")
	waiting := h.Decode[model.Job](api.Post("/v1/jobs", slow[2]), 202)
	p.shows("1 game waits for a free slot")
	p.inspect("running")

	p.visit("/jobs/" + waiting.Hash)
	p.shows("1 game waits for a free slot")
	p.inspect("pending-job")
	p.click("#cancel")
	p.shows("cancelled")

	p.visit("/jobs/" + api.Items(batch.ID)[0].Hash)
	p.shows("pending")
	p.click("#cancel")
	p.shows("A batch still awaits this job")
	p.visit("/batches/" + batch.ID)
	p.shows("of workers' time")
}
