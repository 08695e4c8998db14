//go:build faults

package faults

import (
	"net/http"
	"testing"

	h "cairn/test/harness"
)

func TestAnEventOutlivesTheProcessThatWasDeliveringIt(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	receiver := c.Receiver("site", func(before int, _ http.ResponseWriter, r *http.Request) {
		if before == 0 {
			<-r.Context().Done()
		}
	})
	api := c.API()
	api.Submit("", "x")
	receiver.Await(t, 1)
	api.Kill()
	c.Worker()
	calls := receiver.Await(t, 2)
	h.Equal(t, "the second call", calls[1], calls[0])
}
