package client

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"cairn/model"
)

// Client calls one service. Set its fields before the first call. Any number of goroutines may then use it.
type Client struct {
	URL string // such as https://cairn.example.com
	Key string // the API key; empty if the service needs none

	// Patience is how long a call keeps trying after its first failure. FirstPatience takes its place until the
	// client has reached the service once, since a wrong address should fail soon. Zero means a single try.
	Patience, FirstPatience time.Duration
	// OnRetry, if set, is told when a call first fails and will be tried again.
	OnRetry func(error)

	// Compress makes the client compress the games that it sends. That saves about three quarters of the bytes of
	// small boards, and costs some processor time on both sides.
	Compress bool
	// Transport, if set, carries the requests. It must allow a reply to take over a minute to start.
	Transport http.RoundTripper

	reached atomic.Bool
}

// New returns a client that rides out an outage of two minutes, and that compresses unless the service is on
// this machine.
func New(address, key string) *Client {
	return &Client{
		URL:           address,
		Key:           key,
		Patience:      2 * time.Minute,
		FirstPatience: 10 * time.Second,
		Compress:      !isOnThisMachine(address),
	}
}

func isOnThisMachine(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname()) // a name gives the zero address
	return ip.IsLoopback() || strings.EqualFold(parsed.Hostname(), "localhost")
}

// Status returns the workers and the backlog.
func (c *Client) Status(ctx context.Context) (model.Status, error) {
	return call[model.Status](ctx, c, http.MethodGet, "/v1/status", nil)
}

// Access returns the name and the role of the client's API key.
func (c *Client) Access(ctx context.Context) (model.Access, error) {
	return call[model.Access](ctx, c, http.MethodGet, "/v1/key", nil)
}

// Solvers returns the operator's own solvers, with the workers that offer each.
func (c *Client) Solvers(ctx context.Context) ([]model.Solver, error) {
	page, err := call[model.Page[model.Solver]](ctx, c, http.MethodGet, "/v1/solvers", nil)
	return page.Data, err
}
