package client

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"cairn/model"
)

// Error is a request that the service refused, or that got no reply.
type Error struct {
	// Problem is the refusal. It is zero if there was no reply, and has no code if the reply was a proxy's.
	model.Problem
	// Cause says why there was no reply. It is nil if there was one.
	Cause error
	// RetryAfter is how long the reply asked the client to wait, if it did.
	RetryAfter time.Duration
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return "cannot reach the service: " + e.Cause.Error()
	}
	return e.Detail
}

func (e *Error) Unwrap() error { return e.Cause }

// Temporary reports whether the same request might succeed later.
func (e *Error) Temporary() bool {
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](e.Cause)
	if badCertificate || errors.Is(e.Cause, http.ErrSchemeMismatch) || e.Code == model.QueryTimeout {
		return false
	}
	return e.Cause != nil || e.RetryAfter > 0 || e.Status == http.StatusRequestTimeout ||
		e.Status == http.StatusTooManyRequests || e.Status > http.StatusNotImplemented
}

// CodeOf returns the code with which the service refused a request, or "" for any other error.
func CodeOf(err error) model.Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

// NotFound reports whether an error says that the service has no such thing.
func NotFound(err error) bool { return CodeOf(err) == model.NotFound }

func refusal(response *http.Response) *Error {
	e := &Error{RetryAfter: retryAfter(response.Header.Get("Retry-After"))}
	err := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&e.Problem)
	if err != nil || e.Detail == "" {
		e.Detail = foreignRefusal(response)
	}
	e.Status = response.StatusCode
	return e
}

// retryAfter reads a Retry-After header. Cairn gives seconds, but a proxy may give a date.
func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	seconds, _ := strconv.ParseUint(header, 10, 32) // absent means zero
	return time.Duration(seconds) * time.Second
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
