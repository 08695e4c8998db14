//go:build faults

package faults

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

const key = "Idempotency-Key: the-upload"

func newest(api *h.API) (batch model.Batch) {
	if page := h.Decode[model.Page[model.Batch]](api.Get("/v1/batches?limit=1"), 200); len(page.Data) > 0 {
		batch = page.Data[0]
	}
	return batch
}

// halfUpload sends half of the boards, and returns once some are stored.
func halfUpload(t *testing.T, api *h.API) (*io.PipeWriter, model.Batch, <-chan h.Reply) {
	body, upload := io.Pipe()
	replies := make(chan h.Reply, 1)
	go func() {
		reply, _ := api.Try("POST", "/v1/batches", body, key) // a broken upload may get none
		replies <- reply
	}()
	t.Cleanup(func() { _ = upload.Close() })
	h.Must(io.WriteString(upload, boards()[:len(boards())/2]))(t)
	h.Eventually(t, "some items are stored", func() bool { return newest(api).Counts.Total > 0 })
	return upload, newest(api), replies
}

func sendAgain(t *testing.T, api *h.API, first model.Batch) {
	start := time.Now()
	first = api.Finish(first)
	t.Logf("the batch was aborted %.1f s after the fault", time.Since(start).Seconds())
	h.Equal(t, "state", first.State, "aborted")
	h.Equal(t, "pending items", first.Counts.Pending, 0)
	api.Post("/v1/batches/"+first.ID+"/retry", "").Refused(409, model.Conflict)
	second := api.Submit("", boards(), key)
	h.Equal(t, "the batch", second.ID, first.ID)
	verify(t, api, second)
}

func TestUploadCutOffByTheClient(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	upload, batch, _ := halfUpload(t, api)
	upload.CloseWithError(errors.New("gone"))
	sendAgain(t, api, batch)
}

func TestUploadCutOffByTheAPIsDeath(t *testing.T) {
	t.Parallel()
	doomed := h.Running(t)
	api := doomed.Cluster.API()
	_, batch, _ := halfUpload(t, doomed)
	doomed.Kill()
	sendAgain(t, api, batch)
}

func TestUploadCutOffByACrashOfPostgres(t *testing.T) {
	t.Parallel()
	c := h.NewIsolated(t)
	api := c.API()
	c.Worker()
	upload, batch, replies := halfUpload(t, api)
	c.Postgres.Signal(syscall.SIGQUIT)
	c.Postgres.Stop()
	upload.CloseWithError(errors.New("gone"))
	<-replies
	c.StartPostgres()
	h.Eventually(t, "the API is ready", func() bool { return api.Get("/readyz").Status == 200 })
	sendAgain(t, api, batch)
}

func TestAFrozenUploadIsFencedOffFromItsSuccessor(t *testing.T) {
	t.Parallel()
	frozen := h.Running(t)
	api := frozen.Cluster.API()
	half := len(boards()) / 2
	zombie := frozen.StartUpload("/v1/batches", boards()[:half], key)
	batch := zombie.Stored(0)
	frozen.Signal(syscall.SIGSTOP)
	batch = api.Finish(batch)
	h.Equal(t, "state", batch.State, model.BatchAborted)

	successor := api.StartUpload("/v1/batches", boards()[:half*3/2], key)
	successor.Stored(batch.Counts.Total)
	frozen.Signal(syscall.SIGCONT)
	if status := zombie.Finish(boards()[half:]).Status; status != 503 && status != 0 { // its reply may be cut off
		t.Errorf("the first upload ended with the status %d", status)
	}
	verify(t, api, h.Decode[model.Batch](successor.Finish(boards()[half*3/2:]), 202))
}

func TestAPIFinishesItsRequestsAtSIGTERM(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API("--shutdown-delay", "5s", "--drain", "60s")
	upload, _, replies := halfUpload(t, api)
	api.Signal(syscall.SIGTERM)
	h.Eventually(t, "/readyz fails", func() bool { return api.Get("/readyz").Status == 503 })
	h.Must(io.WriteString(upload, boards()[len(boards())/2:]))(t)
	h.Check(t, upload.Close())
	batch := h.Decode[model.Batch](<-replies, 202)
	h.Equal(t, "exit status", api.State().ExitCode(), 0)
	c.Worker()
	verify(t, c.API(), batch)
}

func TestAPIDoesNotWaitForEverAtSIGTERM(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API("--drain", "1s")
	_, batch, _ := halfUpload(t, api)
	h.Equal(t, "exit status", api.Stop(syscall.SIGTERM), 0)
	c.Worker()
	sendAgain(t, c.API(), batch)
}

func TestSubmitRidesOutTheDeathOfItsAPI(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	file := filepath.Join(t.TempDir(), "boards.in")
	h.Check(t, os.WriteFile(file, []byte(boards()), 0o600))
	var out h.Output
	var submitting sync.WaitGroup
	submitting.Go(func() { out = api.Cairn("submit", file, "--format", "text") })
	h.Eventually(t, "some items are stored", func() bool { return newest(api).Counts.Total > 0 })
	api.Kill()
	api.Cluster.API("--listen", strings.TrimPrefix(api.URL, "http://"))
	submitting.Wait()
	out.Expect(t, 0)
	h.Equal(t, "answers", strings.Split(strings.TrimSpace(out.Stdout), "\n"), answers())
	h.Contains(t, out.Stderr, "trying again")
}

func TestCtrlCDetachesAWatch(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	batch := api.Submit("", "5")
	watch := h.Start(t, api.Command("watch", batch.ID))
	watch.Await("waiting: no worker is running")
	h.Equal(t, "exit status", watch.Stop(syscall.SIGINT), 0)
	h.Contains(t, watch.Log(), "cairn watch "+batch.ID)
	h.Equal(t, "state", api.Batch(batch.ID).State, model.BatchRunning)
}
