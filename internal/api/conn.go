package api

import (
	"context"
	"net"
	"net/http"
)

type connKey struct{}

// ConnContext is the [http.Server.ConnContext] of an API.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// resetUnlessWhole has a reply over HTTP/1.0 end in a reset, even if this process is
// killed, unless whole is called. There, nothing else tells a part from the whole.
func resetUnlessWhole(w http.ResponseWriter, r *http.Request) (whole func() error) {
	conn, ok := r.Context().Value(connKey{}).(*net.TCPConn)
	if !ok || r.ProtoAtLeast(1, 1) {
		return func() error { return nil }
	}
	_ = conn.SetLinger(0) // if this fails, so will the writes
	return func() error {
		if err := http.NewResponseController(w).Flush(); err != nil {
			return err
		}
		return conn.SetLinger(-1)
	}
}
