//go:build faults

package faults

import (
	"errors"
	"io"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestPostgresRestarted(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	api, batch := midBatch(t, c, func(*h.API, *h.Process) { c.Postgres.Stop() })
	watch := h.Start(t, api.Command("watch", batch.ID))
	watch.Await("trying again")
	for _, reply := range []h.Reply{
		api.Get("/readyz"),
		api.Get("/v1/results"),
		api.Post("/v1/batches", "5"),
		api.Post("/v1/jobs", "5"),
	} {
		reply.Refused(503, model.Unavailable)
		h.Equal(t, "Retry-After", reply.Header.Get("Retry-After"), "2")
	}
	api.Get("/healthz").Expect(200)
	c.StartPostgres()
	h.Eventually(t, "the API is ready", func() bool { return api.Get("/readyz").Status == 200 })
	watch.Await("done: 40,000 of 40,000")
	verify(t, api, batch)
}

func TestAWaitingSubmitterKeepsItsBatchWhenPostgresFails(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	api := c.API()
	awaitReply := api.Begin("POST", "/v1/batches?wait=10s", strings.NewReader("5"))
	h.Eventually(t, "the batch is stored", func() bool {
		return c.Count(`SELECT count(*) FROM slices s, batches b
			WHERE b.id = batch_id AND b.state = 'running' AND s.changed_at < now() - interval '1s'`) == 1
	})
	c.Postgres.Stop()
	batch := h.Decode[model.Batch](awaitReply(), 202)
	c.StartPostgres()
	c.Worker()
	api.Verify(batch, []string{"SK"})
}

func TestAnExportBreaksVisiblyWhenPostgresFails(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	api := c.API()
	c.Worker()
	api.Finish(api.Submit("", boards()))
	// It is more than the sockets hold.
	if err := api.ReadWhile("/v1/results?format=ndjson", c.Postgres.Stop); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the export ended with %v, as if it were whole", err)
	}
}
