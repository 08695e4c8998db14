package api

import (
	"context"
	"net"
	"net/http"
	"sync"
)

type connKey struct{}

// connection is what a request arrived on.
type connection struct {
	net.Conn
	// user returns the id of the user at the other end. It looks only once.
	user func() (int, error)
}

// ConnContext is the [http.Server.ConnContext] of an API.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	user := sync.OnceValues(func() (int, error) { return socketUser(conn) })
	return context.WithValue(ctx, connKey{}, connection{conn, user})
}

func connectionOf(r *http.Request) connection {
	conn, _ := r.Context().Value(connKey{}).(connection)
	return conn
}

// reset closes the connection, and drops what was written to it but not yet sent.
func (c connection) reset() {
	if conn, ok := c.Conn.(*net.TCPConn); ok {
		_ = conn.SetLinger(0) // if this fails, the connection is gone already
	}
	_ = c.Close()
}

// resetUnlessWhole makes a reply over HTTP/1.0 end in a TCP reset unless whole is called, even if this process is
// killed. HTTP/1.0 has no final chunk, so a client could not otherwise tell that a reply was cut short.
func resetUnlessWhole(w http.ResponseWriter, r *http.Request) (whole func() error) {
	conn, ok := connectionOf(r).Conn.(*net.TCPConn)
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
