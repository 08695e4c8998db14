package api

import (
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"cairn/model"
	h "cairn/test/harness"
)

// pipeResponse is a response whose deadlines are those of a connection, as a real server's are.
type pipeResponse struct {
	http.ResponseWriter
	conn net.Conn
}

func (p pipeResponse) SetReadDeadline(deadline time.Time) error {
	return p.conn.SetReadDeadline(deadline)
}

func TestAnUploadMayBeSlowButNotIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const pieces, pause = 5, 59 * time.Second
		sender, receiver := net.Pipe()
		defer receiver.Close()
		go func() {
			for range pieces {
				time.Sleep(pause)
				_, _ = io.WriteString(sender, "5\n") // a failure shows in what is read
			}
		}()

		start := time.Now()
		body := steadyReader{t.Context(), receiver, http.NewResponseController(pipeResponse{conn: receiver})}
		text, err := io.ReadAll(bound{bytes: 1 << 10}.on(body))
		h.Equal(t, "what was read", string(text), "5\n5\n5\n5\n5\n")
		h.Equal(t, "code", model.CodeOf(err), model.UploadIdle)
		h.Equal(t, "the time after the last piece", time.Since(start)-pieces*pause, time.Minute)
	})
}
