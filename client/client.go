// Package client talks to Cairn's API, and tries again during short outages.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"cairn/model"
)

// Client is a connection to one service. With no patience set, it tries each request once.
type Client struct {
	URL string
	Key string

	// FirstPatience is how long to keep trying a service that was never
	// reached, and Patience how long one that was.
	FirstPatience, Patience time.Duration
	// OnRetry, if set, is told when a request first fails and will be tried again.
	OnRetry func(error)

	reached atomic.Bool
}

// Error is a request that could not be made, or that the service refused.
type Error struct {
	model.Problem       // zero if there was no reply
	Cause         error // nil if there was one
	retryAfter    time.Duration
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return "cannot reach the service: " + e.Cause.Error()
	}
	return e.Detail
}

func (e *Error) Unwrap() error { return e.Cause }

// NotFound reports whether an error says that the service has no such thing.
func NotFound(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == model.NotFound
}

// temporary reports whether the same request might succeed later.
func (e *Error) temporary() bool {
	if errors.Is(e.Cause, http.ErrSchemeMismatch) {
		return false
	}
	return e.Cause != nil || e.retryAfter > 0 || e.Status == http.StatusRequestTimeout ||
		e.Status == http.StatusTooManyRequests ||
		e.Status > http.StatusNotImplemented
}

type request struct {
	method, path string
	query        url.Values
	header       http.Header
	body         func() io.ReadCloser // called for each try
	read         func(io.Reader) error
}

// into returns a read function that decodes JSON.
func into(value any) func(io.Reader) error {
	return func(body io.Reader) error { return json.NewDecoder(body).Decode(value) }
}

// do makes a request. Every request of this package is safe to repeat.
func (c *Client) do(ctx context.Context, r request) error {
	var since time.Time
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		err := c.try(ctx, r)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		patience := c.FirstPatience
		if c.reached.Load() {
			patience = c.Patience
		}
		first := since.IsZero()
		if first {
			since = time.Now()
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok || !failure.temporary() || time.Since(since) >= patience {
			return err
		}
		if first && c.OnRetry != nil {
			c.OnRetry(err)
		}
		select {
		case <-time.After(max(pause, failure.retryAfter)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

var httpClient = func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = 90 * time.Second // longer than any ?wait=
	return &http.Client{Transport: transport, CheckRedirect: checkRedirect}
}()

// checkRedirect follows only a redirect that leaves the request as it was meant.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	// net/http follows a 301 or 302 with a GET, which would succeed and do nothing.
	changesMethod := next.Method != via[0].Method
	// It also sends the key along to the same host, whatever the scheme.
	leavesTLS := via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https"
	if changesMethod || leavesTLS || len(via) >= maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

func (c *Client) try(ctx context.Context, r request) error {
	onConnect := func(httptrace.GotConnInfo) { c.reached.Store(true) }
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: onConnect})
	req, err := http.NewRequestWithContext(ctx, r.method, strings.TrimRight(c.URL, "/")+r.path, nil)
	if err != nil {
		return err
	}
	req.URL.RawQuery = r.query.Encode()
	if r.header != nil {
		req.Header = r.header.Clone()
	}
	if c.Key != "" {
		req.Header.Set("Authorization", "Bearer "+c.Key)
	}
	if r.body != nil {
		req.Body = r.body()
	}
	response, err := httpClient.Do(req)
	if local, ok := errors.AsType[*fileError](err); ok {
		return local.error
	}
	if err != nil {
		return &Error{Cause: errors.Unwrap(err)} // without the URL, which the user gave
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return refusal(response)
	}
	if r.read == nil {
		return nil
	}
	body := &watchedReader{Reader: response.Body}
	err = r.read(body)
	if body.failure != nil {
		return &Error{Cause: body.failure}
	}
	if _, garbled := errors.AsType[*json.SyntaxError](err); garbled {
		return &Error{Problem: model.Problem{Detail: "the reply is not from Cairn; check --url"}}
	}
	return err
}

func refusal(response *http.Response) *Error {
	e := &Error{}
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&e.Problem) != nil || e.Detail == "" {
		e.Detail = foreignRefusal(response)
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // absent means zero
	e.Status = response.StatusCode
	e.retryAfter = time.Duration(seconds) * time.Second
	return e
}

// foreignRefusal explains a refusal that is no problem document, and so is not Cairn's own.
func foreignRefusal(response *http.Response) string {
	if moved, err := response.Location(); err == nil {
		// Keep only the part that --url takes.
		moved.Path, _, _ = strings.Cut(moved.Path, "/v1/")
		moved.RawQuery = ""
		moved.User = nil
		advice := "give that with --url"
		if response.TLS != nil && moved.Scheme != "https" {
			advice = "that is plain HTTP, so give it with --url only if you trust the network with your key"
		}
		return fmt.Sprintf("the address redirects to %s (%s), and nothing was done; %s", moved, response.Status, advice)
	}
	advice := map[int]string{
		http.StatusRequestEntityTooLarge: "; raise the proxy's limit on a body, which in nginx is client_max_body_size",
		http.StatusTooManyRequests:       "; raise the proxy's limit on requests",
		http.StatusNotFound:              "; check --url",
	}
	return "a proxy in front of Cairn, or another server, answered " + response.Status + advice[response.StatusCode]
}

// watchedReader remembers an error of the connection, to tell it apart from an error in the reply's content.
type watchedReader struct {
	io.Reader
	failure error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.failure = err
	}
	return n, err
}
