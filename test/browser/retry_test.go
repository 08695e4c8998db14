//go:build browser

package browser

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	h "cairn/test/harness"
)

func TestABatchCancelledInItsUploadOffersNoRetry(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	p := open(t, api.URL) // A browser can take longer to start than the API waits for a stalled upload.
	end := make(brokenAt)
	var sending sync.WaitGroup
	defer sending.Wait()
	defer close(end)
	sending.Go(func() {
		_, _ = api.Try(http.MethodPost, "/v1/batches",
			io.MultiReader(strings.NewReader(strings.Repeat("5\n", 100_000)), end)) // it is meant to fail
	})
	h.Eventually(t, "some games are stored", func() bool {
		all := batches(api)
		return len(all) > 0 && all[0].Counts.Pending > 0
	})
	p.visit("/batches/" + batches(api)[0].ID)
	p.shows("more are arriving")
	p.click("#cancel")
	p.has(texts("#summary > .badge")+" + "+count("#missing .notice"), "cancelled1")
	h.Equal(t, "Retry is off", p.value(element("#retry")+".disabled"), "true")
}
