package harness

import (
	"bytes"
	"context"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Proxy forwards a loopback port to one of a test's own servers. It can add a delay, and can drop all traffic.
type Proxy struct {
	Address string
	// Turns counts round trips: the times that a client has sent something after its server did.
	Turns atomic.Int64
	// Sent and Answered count the bytes that have been forwarded from the clients, and from the server.
	Sent, Answered atomic.Int64

	delay  time.Duration
	trap   atomic.Pointer[string]
	quota  atomic.Int64 // the value of Sent at which a connection falls silent, or zero
	mu     sync.Mutex
	socket string
	links  []*link
}

// link is one connection through a proxy.
type link struct {
	client, server net.Conn
	silent         atomic.Bool
	answered       atomic.Bool
}

// NewProxy forwards to a socket, which is a path or else a TCP address. Each round trip takes the delay longer.
func NewProxy(t testing.TB, socket string, delay time.Duration) *Proxy {
	listener := Must(new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0"))(t)
	p := &Proxy{Address: listener.Addr().String(), socket: socket, delay: delay}
	t.Cleanup(func() {
		_ = listener.Close()
		p.Cut()
	})
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go p.serve(client)
		}
	}()
	return p
}

func (p *Proxy) serve(client net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	network := "tcp"
	if strings.HasPrefix(p.socket, "/") {
		network = "unix"
	}
	server, err := new(net.Dialer).DialContext(context.Background(), network, p.socket)
	if err != nil {
		_ = client.Close()
		return
	}
	l := &link{client: client, server: server}
	l.answered.Store(true)
	p.links = append(p.links, l)
	go p.pass(l, client, server)
	go p.pass(l, server, client)
}

// pass copies one direction of a link. A silent link forwards nothing, and does not even close the other side.
func (p *Proxy) pass(l *link, from, to net.Conn) {
	type parcel struct {
		bytes []byte
		due   time.Time
	}
	parcels := make(chan parcel, 1024)
	defer close(parcels)
	go func() {
		for parcel := range parcels {
			time.Sleep(time.Until(parcel.due))
			_, _ = to.Write(parcel.bytes) // the other direction notices a failure
		}
		if !l.silent.Load() {
			_ = to.Close()
		}
	}()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if l.silent.Load() {
			continue
		}
		request := from == l.client
		if request {
			p.countSent(l, n)
		} else {
			p.Answered.Add(int64(n))
		}
		if l.answered.Swap(!request) && request {
			p.Turns.Add(1)
		}
		trap := p.trap.Load()
		if request && trap != nil && bytes.Contains(buffer[:n], []byte(*trap)) && p.trap.CompareAndSwap(trap, nil) {
			l.silent.Store(true)
		}
		parcels <- parcel{bytes.Clone(buffer[:n]), time.Now().Add(p.delay / 2)}
	}
}

func (p *Proxy) countSent(l *link, bytes int) {
	sent := p.Sent.Add(int64(bytes))
	if quota := p.quota.Load(); quota > 0 && sent >= quota && p.quota.CompareAndSwap(quota, 0) {
		l.silent.Store(true)
	}
}

// Silence swallows all that is sent on the open connections from now on. New ones work.
// It returns a function that closes those connections.
func (p *Proxy) Silence() (cut func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	silenced := slices.Clone(p.links)
	for _, l := range silenced {
		l.silent.Store(true)
	}
	return func() { closeAll(silenced) }
}

func closeAll(links []*link) {
	for _, l := range links {
		_ = l.client.Close()
		_ = l.server.Close()
	}
}

// SilenceAfter silences the next connection whose client sends some text, once the server has it.
// It returns a function that reports whether that has happened.
func (p *Proxy) SilenceAfter(text string) (sprung func() bool) {
	p.trap.Store(&text)
	return func() bool { return p.trap.Load() == nil }
}

// SilenceAfterBytes is like SilenceAfter, once clients have sent so many more bytes, or up to 64 KiB beyond that.
func (p *Proxy) SilenceAfterBytes(bytes int) (sprung func() bool) {
	p.quota.Store(p.Sent.Load() + int64(bytes))
	return func() bool { return p.quota.Load() == 0 }
}

// Cut closes the open connections.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	closeAll(p.links)
	p.links = nil
}

// Redirect sends new connections to another socket.
func (p *Proxy) Redirect(socket string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.socket = socket
}

// PostgresSocket returns the socket that a URL of one of the test's servers names.
func PostgresSocket(t testing.TB, databaseURL string) string {
	t.Helper()
	return Must(url.Parse(databaseURL))(t).Query().Get("host") + "/.s.PGSQL.5432"
}

// Proxied returns a client that reaches the API through a new proxy.
func (a *API) Proxied() (*API, *Proxy) {
	proxy := NewProxy(a.t, strings.TrimPrefix(a.URL, "http://"), 0)
	behind := *a
	behind.URL = "http://" + proxy.Address
	return &behind, proxy
}

// Proxied is a cluster as it is seen through proxies.
type Proxied struct {
	*Cluster
	ToPostgres, ToRedis *Proxy
}

// Proxied returns the cluster behind two new proxies, for the processes that are started on the copy.
func (c *Cluster) Proxied(delay time.Duration) Proxied {
	behind := *c
	p := Proxied{
		&behind,
		NewProxy(c.t, PostgresSocket(c.t, c.DatabaseURL), delay),
		NewProxy(c.t, strings.TrimPrefix(c.RedisURL, "unix://"), delay),
	}
	database := Must(url.Parse(c.DatabaseURL))(c.t).Path
	p.DatabaseURL = "postgres://cairn@" + p.ToPostgres.Address + database + "?sslmode=disable"
	p.RedisURL = "redis://" + p.ToRedis.Address
	return p
}
