package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"time"

	"cairn/model"
)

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

// call makes a request that has no body, and decodes its reply.
func call[T any](ctx context.Context, c *Client, method, path string, query url.Values) (value T, err error) {
	err = c.do(ctx, request{method: method, path: path, query: query, read: into(&value)})
	return value, err
}

// download returns the whole reply to a GET.
func (c *Client) download(ctx context.Context, path string, query url.Values) (content []byte, err error) {
	read := func(body io.Reader) (err error) {
		content, err = io.ReadAll(body)
		return err
	}
	err = c.do(ctx, request{method: http.MethodGet, path: path, query: query, read: read})
	return content, err
}

// do makes a request that is safe to repeat.
func (c *Client) do(ctx context.Context, r request) error {
	tries := retrier{client: c}
	return tries.retry(ctx, func() error { return c.try(ctx, r) })
}

// remove makes a DELETE. A try whose reply was lost may have taken effect, and the next one then finds nothing.
// To tell that from a wrong id, remove first makes sure that the thing exists.
func (c *Client) remove(ctx context.Context, r request) error {
	if err := c.do(ctx, request{method: http.MethodGet, path: r.path}); err != nil {
		return err
	}
	r.method = http.MethodDelete
	if err := c.do(ctx, r); !NotFound(err) {
		return err
	}
	return nil
}

// longestWait is how long the client lets the service hold a reply. Proxies often end a request after a minute.
const longestWait = 30 * time.Second

// waiting returns the query that lets the service hold its reply for some time.
func waiting(wait time.Duration) url.Values { return url.Values{"wait": {wait.String()}} }

// await gets a job, a batch or a sweep again and again, until it has finished.
func await[T any](ctx context.Context, c *Client, path string, finished func(T) bool) (T, error) {
	for {
		work, err := call[T](ctx, c, http.MethodGet, path, waiting(longestWait))
		if err != nil || finished(work) {
			return work, err
		}
		// An API that is shutting down holds no reply, and would otherwise be asked without a pause.
		time.Sleep(firstPause)
	}
}

var defaultTransport = func() http.RoundTripper {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = 90 * time.Second // longer than any ?wait=
	return transport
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

// try makes a request once.
func (c *Client) try(ctx context.Context, r request) error {
	response, err := c.send(ctx, r)
	if err != nil {
		return err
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

// send returns once the reply to a request has begun.
func (c *Client) send(ctx context.Context, r request) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, r.method, strings.TrimRight(c.URL, "/")+r.path, nil)
	if err != nil {
		return nil, err
	}
	if req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, errors.New("the service's address must start with http:// or https://")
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
	sender := http.Client{Transport: c.Transport, CheckRedirect: checkRedirect}
	if c.Transport == nil {
		sender.Transport = defaultTransport
	}
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { c.reached.Store(true) }}
	response, err := sender.Do(req.WithContext(httptrace.WithClientTrace(ctx, trace)))
	if local, ok := errors.AsType[*fileError](err); ok {
		return nil, local.error
	}
	if err != nil {
		return nil, &Error{Cause: errors.Unwrap(err)} // without the URL, which the user gave
	}
	c.reached.Store(true) // a Transport of the caller's may not report its connections
	return response, nil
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
