// Package webhook calls receivers with the events in the outbox, by the Standard Webhooks specification.
package webhook

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"cairn/internal/store"
	"cairn/model"
)

// NewSecret returns a secret with which to sign a receiver's events.
func NewSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// CheckURL says what is wrong with a receiver's address, if anything.
func CheckURL(address string) error {
	if u, err := url.Parse(address); err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("a webhook's URL looks like https://example.com/cairn")
	}
	return nil
}

// callTimeout is how long a receiver has to answer.
const callTimeout = 15 * time.Second

var client = &http.Client{
	Timeout:       callTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Call gives a receiver an event, once. Its error omits the URL, which may hold a password.
func Call(ctx context.Context, to store.Receiver, event model.Event) error {
	signer, err := standard.NewWebhook(to.Secret)
	if err != nil {
		return err
	}
	now := time.Now()
	signature, err := signer.Sign(event.ID, now, event.Body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(event.Body))
	if err != nil {
		return errors.Unwrap(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standard.HeaderWebhookID, event.ID)
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, signature)
	response, err := client.Do(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it did not answer within %v", callTimeout)
	} else if err != nil {
		return errors.Unwrap(err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10) // so that the connection can serve again; only the status counts
	switch response.StatusCode / 100 {
	case 2:
		return nil
	case 3:
		return fmt.Errorf("it answered %s, and redirects are not followed", response.Status)
	}
	return fmt.Errorf("it answered %s", response.Status)
}
